package main

import (
	"math"

	"github.com/rfprint/rfprint/asm/simd"
)

var phaseSteps = simd.Func{
	Declaration: "phaseSteps(dst []float32, x []complex64)",
	Body: func(k *simd.Kernel) {
		dst, x := k.Slice("dst"), k.Slice("x")
		k.Each(k.Len("dst"), k.Registers/8, func(s simd.Span) {
			fromRe, fromIm := s.LoadComplex(x)
			toRe, toIm := s.LoadComplex(x.At(8))
			re := toRe.Mul(fromRe).Add(toIm.Mul(fromIm))
			im := toIm.Mul(fromRe).Sub(toRe.Mul(fromIm))
			s.Store(dst, angle(k, re, im))
		})
	},
}

const leastNormal = 0x1p-126

// arctangent holds the coefficients of (atan(q) - q)/q³ in q², for q from 0 to 1.
var arctangent = []float32{-0.333316594, 0.199627027, -0.13976571, 0.0979420245, -0.0577731021, 0.0230397657, -0.00435529556}

func angle(k *simd.Kernel, re, im simd.Vec) simd.Vec {
	across, up := re.Abs(), im.Abs()
	steep := across.Less(up)
	q := steep.Select(across, up).Div(k.Float(leastNormal).Max(steep.Select(up, across)))
	s := q.Mul(q)
	a := q.Add(q.Mul(s).Mul(exactPolynomial(s, arctangent...)))
	a = steep.SubFrom(a, k.Float(math.Pi/2))
	a = re.Less(k.Float(0)).SubFrom(a, k.Float(math.Pi))
	return a.XorMasked(im, k.Bits(simd.SignBit))
}
