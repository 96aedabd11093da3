package dsp

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rfprint/rfprint/kernels"
)

func TestOrderStatisticsAgreeWithASort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var sorter Sorter
	for n := 1; n <= kernels.MaxRanks; n++ {
		x := make([]float32, n)
		for i := range x {
			x[i] = float32(random.IntN(n) - n/2)
		}
		want := slices.Sorted(slices.Values(x))
		if got := sorter.Sorted(kernels.Best(), x); !slices.Equal(got, want) {
			t.Fatalf("sorted %v, want %v", got, want)
		}
		if got := Median(x); got != (want[n/2]+want[(n-1)/2])/2 || Quantile(x, 0) != want[0] || Quantile(x, 1) != want[n-1] {
			t.Fatalf("the median of %v is not %g, or an extreme is wrong", want, got)
		}
	}
}

func tone(frequency float64) []complex64 {
	x := make([]complex64, 2000)
	for i := range x {
		x[i] = complex64(cmplx.Rect(1, frequency*float64(i)))
	}
	return x
}

func TestFiltersKeepTheirBand(t *testing.T) {
	tier := kernels.Best()
	var f Filterer
	lowPass := func(x []complex64) []complex64 { f.Complex(tier, x, x, LowPass(0.2, 0.4)); return x }
	notch := func(x []complex64) []complex64 { f.Notch(tier, x, 1, LowPass(0.1, 0.3)); return x }
	decimate := func(x []complex64) []complex64 { return f.Decimate(tier, x, 4) }
	resample := func(x []complex64) []complex64 { return NewResampler(0.4).Resample(tier, new([]complex64), x) }
	for i, c := range []struct {
		filter             func([]complex64) []complex64
		in, out, amplitude float64
	}{
		{lowPass, 0.15, 0.15, 1}, {lowPass, 0.5, 0, 0}, {notch, 1, 0, 0}, {notch, -1, -1, 1},
		{decimate, 0.2, 0.8, 1}, {decimate, 2.9, 0, 0}, {resample, -0.8, -2, 1}, {resample, 2, 0, 0},
	} {
		y := c.filter(tone(c.in))
		at := len(y) / 2
		if want := cmplx.Rect(c.amplitude, c.out*float64(at)); cmplx.Abs(complex128(y[at])-want) > 0.01 {
			t.Errorf("case %d: got %v, want %v", i, y[at], want)
		}
	}
	if width := OccupiedWidth(tone(1)); width > math.Pi/20 {
		t.Errorf("a tone is %g wide", width)
	}
}
