package main

import "github.com/rfprint/rfprint/asm/simd"

var renormalize = simd.Func{
	Declaration: "renormalize(dst, larger, smaller, overTotals, empties []float32, overTotal, empty float32)",
	Body: func(k *simd.Kernel) {
		dst, larger, smaller := k.Slice("dst"), k.Slice("larger"), k.Slice("smaller")
		overTotals, empties := k.Slice("overTotals"), k.Slice("empties")
		overTotal, empty := k.Splat("overTotal"), k.Splat("empty")
		ln := naturalLog(k)
		k.Each(k.Len("dst"), k.Registers/16, func(s simd.Span) {
			theirs := s.Load(overTotals)
			sum, fill := theirs.Less(overTotal).Select(s.Load(smaller), s.Load(larger)), theirs.Min(overTotal)
			overMass := k.Float(1).Div(empty.MulAdd(fill, k.Float(1)))
			ratio := s.Load(empties).MulAdd(fill, k.Float(1)).Mul(overMass)
			s.Store(dst, sum.MulAdd(overMass, ln(ratio)).Max(k.Float(0)))
		})
	},
}
