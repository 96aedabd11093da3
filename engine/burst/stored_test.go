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

func TestUntouchedRowsComeWithTheirIntegers(t *testing.T) {
	const length = 3000
	file := make([]byte, 300_004)
	_, _ = rand.NewChaCha8([32]byte{}).Read(file)
	path := filepath.Join(t.TempDir(), "rows")
	if err := os.WriteFile(path, file, 0o666); err != nil {
		t.Fatal(err)
	}
	cutter := Cutter{Settings: AsCut(length), KeepStored: true}
	cutter.Tuning.RateHz = 1e6
	for _, c := range []struct {
		hints       recording.Hints
		sampleBytes int64
	}{{recording.Hints{Type: "cu8"}, 2}, {recording.Hints{Type: "ci16_be"}, 0}, {recording.Hints{Type: "ci16_le"}, 4}, {recording.Hints{Type: "ci8", RateHz: 2e6}, 0}, {recording.Hints{Type: "ci8"}, 2}} {
		sources, err := recording.Find(path, c.hints)
		if err != nil {
			t.Fatal(err)
		}
		rows := 0
		err = cutter.Each(t.Context(), dataset.Recording{Source: sources[0], From: 1}, func(b *Burst) error {
			rows++
			if want := file[b.Start*c.sampleBytes:][:length*c.sampleBytes]; !bytes.Equal(b.Stored.Bytes, want) || (b.Stored.Type == c.hints.Type) != (len(want) > 0) {
				t.Errorf("%+v: the row at %d has %d bytes of %q, not the file's %d", c.hints, b.Start, len(b.Stored.Bytes), b.Stored.Type, len(want))
			}
			return nil
		})
		if err != nil || rows < 24 {
			t.Errorf("%+v gave %d rows, and the error %v", c.hints, rows, err)
		}
	}
}
