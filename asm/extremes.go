package main

import (
	"math"

	"github.com/rfprint/rfprint/asm/simd"
)

var extremes = simd.Func{
	Declaration: "extremes(x []float32) (low, high, poison float32)",
	Body: func(k *simd.Kernel) {
		x, poison, zero := k.Slice("x"), k.Zeros(k.Registers/8), k.Zero()
		low, high := make([]simd.Vec, len(poison)), make([]simd.Vec, len(poison))
		for i := range poison {
			low[i], high[i] = k.Float(math.MaxFloat32).Copy(), k.Float(-math.MaxFloat32).Copy()
		}
		k.Each(k.Len("x"), len(poison), func(s simd.Span) {
			v, i := s.Load(x), s.Slot
			if s.Partial() {
				v = s.Live().Select(v, x.Splat())
			}
			low[i].Set(low[i].Min(v))
			high[i].Set(high[i].Max(v))
			poison[i].Set(v.MulAdd(zero, poison[i]))
		})
		k.Result(0, simd.Fold(low, simd.Vec.Min).Reduce(simd.Vec.Min))
		k.Result(1, simd.Fold(high, simd.Vec.Max).Reduce(simd.Vec.Max))
		k.Result(2, treeSum(poison))
	},
}
