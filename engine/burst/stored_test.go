package burst

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/recording"
)

func TestUntouchedReadyCutBurstsComeWithTheirIntegers(t *testing.T) {
	file := make([]byte, 300_004)
	_, _ = rand.NewChaCha8([32]byte{}).Read(file)
	path := filepath.Join(t.TempDir(), "bursts")
	if err := os.WriteFile(path, file, 0o666); err != nil {
		t.Fatal(err)
	}
	// The spans overlap, nest, share their margins, and lie far apart.
	spans := []dataset.Span{{Start: 5, Length: 900}, {Start: 700, Length: 3000}, {Start: 800, Length: 11}, {Start: 3900, Length: 70}, {Start: 4000, Length: 1}, {Start: 74_000, Length: 1001}}
	cutter := Cutter{KeepStored: true}
	for _, c := range []struct {
		hints       recording.Hints
		sampleBytes int64
	}{{recording.Hints{Type: "cu8"}, 2}, {recording.Hints{Type: "ci16_be"}, 0}, {recording.Hints{Type: "ci16_le"}, 4}, {recording.Hints{Type: "ci8", RateHz: 2e6}, 0}, {recording.Hints{Type: "ci8"}, 2}} {
		sources, err := recording.Find(path, c.hints)
		if err != nil {
			t.Fatal(err)
		}
		for _, way := range []struct {
			cut   Cut
			rec   dataset.Recording
			least int
		}{{3000, dataset.Recording{From: 1}, 24}, {Auto, dataset.Recording{Spans: spans}, len(spans)}, {Whole, dataset.Recording{}, 1}} {
			cutter.Settings, way.rec.Source = AsCut(way.cut), sources[0]
			cutter.Tuning.RateHz = 1e6
			bursts := 0
			err = cutter.Each(t.Context(), way.rec, func(b *Burst) error {
				bursts++
				want := file[max(b.Start-int64(b.From), 0)*c.sampleBytes:][:int64(len(b.Samples))*c.sampleBytes]
				if !bytes.Equal(b.Stored.Bytes, want) || (b.Stored.Type == c.hints.Type) != (len(want) > 0) {
					t.Errorf("%+v, cut %v: the burst at %d has %d bytes of %q, not the file's %d", c.hints, way.cut, b.Start, len(b.Stored.Bytes), b.Stored.Type, len(want))
				}
				return nil
			})
			if err != nil || bursts < way.least {
				t.Errorf("%+v, cut %v: %d bursts, and the error %v", c.hints, way.cut, bursts, err)
			}
		}
	}
}
