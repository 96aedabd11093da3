package main

import "github.com/rfprint/rfprint/asm/simd"

// eachWithDoubts is Each for a body that returns the items that it leaves to
// float64. It lists them in the parameter doubts, and returns the list's length.
func eachWithDoubts(k *simd.Kernel, n simd.Int, body func(simd.Span) simd.Mask) {
	doubts, count := k.Slice("doubts"), k.NewInt(0)
	k.EachInOrder(n, 4, func(s simd.Span) {
		lanes := s.Within(body(s)).Bits()
		k.If(lanes.AtLeast(1), func() {
			doubts.Index(count, 4).StoreInt(s.First().ShiftLeft(16).Or(lanes), 4)
			count.Advance(1)
		})
	})
	k.IntResult(0, count)
}
