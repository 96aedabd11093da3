package kernels

import "math"

// PhaseSteps sets dst[i] to the angle of x[i+1]·conj(x[i]) in radians, for the
// len(x)-1 steps. The error is under 1e-6 for magnitudes from 1e-15 to 1e19, and
// a zero product gives 0. It is exact.
func (t Tier) PhaseSteps(dst []float32, x []complex64) {
	dst = first(dst, max(0, len(x)-1))
	for i := 0; i < len(dst); i += maxRun {
		t.phaseSteps(run(dst, i, maxRun), x[i:])
	}
}

func phaseStepsGo(dst []float32, x []complex64) {
	for i := range dst {
		a, b := x[i], x[i+1]
		re := float32(real(b)*real(a)) + float32(imag(b)*imag(a))
		im := float32(imag(b)*real(a)) - float32(real(b)*imag(a))
		dst[i] = angle(re, im)
	}
}

const (
	signBit     = 1 << 31
	leastNormal = 0x1p-126
)

// arctangent holds the coefficients of (atan(q) - q)/q³ in q², for q from -1 to 1.
var arctangent = [...]float32{-0.333316594, 0.199627027, -0.13976571, 0.0979420245, -0.0577731021, 0.0230397657, -0.00435529556}

// angle approximates atan2(im, re) by a minimax polynomial on the first octant.
func angle(re, im float32) float32 {
	low, high := math.Float32frombits(math.Float32bits(im)&^signBit), math.Float32frombits(math.Float32bits(re)&^signBit)
	steep := high < low
	if steep {
		low, high = high, low
	}
	q := low / max(high, leastNormal)
	s := float32(q * q)
	a := q + float32(float32(q*s)*polynomial(s, arctangent[:]...))
	if steep {
		a = math.Pi/2 - a
	}
	if re < 0 {
		a = math.Pi - a
	}
	return timesSign(a, im)
}

// timesSign negates v if the sign bit of by is set.
func timesSign(v, by float32) float32 {
	return math.Float32frombits(math.Float32bits(v) ^ math.Float32bits(by)&signBit)
}

// polynomial returns c[0] + c[1]·x + c[2]·x² + ... by Horner's rule.
func polynomial(x float32, c ...float32) float32 {
	y := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		y = float32(y*x) + c[i]
	}
	return y
}
