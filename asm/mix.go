package main

import "github.com/rfprint/rfprint/asm/simd"

var mix = simd.Func{
	Declaration: "mix(dst, x []complex64, dcRe, dcIm float32, phase, step uint32)",
	Body: func(k *simd.Kernel) {
		dst, x, dcRe, dcIm := k.Slice("dst"), k.Slice("x"), k.Splat("dcRe"), k.Splat("dcIm")
		phase := k.Splat("step").MulInt(k.Iota()).AddInt(k.Splat("phase"))
		stride := k.Int("step").Times(k.Lanes).Splat()
		k.Each(k.Len("x"), k.Registers/8, func(s simd.Span) {
			now := phase.Copy()
			phase.Set(phase.AddInt(stride))
			cos, sin := rotor(k, now)
			re, im := s.LoadComplex(x)
			re, im = re.Sub(dcRe), im.Sub(dcIm)
			s.StoreComplex(dst, re.Mul(cos).Sub(im.Mul(sin)), re.Mul(sin).Add(im.Mul(cos)))
		})
	},
}

func rotor(k *simd.Kernel, phase simd.Vec) (cos, sin simd.Vec) {
	q := phase.ShiftLeft(1).ToFloat().Mul(k.Float(0x1p-31))
	s := q.Mul(q)
	cos = exactPolynomial(s, 1, -1.23369884, 0.253653198, -0.0208139643, 0.000859688153)
	sin = q.Mul(exactPolynomial(s, 1.57079625, -0.645963371, 0.079688482, -0.00467222743, 0.000150820313))
	leftHalf := phase.AddInt(k.Bits(1 << 30))
	return cos.XorMasked(leftHalf, k.Bits(simd.SignBit)), sin.XorMasked(leftHalf, k.Bits(simd.SignBit))
}

// exactPolynomial returns c[0] + c[1]·x + c[2]·x² + ..., with no fused step.
func exactPolynomial(x simd.Vec, c ...float32) simd.Vec {
	k := x.Kernel()
	if len(c) == 1 {
		return k.Float(c[0])
	}
	return x.Mul(exactPolynomial(x, c[1:]...)).Add(k.Float(c[0]))
}
