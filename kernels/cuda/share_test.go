//go:build gpu && emulator && gorgonia

package cuda

import (
	"runtime"
	"slices"
	"testing"

	"gorgonia.org/cu"
)

func TestGPUSharesAProgramsContext(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	context, err := cu.Device(1).MakeContext(cu.SchedAuto)
	if err != nil {
		t.Fatal(err)
	}
	Share(1, context)
	before, _, _ := cu.MemInfo()
	card, err := Open(1)
	if err != nil {
		t.Fatal(err)
	}
	counts := make([]uint32, 2)
	err = card.Fingerprint(t.Context(), Fingerprints{Bins: 2, Counts: counts}, Bursts{Encoding: I8, Real: true, Data: []byte{0, 1, 9}, Starts: []int{0, 3}})
	if err != nil || !slices.Equal(counts, []uint32{2, 1}) {
		t.Fatalf("the counts are %v, with the error %v", counts, err)
	}
	// The emulator counts memory by context.
	if after, _, err := cu.MemInfo(); err != nil || after >= before {
		t.Errorf("the program's context had %d bytes free, and now has %d: %v", before, after, err)
	}
}
