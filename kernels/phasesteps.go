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

// arctangent is a minimax polynomial for q from -1 to 1.
func arctangent(q float32) float32 {
	s := float32(q * q)
	y := float32(-0.00435529556*s) + 0.0230397657
	y = float32(y*s) - 0.0577731021
	y = float32(y*s) + 0.0979420245
	y = float32(y*s) - 0.13976571
	y = float32(y*s) + 0.199627027
	y = float32(y*s) - 0.333316594
	return q + float32(float32(q*s)*y)
}

// angle approximates atan2(im, re) from the first octant.
func angle(re, im float32) float32 {
	low, high := abs32(im), abs32(re)
	steep := high < low
	if steep {
		low, high = high, low
	}
	a := arctangent(low / max(high, leastNormal))
	if steep {
		a = math.Pi/2 - a
	}
	if re < 0 {
		a = math.Pi - a
	}
	return timesSign(a, im)
}

func abs32(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ signBit) }

// timesSign negates v if the sign bit of by is set.
func timesSign(v, by float32) float32 {
	return math.Float32frombits(math.Float32bits(v) ^ math.Float32bits(by)&signBit)
}
