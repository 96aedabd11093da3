package fingerprint

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/kernels"
)

// countsByRule is the definition, in float64.
func countsByRule(x []float64, bins int) []uint32 {
	counts, low, high := make([]uint32, bins), slices.Min(x), slices.Max(x)
	for _, v := range x {
		counts[max(0, min(bins-1, int(math.Ceil((v-low)*float64(bins)/(high-low)))-1))]++
	}
	return counts
}

func TestHistogramVectors(t *testing.T) {
	ramp, ones := make([]float32, 127), slices.Repeat([]uint32{1}, 126)
	for i := range ramp {
		ramp[i] = float32(i)
	}
	ones[0] = 2
	for _, c := range []struct {
		x    []float32
		want []uint32
	}{
		{[]float32{0, 1, 2, 3, 4, 4, 8}, []uint32{3, 3, 0, 1}},
		{ramp, ones},
		{[]float32{-math.MaxFloat32, 0, 1e30, math.MaxFloat32}, []uint32{2, 2}},
		{[]float32{0, 0x1p-149, 0x2p-149, 0x3p-149}, []uint32{2, 1, 1}},
	} {
		for _, tier := range kernels.Available() {
			got := make([]uint32, len(c.want))
			if err := (Histogram{Bins: len(got)}).Count(tier, got, c.x); err != nil || !slices.Equal(got, c.want) {
				t.Errorf("%v on %v: %v, %v; want %v", c.x, tier, got, err, c.want)
			}
		}
	}
}

func TestHistogramsEqualTheFloat64Rule(t *testing.T) {
	random, s := rand.New(rand.NewPCG(2, 0)), new(Scratch)
	for trial := range 600 {
		bins := []int{100, 100, 1, 7, 32, 33, 104, 105, 128, 129, 1000, maxBins}[trial%12]
		// Integers of up to 24 bits. A span that shares factors with the bins puts many on edges.
		span := 1 + random.IntN(1<<(1+random.IntN(17)))*[]int{1, 20, 100}[random.IntN(3)]
		span -= random.IntN(2) * min(1, span-1)
		low := -random.IntN(span + 1)
		scale := []float32{1, 1, 0x1p-15, 1 / 127.5, 1e-25, 1e25}[random.IntN(6)]
		x, z := make([]float32, 2+random.IntN(5000)), []complex64(nil)
		var values, envelope []float64
		for i := range x {
			x[i] = scale * float32(low+[]int{0, span, random.IntN(span + 1)}[min(i, 2)])
			// Half of the trials have whole magnitudes, such as |3+4i|.
			v := complex(x[i], scale*float32(random.IntN(span+1)))
			if trial%24 < 12 {
				v = complex(3*(x[i]-x[0]), 4*(x[i]-x[0]))
			}
			re, im := float64(real(v)), float64(imag(v))
			z, values, envelope = append(z, v), append(values, float64(x[i])), append(envelope, math.Sqrt(re*re+im*im))
		}
		h, got := Histogram{Bins: bins}, make([]uint32, bins)
		want, wantEnvelope := countsByRule(values, bins), countsByRule(envelope, bins)
		for _, tier := range kernels.Available() {
			if err := h.Count(tier, got, x); err != nil || !slices.Equal(got, want) {
				t.Fatalf("trial %d on %v: the counts differ (%v)", trial, tier, err)
			}
			if err := h.CountEnvelope(tier, got, z, s); slices.Min(envelope) < slices.Max(envelope) && (err != nil || !slices.Equal(got, wantEnvelope)) {
				t.Fatalf("trial %d on %v: the envelope's counts differ (%v)", trial, tier, err)
			}
		}
	}
}

func TestAnEnvelopeFlatterThanFloat32StillCounts(t *testing.T) {
	x := []complex64{1, 1 + 1e-5i, 1 + 2e-5i, 1 + 3e-5i} // 1 + (0, 1, 4, 9)·5e-11
	for _, tier := range kernels.Available() {
		got := make([]uint32, 4)
		if err := (Histogram{Bins: 4}).CountEnvelope(tier, got, x, new(Scratch)); err != nil || !slices.Equal(got, []uint32{2, 1, 0, 1}) {
			t.Errorf("%v: %v, %v", tier, got, err)
		}
	}
}

func TestBurstsWithNoHistogram(t *testing.T) {
	with := func(at int, v float64) []float32 {
		x := slices.Repeat([]float32{1, 2}, 50)
		x[at] = float32(v)
		return x
	}
	for i, c := range []struct {
		x    []float32
		want error
	}{
		{nil, ErrTooShort}, {[]float32{3}, ErrConstant}, {slices.Repeat([]float32{14.3}, 70), ErrConstant},
		{with(0, math.NaN()), ErrNotFinite}, {with(40, math.NaN()), ErrNotFinite}, {with(99, math.Inf(-1)), ErrNotFinite},
	} {
		z := make([]complex64, len(c.x))
		for i, v := range c.x {
			z[i] = complex(0, v)
		}
		for _, tier := range kernels.Available() {
			h, got := Histogram{Bins: 2}, []uint32{9, 9, 9, 9}
			realErr, envelopeErr := h.Count(tier, got, c.x), h.CountEnvelope(tier, got[2:], z, new(Scratch))
			if !errors.Is(realErr, c.want) || !errors.Is(envelopeErr, c.want) || slices.Max(got) != 0 {
				t.Errorf("case %d on %v: %v and %v with counts %v, want %v", i, tier, realErr, envelopeErr, got, c.want)
			}
		}
	}
	for _, bins := range []int{-1, maxBins + 1} {
		if (Histogram{Bins: bins}).Count(kernels.Go, nil, with(0, 0)) == nil {
			t.Errorf("%d bins were accepted", bins)
		}
	}
}

func BenchmarkHistogram(b *testing.B) {
	for _, n := range []int{320, 1280, 20000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			benchmarkBatch(b, n, func(_ compute.Matrix[complex64], x compute.Matrix[float32]) batchRun {
				dst := compute.NewMatrix[uint32](x.Rows, Histogram{}.Len())
				return func(m *compute.Machine, from, to int) error {
					return Histogram{}.CountAll(b.Context(), m, dst.Slice(from, to), x.Slice(from, to))
				}
			})
		})
	}
}
