package fingerprint

import "math"

// moments holds the mean of some values, and the means of the second to fourth
// powers of their distances from it.
type moments struct{ mean, m2, m3, m4 float64 }

// powerMeans holds the means, or the sums, of the first four powers of some
// values' distances from an origin. An origin among them keeps these from cancelling.
type powerMeans struct{ e1, e2, e3, e4 float64 }

func (p powerMeans) times(x float64) powerMeans {
	return powerMeans{p.e1 * x, p.e2 * x, p.e3 * x, p.e4 * x}
}

func (p powerMeans) plus(q powerMeans) powerMeans {
	return powerMeans{p.e1 + q.e1, p.e2 + q.e2, p.e3 + q.e3, p.e4 + q.e4}
}

// centred and about move the origin by the binomial theorem.
func (p powerMeans) centred(origin float64) moments {
	d := p.e1
	square := d * d
	return moments{origin + d, p.e2 - square, p.e3 - d*(3*p.e2-2*square), p.e4 - d*(4*p.e3-d*(6*p.e2-3*square))}
}

func (m moments) about(origin float64) powerMeans {
	d := m.mean - origin
	square := d * d
	return powerMeans{d, m.m2 + square, m.m3 + d*(3*m.m2+square), m.m4 + d*(4*m.m3+d*(6*m.m2+square))}
}

// constantVariance is the variance up to which a region counts as constant.
const constantVariance = 1e-24

// appendMoments appends the chosen statistics of some values times a scale.
func (s Statistics) appendMoments(dst []float64, m moments, scale float64) []float64 {
	variance, inverse := m.m2*(scale*scale), 1/m.m2
	if variance <= constantVariance {
		return s.appendChosen(dst, 0, 0, 0)
	}
	return s.appendChosen(dst, variance, m.m3*inverse*math.Sqrt(inverse), m.m4*inverse*inverse)
}

func (s Statistics) appendChosen(dst []float64, variance, skewness, kurtosis float64) []float64 {
	for i, v := range [...]float64{variance, skewness, kurtosis} {
		if s&(1<<i) != 0 {
			dst = append(dst, v)
		}
	}
	return dst
}

// peakScale returns the scale of PeakNormalize for values from low to high, or
// the given one if they are constant.
func peakScale(low, mean, high, scale float64) float64 {
	if peak := max(high-mean, mean-low); peak*peak*scale*scale > constantVariance {
		return 1 / peak
	}
	return scale
}
