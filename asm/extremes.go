package main

import "github.com/rfprint/rfprint/asm/simd"

// extremes compares bits, which takes less time than floats and cannot lose a NaN. Of any
// values, the least and the greatest are among the three whose bits are least, greatest,
// and greatest without a sign.
var extremes = simd.Func{
	Declaration: "extremes(dst []binGrid, x []float32, length int) (poison float32)",
	Body: func(k *simd.Kernel) {
		dst, x, length := k.Slice("dst"), k.Slice("x"), k.Int("length")
		poison, zero := k.Zero(), k.Zero()
		k.Repeat(k.Len("dst"), func() {
			// The first vector is the row's last, which takes care of a partial one.
			i, last := k.NewInt(0), x.Index(length, 4).At(-k.Bytes).Load()
			least, greatest, unsigned := last.Copy(), last.Copy(), last.Copy()
			for _, vectors := range []int{4, 1} {
				k.While(i.Less(length.Plus(1-vectors*k.Lanes)), func() {
					all := make([]simd.Vec, vectors)
					for v := range all {
						all[v] = x.Index(i, 4).At(v * k.Bytes).Load()
					}
					least.Set(least.MinInt(simd.Fold(all, simd.Vec.MinInt)))
					greatest.Set(greatest.MaxInt(simd.Fold(all, simd.Vec.MaxInt)))
					unsigned.Set(unsigned.MaxUint(simd.Fold(all, simd.Vec.MaxUint)))
					i.Advance(vectors * k.Lanes)
				})
			}
			poison.Set(greatest.MulAdd(zero, unsigned.MulAdd(zero, poison)))
			dst.StoreLow(least.Min(unsigned).Reduce(simd.Vec.Min), 4)
			dst.At(4).StoreLow(least.Max(greatest).Reduce(simd.Vec.Max), 4)
			dst.Advance(gridBytes)
			x.Skip(length.Times(4))
		})
		k.Result(0, treeSum([]simd.Vec{poison}))
	},
}
