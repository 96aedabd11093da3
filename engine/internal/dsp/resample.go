package dsp

import (
	"math"

	"github.com/rfprint/rfprint/kernels"
)

// Resampler changes a signal's rate by windowed-sinc interpolation.
type Resampler struct {
	step   float64 // input samples for each output sample
	half   int
	phases [][]float32
	i, q   []float32
}

// resamplerPhases keeps the timing error under a five-hundredth of the slower rate's sample.
const resamplerPhases = 256

// NewResampler returns a Resampler that gives ratio samples for each that it takes.
func NewResampler(ratio float64) *Resampler {
	narrower := min(ratio, 1)
	r := &Resampler{step: 1 / ratio, half: int(math.Ceil(16 / narrower))}
	r.phases = make([][]float32, int(math.Ceil(resamplerPhases*narrower))+1)
	for p := range r.phases {
		taps := make([]float64, 2*r.half)
		for k := range taps {
			away := float64(k-r.half+1) - float64(p)/float64(len(r.phases)-1)
			taps[k] = sinc(math.Pi*narrower*away) * (1 + math.Cos(math.Pi*away/float64(r.half)))
		}
		r.phases[p] = unitGain(taps)
	}
	return r
}

// Resample returns x at the new rate, in dst's memory. The first samples coincide.
func (r *Resampler) Resample(t kernels.Tier, dst *[]complex64, x []complex64) []complex64 {
	is, qs := Resize(&r.i, len(x)+2*r.half), Resize(&r.q, len(x)+2*r.half)
	clear(is)
	clear(qs)
	for n, v := range x {
		is[r.half+n], qs[r.half+n] = real(v), imag(v)
	}
	out := Resize(dst, int(float64(len(x)-1)/r.step)+1)
	for n := range out {
		whole, fraction := math.Modf(float64(n) * r.step)
		taps, from := r.phases[int(fraction*float64(len(r.phases)-1)+0.5)], int(whole)+1
		out[n] = complex(float32(t.Dot(taps, is[from:from+len(taps)])), float32(t.Dot(taps, qs[from:from+len(taps)])))
	}
	return out
}
