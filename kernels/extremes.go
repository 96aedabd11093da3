package kernels

import "math"

// Extremes returns the least and greatest value of x, if x has values and all are finite.
func (t Tier) Extremes(x []float32) (low, high float32, ok bool) {
	low, high, poison := t.extremes(run(x, 0, maxRun))
	for i := maxRun; i < len(x); i += maxRun {
		l, h, p := t.extremes(run(x, i, maxRun))
		low, high, poison = min(low, l), max(high, h), poison+p
	}
	return low, high, len(x) > 0 && poison == 0
}

// extremesGo's poison is zero unless some value is NaN or infinite.
func extremesGo(x []float32) (low, high, poison float32) {
	low, high = math.MaxFloat32, -math.MaxFloat32
	for _, v := range x {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
		poison += v * 0
	}
	return low, high, poison
}
