package main

import "github.com/rfprint/rfprint/asm/simd"

var quantize = simd.Func{
	Declaration: "quantize(codes, doubts []uint32, x []float32, low, scale, margin, last float32, ahead int) int",
	Body: func(k *simd.Kernel) {
		codes, x := k.Slice("codes"), k.Slice("x")
		low, scale, margin, last := k.Splat("low"), k.Splat("scale"), k.Splat("margin"), k.Splat("last")
		next, below := x.Index(k.Int("ahead"), 4).Copy(), margin.Neg()
		eachWithDoubts(k, k.Len("x"), func(s simd.Span) simd.Mask {
			s.Prefetch(next, 4)
			distance := s.Load(x).Sub(low)
			bin := distance.MulAdd(scale, below).TruncToInt()
			s.Store(codes, bin)
			return distance.MulAdd(scale, margin).Min(last).TruncToInt().GreaterInt(bin)
		})
	},
}
