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
			tail := live.Keep(x.Index(whole, 4).Load().Sub(origin))
			square := tail.Mul(tail)
			sums := []simd.Vec{tail, square, square.Mul(tail), square.Mul(square)}
			add := func(sums []simd.Vec, at simd.Ptr) {
				d := at.Load().Sub(origin)
				square := d.Mul(d)
				addTo(sums[0], d)
				addTo(sums[1], square)
				sums[2].Set(square.MulAdd(d, sums[2]))
				sums[3].Set(square.MulAdd(square, sums[3]))
			}
			i := k.NewInt(0)
			// A long piece keeps a second set of sums, since each step waits for the last.
			k.If(whole.AtLeast(8*k.Lanes), func() {
				others := k.Zeros(len(sums))
				k.DoWhile(i.Less(whole.Plus(-k.Lanes)), func() {
					add(sums, x.Index(i, 4))
					add(others, x.Index(i, 4).At(k.Bytes))
					i.Advance(2 * k.Lanes)
				})
				for power, other := range others {
					addTo(sums[power], other)
				}
			})
			k.While(i.Less(whole), func() {
				add(sums, x.Index(i, 4))
				i.Advance(k.Lanes)
			})
			origins.StoreLow(origin, 4)
			origins.Advance(4)
			dst.StoreLow(simd.ReduceFour(sums[0], sums[1], sums[2], sums[3], simd.Vec.Add), 16)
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
		k.HoldConstants(k.Registers * 3 / 8)
		k.While(end.Less(n), func() {
			i, carry, terms := end.Copy(), k.Zero(), k.Table(func(lane int) uint32 { return math.Float32bits(float32(lane + 1)) }).Copy()
			end.Set(end.Add(length))
			// The last vector runs over into the next piece, which then overwrites it.
			for _, vectors := range []int{k.Registers / 8, 1} {
				k.While(i.Less(end.Plus(-(vectors-1)*k.Lanes)), func() {
					k.Weave(vectors, func(v int) {
						sums := sumsAcrossLanes(x.Index(i, 4).At(v * k.Bytes).Load().Sub(coarse))
						total := sums.Permute(func(int) int { return k.Lanes - 1 })
						dst.Index(i, 4).At(v * k.Bytes).Store(terms.MulSubFrom(fine, sums.Add(carry)))
						addTo(terms, k.Float(float32(k.Lanes)))
						addTo(carry, total)
					})
					i.Advance(vectors * k.Lanes)
				})
			}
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
