package main

import "github.com/rfprint/rfprint/asm/simd"

var filter = simd.Func{
	Declaration: "filter(dst, x, taps []float32, stride int)",
	Body: func(k *simd.Kernel) {
		dst, x, strideBytes := k.Slice("dst"), k.Slice("x"), k.Int("stride").Times(4)
		taps := k.Slice("taps")
		tapsEnd := taps.Index(k.Len("taps"), 4).Copy()
		eachTile(k, k.Len("dst"), 8, func(start simd.Int, vectors int) {
			sums, tap, from := k.Zeros(vectors), taps.Copy(), x.Index(start, 4).Copy()
			k.DoWhile(tap.Before(tapsEnd), func() {
				weight := tap.Splat()
				for i, sum := range sums {
					sum.Set(sum.Add(weight.Mul(from.At(i * k.Bytes).Load())))
				}
				tap.Advance(4)
				from.Skip(strideBytes)
			})
			for i, sum := range sums {
				dst.Index(start, 4).At(i * k.Bytes).Store(sum)
			}
		})
	},
}

// halve loads the samples under two taps at once, and parts them only at the end.
var halve = simd.Func{
	Declaration: "halve(dst, x, taps []float32)",
	Body: func(k *simd.Kernel) {
		dst, x, taps := k.Slice("dst"), k.Slice("x"), k.Slice("taps")
		lastTap := taps.Index(k.Len("taps"), 4).At(-4).Copy()
		eachTile(k, k.Len("dst"), 4, func(start simd.Int, vectors int) {
			sums, tap, from := k.Zeros(2*vectors), taps.Copy(), x.Index(start, 8).Copy()
			addProducts := func(weights simd.Vec) {
				for i, sum := range sums {
					sum.Set(sum.Add(weights.Mul(from.At(i * k.Bytes).Load())))
				}
			}
			pairs := func(i int) int { return i % 4 / 2 }
			k.While(tap.Before(lastTap), func() {
				addProducts(tap.Splat64().Permute(func(i int) int { return i&^3 + pairs(i) }))
				tap.Advance(8)
				from.Advance(16)
			})
			k.If(lastTap.Before(tap).Not(), func() {
				even := k.Table(func(i int) uint32 { return uint32(pairs(i) - 1) })
				weight := tap.Splat()
				for i, sum := range sums {
					sum.Set(sum.Add(weight.Mul(from.At(i * k.Bytes).Load()).And(even)))
				}
			})
			for i := range vectors {
				part := func(odd int) simd.Vec {
					return simd.Shuffle(sums[2*i], sums[2*i+1], func(j int) int { return j/2*4 + j%2 + 2*odd })
				}
				dst.Index(start, 4).At(i * k.Bytes).Store(part(0).Add(part(1)))
			}
		})
	},
}

// eachTile covers n values, at least a vector of them, with tiles of up to widest
// vectors. The last tile steps back over the one before, so none is partial.
func eachTile(k *simd.Kernel, n simd.Int, widest int, tile func(start simd.Int, vectors int)) {
	start := k.NewInt(0)
	for vectors := widest; vectors >= 1; vectors /= 2 {
		// Use this width while it fits and a narrower tile would not finish.
		last := n.Plus(-vectors * k.Lanes)
		k.If(last.AtLeast(0), func() {
			k.While(start.Less(n.Plus(-vectors/2*k.Lanes)), func() {
				start.Set(start.Min(last))
				tile(start, vectors)
				start.Advance(vectors * k.Lanes)
			})
		})
	}
}
