//go:build gpu

package kernels

import (
	"slices"
	"testing"

	"github.com/rfprint/rfprint/kernels/cuda"
)

func TestGPUGivesTheBitsOfPlainGo(t *testing.T) {
	card, err := cuda.Open(0)
	if err != nil {
		t.Fatal(err)
	}
	memory := newArena(t)
	for _, r := range table {
		in := newInputs(memory, noise, guardAfter, 0)
		if r.prepare(in, 1); in.onCard == nil {
			continue
		}
		t.Run(r.name, func(t *testing.T) {
			for f := range fills {
				// As lengths grow, each gets buffers on the card that just fit it.
				for _, n := range slices.DeleteFunc(slices.Sorted(slices.Values(lengths(f))), func(n int) bool { return n == 0 || n > maxRun }) {
					in := newInputs(memory, f, guardAfter, n)
					trial := r.prepare(in, n)
					trial.run(Go)
					want := trial.got()
					in.resetOutputs()
					if err := in.onCard(t.Context(), card); err != nil {
						t.Fatalf("%d values of %s: %v", n, fillNames[f], err)
					}
					if got := trial.got(); !slices.EqualFunc(got, want, sameBits) || !memory.intact() {
						t.Fatalf("%d values of %s: got %v, want %v", n, fillNames[f], got, want)
					}
				}
			}
		})
	}
}
