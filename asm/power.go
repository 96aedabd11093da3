package main

import "github.com/rfprint/rfprint/asm/simd"

var power = simd.Func{
	Declaration: "power(dst []float32, x []complex64, dcRe, dcIm float32)",
	Body: func(k *simd.Kernel) {
		dst, x := k.Slice("dst"), k.Slice("x")
		dc, _ := simd.Interleave(k.Splat("dcRe"), k.Splat("dcIm"))
		k.Each(k.Len("x"), 2, func(s simd.Span) {
			s.Store(dst, squaredMagnitudes(s.LoadItems(x, 8, 0).Sub(dc), s.LoadItems(x, 8, 1).Sub(dc)))
		})
	},
}

var magnitude = simd.Func{
	Declaration: "magnitude(dst []float32, x []complex64)",
	Body: func(k *simd.Kernel) {
		dst, x := k.Slice("dst"), k.Slice("x")
		k.Each(k.Len("x"), 2, func(s simd.Span) {
			s.Store(dst, squaredMagnitudes(s.LoadItems(x, 8, 0), s.LoadItems(x, 8, 1)).Sqrt())
		})
	},
}

// squaredMagnitudes takes two vectors of interleaved I and Q.
func squaredMagnitudes(low, high simd.Vec) simd.Vec {
	re, im := simd.Deinterleave(low.Mul(low), high.Mul(high))
	return re.Add(im)
}
