//go:build gpu

package cuda

import "testing"

func TestGPULaneGivesBackOnlyOversizedBuffers(t *testing.T) {
	card, err := Open(0)
	if err != nil {
		t.Fatal(err)
	}
	small := &Card{driver: card.driver, lanes: card.lanes, pieceBytes: 1 << 10}
	for _, c := range []struct{ pieces, buffers int }{{piecesKept + 1, 0}, {piecesKept, 1}} {
		for range laneCount {
			var used *lane
			err := small.run(t.Context(), func(l *lane) {
				used = l
				l.put(make([]byte, c.pieces*small.pieceBytes))
			})
			if onCard, pinned := len(used.onCard.all), len(used.pinned.all); err != nil || onCard != c.buffers || pinned != c.buffers {
				t.Fatalf("after %d pieces a lane has %d buffers and %d pinned ones, want %d: %v", c.pieces, onCard, pinned, c.buffers, err)
			}
		}
	}
}
