package fingerprint

import (
	"math"

	"github.com/rfprint/rfprint/kernels"
)

type preciseScratch struct {
	response, steps []float64
}

// extractPrecisely is the definition of RF-DNA, in float64.
func (f RFDNA) extractPrecisely(dst []float64, x []complex64, s *preciseScratch) error {
	response := resize(&s.response, len(x))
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

	steps := resize(&s.steps, len(x))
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
func (f RFDNA) appendResponse(dst, response []float64, scale float64) []float64 {
	whole := powerSums{origin: meanOf(response)}
	if f.PeakNormalize {
		if peak := peakOf(response, whole.origin); peak*peak*scale*scale > constantVariance {
			scale = 1 / peak
		}
	}
	length := len(response) / f.Regions
	for start := 0; start < len(response); start += length {
		region := powerSumsOf(response[start : start+length])
		dst = f.Statistics.appendChosen(dst, region.statistics(scale*scale))
		whole.merge(&region)
	}
	return f.Statistics.appendChosen(dst, whole.statistics(scale*scale))
}

// meanOf sums distances from the first value, so that a constant is its own mean.
func meanOf(x []float64) float64 {
	var sum float64
	for _, v := range x {
		sum += v - x[0]
	}
	return x[0] + sum/float64(len(x))
}

func peakOf(x []float64, centre float64) float64 {
	var peak float64
	for _, v := range x {
		if distance := math.Abs(v - centre); distance > peak {
			peak = distance
		}
	}
	return peak
}

func powerSumsOf(x []float64) powerSums {
	origin := meanOf(x)
	var s1, s2, s3, s4 float64
	for _, v := range x {
		d := v - origin
		d2 := d * d
		s1, s2, s3, s4 = s1+d, s2+d2, s3+d2*d, s4+d2*d2
	}
	return powerSums{origin, float64(len(x)), s1, s2, s3, s4}
}
