package kernels

import "math"

// Floor is the least variance that stands clear of the rounding of some values:
// a constant, plus a share of their squared mean.
type Floor struct{ Constant, Relative float32 }

// Cancellation is how many times a sum of fourth powers may exceed the central one.
const Cancellation = 500

// Shapes writes three values to dst for each piece of length values, from its PowerSums
// and origin: the variance times squaredScale, the skewness and the kurtosis. It sets whole
// to the sums over the pieces of each one's mean powers about centre. It reports false if
// rounding may have spoilt a piece's statistics: its variance is not above the floor, or
// its origin is far out. Both sums and origins have Padding.
func (t Tier) Shapes(dst []float64, whole *PowerSums, sums []PowerSums, origins []float32, length int, squaredScale, centre float32, floor Floor) bool {
	n := len(sums)
	return t.shapes(first(dst, 3*n), whole, padded(sums, n), padded(origins, n), 1/float32(length), squaredScale, centre, floor.Constant, floor.Relative) == 0
}

func shapesGo(dst []float64, whole *PowerSums, sums []PowerSums, origins []float32, share, squaredScale, centre, floor, relativeFloor float32) (doubts int) {
	*whole = PowerSums{}
	for i, s := range sums {
		e := PowerSums{s.S1 * share, s.S2 * share, s.S3 * share, s.S4 * share}
		m, mean := e.moved(-e.S1), origins[i]+e.S1
		if !(m.S2 > floor+relativeFloor*mean*mean && e.S4 < Cancellation*m.S4) {
			doubts++
		}
		inverse := 1 / m.S2
		dst[3*i] = float64(m.S2 * squaredScale)
		dst[3*i+1] = float64(m.S3*inverse) * math.Sqrt(float64(inverse))
		dst[3*i+2] = float64(m.S4 * inverse * inverse)
		w := m.moved(origins[i] - centre + e.S1)
		*whole = PowerSums{whole.S1 + w.S1, whole.S2 + w.S2, whole.S3 + w.S3, whole.S4 + w.S4}
	}
	return doubts
}

// moved takes mean powers, and returns them once d is added to each value.
func (e PowerSums) moved(d float32) PowerSums {
	return PowerSums{e.S1 + d, e.S2 + d*(2*e.S1+d), e.S3 + d*(3*e.S2+d*(3*e.S1+d)), e.S4 + d*(4*e.S3+d*(6*e.S2+d*(4*e.S1+d)))}
}
