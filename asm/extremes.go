package main

import "github.com/rfprint/rfprint/asm/simd"

var extremes = simd.Func{
	Declaration: "extremes(dst []binGrid, x []float32, length int) (poison float32)",
	Body: func(k *simd.Kernel) {
		dst, x, length := k.Slice("dst"), k.Slice("x"), k.Int("length")
		poison, zero := k.Zeros(min(4, k.Lanes/2)), k.Zero()
		k.Repeat(k.Len("dst"), func() {
			low, high := make([]simd.Vec, 2), make([]simd.Vec, 2)
			for i := range low {
				low[i], high[i] = x.Splat(), x.Splat()
			}
			k.EachInOrder(length, 4, func(s simd.Span) {
				v, i, j := s.Load(x), s.Slot%len(low), s.Slot%len(poison)
				if s.Partial() {
					v = s.Live().Select(v, x.Splat())
				}
				low[i].Set(low[i].Min(v))
				high[i].Set(high[i].Max(v))
				poison[j].Set(v.MulAdd(zero, poison[j]))
			})
			dst.StoreLow(simd.Fold(low, simd.Vec.Min).Reduce(simd.Vec.Min), 4)
			dst.At(4).StoreLow(simd.Fold(high, simd.Vec.Max).Reduce(simd.Vec.Max), 4)
			dst.Advance(gridBytes)
			x.Skip(length.Times(4))
		})
		k.Result(0, treeSum(poison))
	},
}
