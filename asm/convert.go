package main

import "github.com/rfprint/rfprint/asm/simd"

func converter(name string, itemBytes int, scaled func(k *simd.Kernel, raw simd.Vec) simd.Vec) simd.Func {
	return simd.Func{
		Declaration: name + "(dst []float32, src []byte)",
		Body: func(k *simd.Kernel) {
			dst, src := k.Slice("dst"), k.Slice("src")
			k.Each(k.Len("dst"), 4, func(s simd.Span) { s.Store(dst, scaled(k, s.LoadItems(src, itemBytes, 0))) })
		},
	}
}

// convertU8 divides by multiplying with two parts of 1/127.5. The product with
// the first is exact, so fusing changes nothing, and the sum is correctly
// rounded for all 256 values.
var convertU8 = converter("convertU8", 1, func(k *simd.Kernel, raw simd.Vec) simd.Vec {
	const coarse = 0x1.01p-7
	centred := raw.WidenUint8().ToFloat().Sub(k.Float(127.5))
	return centred.MulAdd(k.Float(coarse), centred.Mul(k.Float(1/127.5-coarse)))
})

var convertI8 = converter("convertI8", 1, func(k *simd.Kernel, raw simd.Vec) simd.Vec {
	return raw.WidenInt8().ToFloat().Mul(k.Float(0x1p-7))
})

var convertI16 = converter("convertI16", 2, func(k *simd.Kernel, raw simd.Vec) simd.Vec {
	return raw.WidenInt16().ToFloat().Mul(k.Float(0x1p-15))
})
