package dsp

import (
	"math"

	"gonum.org/v1/gonum/dsp/window"
	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/kernels"
)

// LowPass returns an odd number of taps that pass frequencies up to pass, and
// take about 50 dB off those from stop.
func LowPass(pass, stop float64) []float32 {
	half := int(math.Ceil(3.3 * math.Pi / (stop - pass)))
	taps := make([]float64, 2*half+1)
	for i := range taps {
		taps[i] = sinc((pass + stop) / 2 * float64(i-half))
	}
	return unitGain(window.Hamming(taps))
}

// Hann returns a smoothing window that falls to zero halfWidth samples from its middle.
func Hann(halfWidth float64) []float32 {
	half := max(int(math.Ceil(halfWidth))-1, 0)
	taps := make([]float64, 2*half+1)
	for i := range taps {
		taps[i] = 1 + math.Cos(math.Pi*float64(i-half)/max(halfWidth, 1))
	}
	return unitGain(taps)
}

func sinc(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(x) / x
}

func unitGain(taps []float64) []float32 {
	sum, scaled := floats.Sum(taps), make([]float32, len(taps))
	for i, tap := range taps {
		scaled[i] = float32(tap / sum)
	}
	return scaled
}

// Filterer filters without delay or change of length, taking a signal to be
// zero outside its ends. It reuses its memory, and its zero value is ready.
type Filterer struct {
	padded []float32
	wide   []complex64
}

// Real filters x by an odd number of symmetric taps. dst may be x.
func (f *Filterer) Real(t kernels.Tier, dst, x, taps []float32) { f.filter(t, dst, x, taps, 1) }

// Complex is Real for I and Q.
func (f *Filterer) Complex(t kernels.Tier, dst, x []complex64, taps []float32) {
	f.filter(t, kernels.Floats(dst), kernels.Floats(x), taps, 2)
}

func (f *Filterer) filter(t kernels.Tier, dst, x, taps []float32, stride int) {
	pad := len(taps) / 2 * stride
	padded := Resize(&f.padded, len(x)+2*pad)
	clear(padded[:pad])
	clear(padded[pad+copy(padded[pad:], x):])
	t.Filter(dst, padded, taps, stride)
}

// halfBand passes the lowest quarter of the band, and stops what halving the rate would fold onto it.
var halfBand = []float32{3. / 512, 0, -25. / 512, 0, 150. / 512, 0.5, 150. / 512, 0, -25. / 512, 0, 3. / 512}

// Decimate keeps every factor-th sample of x, in place. factor is a power of
// two, and frequencies up to π/2 at the new rate are left as they were.
func (f *Filterer) Decimate(t kernels.Tier, x []complex64, factor int) []complex64 {
	for ; factor > 1; factor /= 2 {
		pad := len(halfBand) / 2
		padded := Resize(&f.wide, len(x)+2*pad)
		clear(padded[:pad])
		clear(padded[pad+copy(padded[pad:], x):])
		x = x[:(len(x)+1)/2]
		t.Halve(x, padded, halfBand)
	}
	return x
}

// Notch takes out of x, in place, the band that taps pass about a frequency.
func (f *Filterer) Notch(t kernels.Tier, x []complex64, frequency float64, taps []float32) {
	band := Resize(&f.wide, len(x))
	t.Mix(band, x, 0, -frequency)
	f.Complex(t, band, band, taps)
	t.Mix(band, band, 0, frequency)
	for i := range x {
		x[i] -= band[i]
	}
}

// Analytic gives a real signal the Q that leaves only its positive
// frequencies, in place. I is unchanged. taps come from QuarterBand.
func (f *Filterer) Analytic(t kernels.Tier, x []complex64, taps []float32) {
	positive := Resize(&f.wide, len(x))
	t.Mix(positive, x, 0, -math.Pi/2)
	f.Complex(t, positive, positive, taps)
	t.Mix(positive, positive, 0, math.Pi/2)
	for i := range x {
		x[i] = complex(real(x[i]), 2*imag(positive[i]))
	}
}

// QuarterBand returns the taps for Analytic, which hold for all but the
// lowest and highest 2% of a real signal's band.
func QuarterBand() []float32 { return LowPass(0.48*math.Pi, 0.52*math.Pi) }
