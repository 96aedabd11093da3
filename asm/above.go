package main

import "github.com/rfprint/rfprint/asm/simd"

var above = simd.Func{
	Declaration: "above(mask []uint64, x []float32, threshold float32)",
	Body: func(k *simd.Kernel) {
		mask, x, left, threshold := k.Slice("mask"), k.Slice("x"), k.Len("x"), k.Splat("threshold")
		k.While(left.AtLeast(64), func() {
			word := x.Load().Greater(threshold).Bits()
			for i := k.Lanes; i < 64; i += k.Lanes {
				word = word.Or(x.At(4 * i).Load().Greater(threshold).Bits().ShiftLeft(i))
			}
			mask.StoreInt(word, 8)
			mask.Advance(8)
			x.Advance(4 * 64)
			left.Advance(-64)
		})
		k.If(left.AtLeast(1), func() {
			word, weight := k.NewInt(0), k.NewInt(1)
			k.Each(left, 1, func(s simd.Span) {
				high := s.Within(s.Load(x).Greater(threshold))
				word.Set(word.Or(high.Bits().Mul(weight)))
				weight.Set(weight.ShiftLeft(k.Lanes))
			})
			mask.StoreInt(word, 8)
		})
	},
}
