// Command asm writes the SIMD kernels of package kernels. It is a module of its
// own, so that users never depend on avo. After changing it, run
//
//	go generate ./kernels
//
// and commit the output, which depends on nothing but this source.
//
// docs/kernels.md shows how to add a kernel.
//
// Go's own loops in a body unroll, and k.While, k.Repeat and k.If run in the
// kernel. Size a register tile by k.Lanes and k.Registers, start it with k.Zeros,
// and update it with acc.Set(a.MulAdd(b, acc)). An operation that package simd
// lacks is one simd.Op, passed to k.Do.
package main
