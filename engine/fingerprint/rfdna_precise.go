package fingerprint

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/kernels"
)

type preciseScratch struct {
	response, steps []float64
}

// extractPrecisely is the definition of RF-DNA, in float64.
func (f RFDNA) extractPrecisely(dst []float64, x []complex64, s *Scratch) error {
	response := resize(&s.precise.response, len(x))
	for i, v := range x {
		response[i] = kernels.Magnitude64(v)
	}
	gain := meanOf(response)
	if gain == 0 {
		return ErrConstant
	}
	dst = dst[:0]
	if f.Responses&Amplitude != 0 {
		dst = f.appendResponse(dst, response, 1/gain, s)
	}
	if f.Responses == Amplitude {
		return nil
	}

	steps := resize(&s.precise.steps, len(x))
	steps[0] = 0
	for i := 1; i < len(x); i++ {
		steps[i] = kernels.PhaseStep64(x[i-1], x[i])
	}
	if f.Responses&Phase != 0 {
		f.accumulatePhase(response, steps[1:])
		dst = f.appendResponse(dst, response, 1, s)
	}
	if f.Responses&Frequency != 0 {
		steps[0] = steps[min(1, len(x)-1)]
		f.appendResponse(dst, steps, 1/(2*math.Pi), s)
	}
	return nil
}

func (f RFDNA) accumulatePhase(phase, steps []float64) {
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
func (f RFDNA) appendResponse(dst, response []float64, scale float64, s *Scratch) []float64 {
	regions, length := resize(&s.regions, f.Regions+1), len(response)/f.Regions
	for i := range f.Regions {
		regions[i] = momentsOf(response[i*length:][:length])
	}
	regions[f.Regions] = pooled(regions[:f.Regions])
	if f.PeakNormalize {
		scale = peakScale(slices.Min(response), regions[f.Regions].mean, slices.Max(response), scale)
	}
	return f.Statistics.appendChosen(dst, regions, scale)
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
