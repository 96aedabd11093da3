package kernels

import "math"

// mixRun is how far a 32-bit phase runs before the 64-bit one corrects it.
const mixRun = 256

// Mix sets dst[i] to (x[i]-dc)·exp(j·radiansPerSample·i). The relative error is
// under 1e-6 at any i, and dst may be x. It is exact.
func (t Tier) Mix(dst, x []complex64, dc complex64, radiansPerSample float64) {
	dst = first(dst, len(x))
	turns := radiansPerSample / (2 * math.Pi)
	step := uint64(int64((turns-math.RoundToEven(turns))*0x1p63)) << 1 // a turn is 2⁶⁴
	for i := 0; i < len(x); i += mixRun {
		t.mix(dst[i:], run(x, i, mixRun), real(dc), imag(dc), uint32(uint64(i)*step>>32), uint32((step+1<<31)>>32))
	}
}

// mixGo takes its phase and step in units of 2⁻³² turn.
func mixGo(dst, x []complex64, dcRe, dcIm float32, phase, step uint32) {
	for i, v := range x {
		re, im := real(v)-dcRe, imag(v)-dcIm
		cos, sin := rotor(phase)
		dst[i] = complex(float32(re*cos)-float32(im*sin), float32(re*sin)+float32(im*cos))
		phase += step
	}
}

// rotor folds a phase into the right half plane, where minimax polynomials in
// quarter turns give its cosine and sine.
func rotor(phase uint32) (cos, sin float32) {
	q := float32(int32(phase<<1)) * 0x1p-31
	s := float32(q * q)
	cos = polynomial(s, 1, -1.23369884, 0.253653198, -0.0208139643, 0.000859688153)
	sin = q * polynomial(s, 1.57079625, -0.645963371, 0.079688482, -0.00467222743, 0.000150820313)
	if (phase+1<<30)&signBit != 0 {
		return -cos, -sin
	}
	return cos, sin
}

// polynomial returns c[0] + c[1]·x + c[2]·x² + ... by Horner's rule.
func polynomial(x float32, c ...float32) float32 {
	y := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		y = float32(y*x) + c[i]
	}
	return y
}
