package main

import (
	"math"

	"github.com/rfprint/rfprint/asm/simd"
)

var powerSums = simd.Func{
	Declaration: "powerSums(dst []PowerSums, origins, x []float32, length int)",
	Body: func(k *simd.Kernel) {
		dst, origins, x, length := k.Slice("dst"), k.Slice("origins"), k.Slice("x"), k.Int("length")
		middle, whole := length.ShiftRight(1), length.Plus(-1).And(-k.Lanes)
		live := length.Sub(whole).FirstLanes()
		k.Repeat(k.Len("dst"), func() {
			origin := x.Index(middle, 4).Splat()
			s1 := live.Keep(x.Index(whole, 4).Load().Sub(origin))
			s2 := s1.Mul(s1)
			s3, s4 := s2.Mul(s1), s2.Mul(s2)
			i := k.NewInt(0)
			k.While(i.Less(whole), func() {
				d := x.Index(i, 4).Load().Sub(origin)
				square := d.Mul(d)
				addTo(s1, d)
				addTo(s2, square)
				s3.Set(square.MulAdd(d, s3))
				s4.Set(square.MulAdd(square, s4))
				i.Advance(k.Lanes)
			})
			origins.StoreLow(origin, 4)
			origins.Advance(4)
			dst.StoreLow(simd.ReduceFour(s1, s2, s3, s4, simd.Vec.Add), 16)
			dst.Advance(16)
			x.Skip(length.Times(4))
		})
	},
}

var runningSums = simd.Func{
	Declaration: "runningSums(dst, x []float32, length int, coarse, fine float32)",
	Body: func(k *simd.Kernel) {
		dst, x, n, length := k.Slice("dst"), k.Slice("x"), k.Len("x"), k.Int("length")
		coarse, fine, end := k.Splat("coarse"), k.Splat("fine"), k.NewInt(0)
		k.HoldConstants(10)
		k.While(end.Less(n), func() {
			i, carry := end.Copy(), k.Zero()
			end.Set(end.Add(length))
			// The last vector runs over into the next piece, which then overwrites it.
			k.DoWhile(i.Less(end), func() {
				sums := sumsAcrossLanes(x.Index(i, 4).Load().Sub(coarse).Sub(fine))
				dst.Index(i, 4).Store(sums.Add(carry))
				addTo(carry, sums.Permute(func(int) int { return k.Lanes - 1 }))
				i.Advance(k.Lanes)
			})
		})
	},
}

// sumsAcrossLanes returns in each lane the sum of v up to it. Each round adds
// the total of a group of lanes to all of the group after it.
func sumsAcrossLanes(v simd.Vec) simd.Vec {
	k := v.Kernel()
	for group := 1; group < k.Lanes; group *= 2 {
		total := v.Permute(func(i int) int { return i&^(2*group-1) + group - 1 })
		v = total.MulAdd(k.Table(func(i int) uint32 { return math.Float32bits(float32(i / group % 2)) }), v)
	}
	return v
}
