//go:build gpu && emulator

package fingerprint

import (
	"runtime"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
)

func TestGPUFailuresLoseNoFingerprint(t *testing.T) {
	const lostCard, wrongCard = 3, 4
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // many cores outrun any card
	for number, wantRuns := range map[int]int64{0: 3, lostCard: 1, wrongCard: 0} {
		warned := false
		m, err := compute.NewWithGPU("auto", 1, compute.GPU{Number: number, Warn: func(string) { warned = true }})
		if err != nil {
			t.Fatal(err)
		}
		for _, sampleType := range []string{"cu8", "ci16_le", "ci8", ""} {
			checkBatcher(t, m, WithRFDNA|WithHistogram, raggedBursts(sampleType, false))
		}
		if m.GPURuns() != wantRuns || warned != (number != 0) {
			t.Errorf("card %d measured %d batches, want %d; warned: %v", number, m.GPURuns(), wantRuns, warned)
		}
	}
}
