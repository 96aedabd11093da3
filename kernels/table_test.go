package kernels

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

// A row describes one use of a kernel, for the tests and benchmarks of every tier.
type row struct {
	name      string
	exact     bool    // every tier gives the bits that plain Go gives
	tolerance float64 // against float64, over max(1, |want|)
	prepare   func(in *inputs, n int) trial
}

// A trial is a kernel bound to its inputs.
type trial struct {
	run  func(Tier)
	got  func() []float64 // what run gave
	want func() []float64 // the same in float64 arithmetic; a NaN is not compared
}

var table = slices.Concat(signalRows, fingerprintRows, searchRows)

// lengths covers every tail of the widest unrolled loop, and the cuts between
// calls into assembly.
func lengths(f fill) []int {
	if f != noise {
		return []int{1, 7, 16, 65, 203}
	}
	all := []int{255, 256, 257, 320, 1023, 1024, 1031, 2*maxRun + 3}
	for n := range 200 {
		all = append(all, n)
	}
	return all
}

func TestEveryTier(t *testing.T) {
	t.Log("tiers:", Available())
	memory := newArena(t)
	for _, r := range table {
		t.Run(r.name, func(t *testing.T) {
			for f := range fills {
				for _, n := range lengths(f) {
					for _, side := range []side{guardAfter, guardBefore} {
						if err := r.check(newInputs(memory, f, side, n), n); err != nil {
							t.Fatalf("%d values of %s: %v", n, fillNames[f], err)
						}
					}
				}
			}
		})
	}
}

func (r row) check(in *inputs, n int) error {
	trial := r.prepare(in, n)
	want := trial.want()
	var plain []float64
	for _, tier := range Available() {
		in.resetOutputs()
		trial.run(tier)
		got := trial.got()
		if !in.memory.intact() {
			return fmt.Errorf("%v wrote beside a slice", tier)
		}
		if len(got) != len(want) {
			return fmt.Errorf("%v gave %d results, want %d", tier, len(got), len(want))
		}
		if tier == Go {
			plain = got
		}
		for i, v := range got {
			if r.exact && !sameBits(v, plain[i]) {
				return fmt.Errorf("result %d is %v on %v and %v in plain Go", i, v, tier, plain[i])
			}
			if in.fill != notFinite && !near(v, want[i], r.tolerance) {
				return fmt.Errorf("result %d is %v on %v, want %v", i, v, tier, want[i])
			}
		}
	}
	return nil
}

func sameBits(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func near(got, want, tolerance float64) bool {
	return got == want || math.IsNaN(want) || math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

func TestNoKernelAllocates(t *testing.T) {
	memory := newArena(t)
	for _, r := range table {
		trial := r.prepare(newInputs(memory, noise, guardBefore, 0), 203)
		for _, tier := range Available() {
			if n := testing.AllocsPerRun(3, func() { trial.run(tier) }); n > 0 {
				t.Errorf("%s allocates %v times on %v", r.name, n, tier)
			}
		}
	}
}

func BenchmarkKernels(b *testing.B) {
	memory := newArena(b)
	for _, r := range table {
		for _, n := range []int{100, 4096} {
			for _, tier := range Available() {
				b.Run(fmt.Sprint(r.name, "/", n, "/", tier), func(b *testing.B) {
					trial := r.prepare(newInputs(memory, noise, staggered, n), n)
					for b.Loop() {
						trial.run(tier)
					}
					b.ReportMetric(float64(n)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "Gvalues/s")
				})
			}
		}
	}
}
