package kernels

import "math"

// Shape holds the population statistics of some values.
type Shape struct{ Variance, Skewness, Kurtosis, Mean float32 }

// Floor is the least variance that stands clear of the rounding of some values:
// a constant, plus a share of their squared mean.
type Floor struct{ Constant, Relative float32 }

// Cancellation is how many times a sum of fourth powers may exceed the central one.
const Cancellation = 500

// Shapes sets dst[i] from the PowerSums and origin of the i-th piece of length
// values. It sets whole to the sums over the pieces of each one's mean powers about
// centre. It reports false if rounding may have spoilt a piece's statistics: its
// variance is not above the floor, or its origin is far out. Each slice has Padding.
func (t Tier) Shapes(dst []Shape, whole *PowerSums, sums []PowerSums, origins []float32, length int, centre float32, floor Floor) bool {
	padded := len(sums) + Padding
	doubts := t.shapes(dst[:padded], whole, sums[:padded][:len(sums)], origins[:padded], 1/float32(length), centre, floor.Constant, floor.Relative)
	return doubts == 0
}

func shapesGo(dst []Shape, whole *PowerSums, sums []PowerSums, origins []float32, share, centre, floor, relativeFloor float32) (doubts int) {
	*whole = PowerSums{}
	for i, s := range sums {
		e := PowerSums{s.S1 * share, s.S2 * share, s.S3 * share, s.S4 * share}
		m, mean := e.moved(-e.S1), origins[i]+e.S1
		if !(m.S2 > floor+relativeFloor*mean*mean && e.S4 < Cancellation*m.S4) {
			doubts++
		}
		inverse := 1 / m.S2
		dst[i] = Shape{m.S2, m.S3 * inverse * float32(math.Sqrt(float64(inverse))), m.S4 * inverse * inverse, mean}
		w := m.moved(origins[i] - centre + e.S1)
		*whole = PowerSums{whole.S1 + w.S1, whole.S2 + w.S2, whole.S3 + w.S3, whole.S4 + w.S4}
	}
	return doubts
}

// moved takes mean powers, and returns them once d is added to each value.
func (e PowerSums) moved(d float32) PowerSums {
	return PowerSums{e.S1 + d, e.S2 + d*(2*e.S1+d), e.S3 + d*(3*e.S2+d*(3*e.S1+d)), e.S4 + d*(4*e.S3+d*(6*e.S2+d*(4*e.S1+d)))}
}
