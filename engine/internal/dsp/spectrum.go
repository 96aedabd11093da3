package dsp

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/kernels"
)

// Norm returns |z|².
func Norm(z complex64) float32 { return float32(real(z)*real(z)) + float32(imag(z)*imag(z)) }

// MulConj returns a·conj(b), rounded the same way on every processor.
func MulConj(a, b complex64) complex64 {
	return complex(float32(real(a)*real(b))+float32(imag(a)*imag(b)), float32(imag(a)*real(b))-float32(real(a)*imag(b)))
}

// Mean returns the mean of x, which must not be empty.
func Mean(x []complex64) complex64 {
	var sum complex128
	for _, v := range x {
		sum += complex128(v)
	}
	return complex(float32(real(sum)/float64(len(x))), float32(imag(sum)/float64(len(x))))
}

// Energy returns the sum of |x|².
func Energy(t kernels.Tier, x []complex64) float64 {
	return t.Dot(kernels.Floats(x), kernels.Floats(x))
}

// Autocorrelation returns the sum of x[i+lag]·conj(x[i]). Its angle over lag is the mean frequency.
func Autocorrelation(t kernels.Tier, x []complex64, lag int) complex128 {
	if lag >= len(x) {
		return 0
	}
	return t.Correlate(x[lag:], x[:len(x)-lag])
}

// Wrap brings an angle or a frequency into [-π, π].
func Wrap(radians float64) float64 { return math.Remainder(radians, 2*math.Pi) }

// Spectrum returns the power of x in bins frequencies from zero round to zero,
// by Welch's method on at most 64 Hann segments. bins is a power of two.
func Spectrum(x []complex64, bins int) []float64 {
	length := min(bins, len(x))
	segments := min(64, 2*len(x)/max(length, 1)-1)
	taper := make([]float64, length)
	for i := range taper {
		taper[i] = 1 - math.Cos(2*math.Pi*(float64(i)+0.5)/float64(length))
	}
	power, work := make([]float64, bins), make([]complex128, bins)
	for s := range segments {
		from := s * (len(x) - length) / max(segments-1, 1)
		clear(work)
		for i, v := range x[from : from+length] {
			work[i] = complex128(v) * complex(taper[i], 0)
		}
		for i, v := range fourier.CoefficientsRadix2(work) {
			power[i] += real(v * cmplx.Conj(v))
		}
	}
	return power
}

// OccupiedWidth returns the width of the narrowest band that holds 85% of the
// energy of x above its noise. That share leaves out the harmonics of clipping.
func OccupiedWidth(x []complex64) float64 {
	bins := min(1024, max(16, FloorPow2(float64(len(x))/8)))
	power := Spectrum(x, bins)
	// The quietest third of the band tells the noise, which ripples about its level.
	noise := 2 * Quantile(slices.Clone(power), 0.3)
	total := floats.Sum(power)
	for i := range power {
		power[i] = max(power[i]-noise, 0)
	}
	excess := floats.Sum(power)
	if !(excess > 0.2*total) {
		return 2 * math.Pi
	}
	narrowest, held, from := bins, 0.0, 0
	for to := range 2 * bins {
		for held += power[to%bins]; from <= to && held >= 0.85*excess; from++ {
			narrowest = min(narrowest, to-from+1)
			held -= power[from%bins]
		}
	}
	return 2 * math.Pi * float64(narrowest) / float64(bins)
}
