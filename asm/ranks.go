package main

import "github.com/rfprint/rfprint/asm/simd"

var ranks = simd.Func{
	Declaration: "ranks(dst []uint32, x []float32)",
	Body: func(k *simd.Kernel) {
		dst, x, one := k.Slice("dst"), k.Slice("x"), k.Bits(1).Copy()
		end := x.Index(k.Len("x"), 4).Copy()
		eachTile(k, k.Len("x"), 4, func(start simd.Int, vectors int) {
			counts, own, other := k.Zeros(vectors), make([]simd.Vec, vectors), x.Copy()
			for i := range own {
				own[i] = x.Index(start, 4).At(i * k.Bytes).Load().Copy()
			}
			k.DoWhile(other.Before(end), func() {
				value := other.Splat()
				for i, count := range counts {
					count.Set(value.Less(own[i]).AddInt(count, one))
				}
				other.Advance(4)
			})
			for i, count := range counts {
				dst.Index(start, 4).At(i * k.Bytes).Store(count)
			}
		})
	},
}
