//go:build gpu

package cuda

import "testing"

// BenchmarkGPUCopies gives the bus's own rates, from pinned memory, and then what is
// left of them when all lanes first stage a caller's memory.
func BenchmarkGPUCopies(b *testing.B) {
	card, err := Open(0)
	if err != nil {
		b.Fatal(err)
	}
	size, memory := card.pieceBytes, make([]byte, laneCount*card.pieceBytes)
	if testing.Short() {
		size = 4096
	}
	measure := func(name string, pieces int, queue func(l *lane, piece []byte)) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(pieces * size))
			for b.Loop() {
				err := card.inPieces(b.Context(), pieces, eachNeeds(card.pieceBytes), func(l *lane, i, _ int) { queue(l, memory[i*size:][:size]) })
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	measure("staged-upload", laneCount, func(l *lane, piece []byte) { l.put(piece) })
	measure("pinned-upload", 1, func(l *lane, _ []byte) {
		if to, pinned := l.scratch(size), l.stage(size); pinned != nil {
			l.err = l.driver.upload(l.stream, to, pinned)
		}
	})
	measure("pinned-download", 1, func(l *lane, _ []byte) {
		if from, pinned := l.scratch(size), l.stage(size); pinned != nil {
			l.err = l.driver.download(l.stream, pinned, from)
		}
	})
}
