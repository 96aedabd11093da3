// Package simd writes one description of a kernel as Go assembly for AVX-512,
// AVX2, NEON and WebAssembly SIMD.
//
// A kernel's body runs once for each target, and records instructions on
// virtual registers. [Vec], [Mask], [Int] and [Ptr] each name a register. Their
// methods return a new one, except Set and Advance, which change it in place.
// Moves are merged, loads become memory operands, unused results are dropped,
// and registers are then assigned. Nothing spills: a kernel that needs more than
// [Kernel.Registers] fails to generate.
package simd
