package fingerprint

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

type preciseScratch struct {
	response, steps []float64
}

// extractPrecisely is the definition of RF-DNA, in float64.
func (f *RFDNA) extractPrecisely(dst []float64, x []complex64, s *preciseScratch) error {
	response := dsp.Resize(&s.response, len(x))
	for i, v := range x {
		response[i] = kernels.Magnitude64(v)
	}
	gain := meanOf(response)
	if gain == 0 {
		return ErrConstant
	}
	dst = dst[:0]
	if f.Responses&Amplitude != 0 {
		dst = f.appendResponse(dst, response, 1/gain)
	}
	if f.Responses == Amplitude {
		return nil
	}

	steps := dsp.Resize(&s.steps, len(x))
	steps[0] = 0
	for i := 1; i < len(x); i++ {
		steps[i] = kernels.PhaseStep64(x[i-1], x[i])
	}
	if f.Responses&Phase != 0 {
		f.accumulatePhase(response, steps[1:])
		dst = f.appendResponse(dst, response, 1)
	}
	if f.Responses&Frequency != 0 {
		steps[0] = steps[min(1, len(x)-1)]
		f.appendResponse(dst, steps, 1/(2*math.Pi))
	}
	return nil
}

func (f *RFDNA) accumulatePhase(phase, steps []float64) {
	carrier := 0.0
	if !f.KeepCarrier && len(steps) > 0 {
		carrier = meanOf(steps)
	}
	phase[0] = 0
	for i, step := range steps {
		phase[i+1] = phase[i] + (step - carrier)
	}
}

// appendResponse appends the statistics of each region of response·scale, and
// of the whole.
func (f *RFDNA) appendResponse(dst, response []float64, scale float64) []float64 {
	mean := meanOf(response)
	if f.PeakNormalize {
		scale = peakScale(slices.Min(response), mean, slices.Max(response), scale)
	}
	var whole powerMeans
	for region := range slices.Chunk(response, len(response)/f.Regions) {
		m := momentsOf(region)
		dst, whole = f.Statistics.appendMoments(dst, m, scale), whole.plus(m.about(mean))
	}
	return f.Statistics.appendMoments(dst, whole.times(1/float64(f.Regions)).centred(mean), scale)
}

// meanOf sums distances from the first value, so that a constant is its own mean.
func meanOf(x []float64) float64 {
	var sum float64
	for _, v := range x {
		sum += v - x[0]
	}
	return x[0] + sum/float64(len(x))
}

func momentsOf(x []float64) moments {
	var sum powerMeans
	origin := meanOf(x)
	for _, v := range x {
		d := v - origin
		square := d * d
		sum = sum.plus(powerMeans{d, square, square * d, square * square})
	}
	return sum.times(1 / float64(len(x))).centred(origin)
}
