package fingerprint

import "math"

// constantVariance is the variance up to which a region counts as constant.
const constantVariance = 1e-24

// powerSums holds the sums of the first four powers of some values' distances
// from an origin. An origin among the values keeps the sums from cancelling.
type powerSums struct {
	origin, count  float64
	s1, s2, s3, s4 float64
}

func (p *powerSums) mean() float64 { return p.origin + p.s1/p.count }

// merge adds the values of q, moving them to p's origin by the binomial theorem.
func (p *powerSums) merge(q *powerSums) {
	d := q.origin - p.origin
	dn := d * q.count
	p.count += q.count
	p.s1 += q.s1 + dn
	p.s2 += q.s2 + d*(2*q.s1+dn)
	p.s3 += q.s3 + d*(3*q.s2+d*(3*q.s1+dn))
	p.s4 += q.s4 + d*(4*q.s3+d*(6*q.s2+d*(4*q.s1+dn)))
}

// statistics returns the variance, skewness and kurtosis of the values times a
// scale, given squared.
func (p *powerSums) statistics(squaredScale float64) [3]float64 {
	share := 1 / p.count
	m, e2, e3, e4 := p.s1*share, p.s2*share, p.s3*share, p.s4*share
	variance := e2 - m*m
	if variance*squaredScale <= constantVariance {
		return [3]float64{}
	}
	inverse := 1 / variance
	return [3]float64{
		variance * squaredScale,
		(e3 - m*(3*e2-2*m*m)) * inverse * math.Sqrt(inverse),
		(e4 - m*(4*e3-m*(6*e2-3*m*m))) * inverse * inverse,
	}
}

// appendChosen appends those of the three statistics that are in the set.
func (s Statistics) appendChosen(dst []float64, all [3]float64) []float64 {
	for i, v := range all {
		if s&(1<<i) != 0 {
			dst = append(dst, v)
		}
	}
	return dst
}
