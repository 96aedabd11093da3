// Package kernels holds the inner loops of rfprint, as methods of [Tier].
//
// Each kernel has a plain Go definition, which is its specification, its
// fallback and the oracle of its tests. The generator in asm/ writes the same
// kernel for AVX-512, AVX2, NEON and WebAssembly SIMD. The purego build tag
// leaves only plain Go.
//
// # Exact kernels
//
// A kernel marked exact gives the same bits on every tier, so a threshold or a
// bin that follows it falls the same way on every machine. It fuses no multiply
// with an add, and sums in one fixed order. Its definition wraps each product
// in float32(), which stops the compiler from fusing.
//
// # Slices
//
// The caller owns every buffer, and no kernel allocates. A slice that is too
// short is a bug in the caller, and panics. Inputs and outputs must not overlap
// unless a kernel says that they may.
package kernels

//go:generate go run -C ../asm .
