package fingerprint

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/kernels"
)

// entropyBySorting is the definition: a window's pattern is its stable sorting order.
func entropyBySorting(x []float32, order, delay int) (entropy float64) {
	seen, windows := map[[kernels.MaxOrder]int]float64{}, len(x)-(order-1)*delay
	for i := range windows {
		ranks := [...]int{0, 1, 2, 3, 4, 5, 6}
		slices.SortStableFunc(ranks[:order], func(a, b int) int { return cmp.Compare(x[i+a*delay], x[i+b*delay]) })
		seen[ranks]++
	}
	for _, count := range seen {
		entropy -= count / float64(windows) * math.Log(count/float64(windows))
	}
	logFactorial, _ := math.Lgamma(float64(order + 1))
	return entropy / logFactorial
}

func TestEntropyVectors(t *testing.T) {
	for _, tier := range kernels.Available() {
		if got, err := (Entropy{}).Measure(tier, []float32{4, 7, 9, 10, 6, 11, 3}, new(Scratch)); err != nil || math.Abs(got-0.588762155916) > 1e-12 {
			t.Errorf("%v: %v, %v", tier, got, err)
		}
		for _, n := range []int{3, 100, 5000} {
			if got, err := (Entropy{}).MeasureEnvelope(tier, slices.Repeat([]complex64{14.3i}, n), new(Scratch)); err != nil || got != 0 {
				t.Errorf("%d equal samples on %v: %v, %v", n, tier, got, err)
			}
		}
	}
}

func TestEntropyEqualsSorting(t *testing.T) {
	random, s := rand.New(rand.NewPCG(3, 0)), new(Scratch)
	for trial := range 120 {
		e := Entropy{Order: 2 + trial%6, Delay: 1 + random.IntN(3)}
		x, levels := make([]float32, (e.Order-1)*e.Delay+1+random.IntN(1<<random.IntN(14))), 2<<random.IntN(12)
		if trial < 3 {
			x = make([]float32, 2*maxTerms+9)
		}
		for i := range x {
			x[i] = float32(random.IntN(levels))
		}
		want := entropyBySorting(x, e.Order, e.Delay)
		for _, tier := range kernels.Available() {
			if got, err := e.Measure(tier, x, s); err != nil || math.Abs(got-want) > 1e-12 {
				t.Fatalf("%+v of %d values on %v: %v, %v; want %v", e, len(x), tier, got, err, want)
			}
		}
	}
}

func TestBurstsWithNoEntropy(t *testing.T) {
	for _, c := range []struct {
		e    Entropy
		x    []float32
		want error
	}{
		{Entropy{}, nil, ErrTooShort},
		{Entropy{}, []float32{1, 2}, ErrTooShort},
		{Entropy{Delay: math.MaxInt}, []float32{1, 2, 3}, ErrTooShort},
		{Entropy{}, []float32{1, 2, float32(math.NaN())}, ErrNotFinite},
		{Entropy{Delay: 2}, []float32{1, float32(math.Inf(1)), 3, 4, 5}, ErrNotFinite},
		{Entropy{Order: 4}, []float32{1, 2, 3, float32(math.Inf(-1))}, ErrNotFinite},
	} {
		for _, tier := range kernels.Available() {
			if got, err := c.e.Measure(tier, c.x, new(Scratch)); !errors.Is(err, c.want) || !math.IsNaN(got) {
				t.Errorf("%+v of %v on %v: %v, %v; want %v", c.e, c.x, tier, got, err, c.want)
			}
		}
	}
	for _, e := range []Entropy{{Order: 1}, {Order: 8}, {Order: -3}, {Delay: -1}} {
		if _, err := e.Measure(kernels.Go, make([]float32, 50), new(Scratch)); err == nil {
			t.Errorf("%+v was accepted", e)
		}
	}
}

func BenchmarkEntropy(b *testing.B) {
	for _, c := range []struct{ order, n int }{{3, 320}, {5, 1280}} {
		b.Run(fmt.Sprint(c.n), func(b *testing.B) {
			benchmarkBatch(b, c.n, func(_ compute.Matrix[complex64], x compute.Matrix[float32]) batchRun {
				dst := compute.NewMatrix[float64](x.Rows, 1)
				return func(m *compute.Machine, from, to int) error {
					return Entropy{Order: c.order}.MeasureAll(b.Context(), m, dst.Slice(from, to), x.Slice(from, to))
				}
			})
		})
	}
}
