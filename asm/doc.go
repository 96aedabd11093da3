// Command asm writes the SIMD kernels of package kernels. It is a module of its
// own, so that users never depend on avo. After changing it, run
//
//	go generate ./kernels
//
// and commit the output, which depends on nothing but this source.
//
// # Adding a kernel
//
// Define it first in package kernels as a plain Go function, such as scaleGo.
// Then describe it once here, against package simd:
//
//	var scale = simd.Func{
//		Declaration: "scale(dst, x []float32, gain float32)",
//		Body: func(k *simd.Kernel) {
//			dst, x, gain := k.Slice("dst"), k.Slice("x"), k.Splat("gain")
//			k.Each(k.Len("x"), 4, func(s simd.Span) { s.Store(dst, s.Load(x).Mul(gain)) })
//		},
//	}
//
// and list it in a family in main.go. Package kernels gains the method
// Tier.scale, which calls scaleAVX512, scaleAVX2, scaleNEON, scaleWASM or
// scaleGo. Wrap that in an exported method that checks lengths and keeps each
// call short, and add a row to the table in the package's tests.
//
// Go's own loops in a body unroll, and k.While, k.Repeat and k.If run in the
// kernel. Size a register tile by k.Lanes and k.Registers, start it with k.Zeros,
// and update it with acc.Set(a.MulAdd(b, acc)). An operation that package simd
// lacks is one simd.Op, passed to k.Do.
package main
