package metrics

import "math"

// Sweep is accuracy against SNR, with the SNRs ascending. Its measures are those
// of Bihl et al. (2020), and are NaN where they are undefined.
type Sweep struct {
	SNRdB    []float64 `json:"snr_db"`
	Accuracy []float64 `json:"accuracy"`
}

// GainAccuracy is the accuracy at which [Sweep.GainDB] compares two methods.
const GainAccuracy = 0.9

// Reaches returns the SNR at which accuracy last rises through the given one,
// by linear interpolation.
func (s Sweep) Reaches(accuracy float64) float64 {
	for k := len(s.SNRdB) - 1; k > 0; k-- {
		if s.Accuracy[k-1] < accuracy && s.Accuracy[k] >= accuracy {
			return interpolate(accuracy, s.Accuracy[k-1], s.Accuracy[k], s.SNRdB[k-1], s.SNRdB[k])
		}
	}
	return math.NaN()
}

// GainDB returns how much less SNR than the baseline the method needs for 90%.
func (s Sweep) GainDB(baseline Sweep) float64 {
	return baseline.Reaches(GainAccuracy) - s.Reaches(GainAccuracy)
}

// AUCC returns the area under the classification curve, in decibels: a perfect
// method scores the width of the sweep.
func (s Sweep) AUCC() float64 {
	if len(s.SNRdB) < 2 {
		return math.NaN()
	}
	return area(s.SNRdB, s.Accuracy)
}

// RAP returns the relative accuracy percentage, as the ratio of the method's
// AUCC to that of a baseline swept over the same SNRs.
func (s Sweep) RAP(baseline Sweep) float64 {
	if baseline.AUCC() == 0 {
		return math.NaN()
	}
	return s.AUCC() / baseline.AUCC()
}

// area integrates y over x by trapezoids.
func area(x, y []float64) float64 {
	sum := 0.0
	for k := 1; k < len(x); k++ {
		sum += (x[k] - x[k-1]) * (y[k] + y[k-1]) / 2
	}
	return sum
}

// interpolate returns y at x on the line through (x0, y0) and (x1, y1).
func interpolate(x, x0, x1, y0, y1 float64) float64 { return y0 + (y1-y0)*(x-x0)/(x1-x0) }
