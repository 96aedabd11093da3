package main

import "github.com/rfprint/rfprint/asm/simd"

// scoreRun is the multiple that rows of scores are padded to.
const scoreRun = 32

var contenders = simd.Func{
	Declaration: "contenders(tallies []uint32, limits, scores []float32, n int)",
	Body: func(k *simd.Kernel) {
		tallies, limits, scores, n := k.Slice("tallies"), k.Slice("limits"), k.Slice("scores"), k.Int("n")
		eachPair := func(do func(slot int, v simd.Vec)) {
			i := k.NewInt(0)
			k.DoWhile(i.Less(n), func() {
				for j := range scoreRun / k.Lanes {
					do(j%2, scores.Index(i, 4).At(j*k.Bytes).Load())
				}
				i.Advance(scoreRun)
			})
		}
		k.Repeat(k.Len("tallies"), func() {
			lows := []simd.Vec{scores.Load(), scores.Load()}
			eachPair(func(slot int, v simd.Vec) { lows[slot].Set(lows[slot].Min(v)) })
			least := lows[0].Min(lows[1]).Reduce(simd.Vec.Min)
			limit := least.Abs().MulAdd(k.Float(0x1p-20), least.Add(limits.Splat()))
			mark, marks := k.Iota().AddInt(k.Bits(1<<16)), k.Zero()
			eachPair(func(_ int, v simd.Vec) {
				marks.Set(marks.AddInt(v.AtMost(limit).Keep(mark)))
				mark.Set(mark.AddInt(k.Bits(uint32(k.Lanes))))
			})
			tallies.StoreLow(marks.Reduce(simd.Vec.AddInt), 4)
			limits.StoreLow(limit, 4)
			tallies.Advance(4)
			limits.Advance(4)
			scores.Skip(n.Times(4))
		})
	},
}

var laneMinima = simd.Func{
	Declaration: "laneMinima(dst, scores []float32)",
	Body: func(k *simd.Kernel) {
		dst, scores, lows := k.Slice("dst"), k.Slice("scores"), k.Zeros(scoreRun/k.Lanes)
		for j, low := range lows {
			low.Set(scores.At(j * k.Bytes).Load())
		}
		k.While(scores.Before(scores.Index(k.Len("scores"), 4).Copy()), func() {
			for j, low := range lows {
				low.Set(low.Min(scores.At(j * k.Bytes).Load()))
			}
			scores.Advance(4 * scoreRun)
		})
		for j, low := range lows {
			dst.At(j * k.Bytes).Store(low)
		}
	},
}

var firstAtMost = simd.Func{
	Declaration: "firstAtMost(x []float32, limit float32) int",
	Body: func(k *simd.Kernel) {
		x, n, limit, i := k.Slice("x"), k.Len("x"), k.Splat("limit"), k.NewInt(0)
		last := n.Plus(-k.Lanes)
		k.While(i.Less(n), func() {
			i.Set(i.Min(last))
			hits := x.Index(i, 4).Load().AtMost(limit).Bits()
			k.If(hits.Is(0).Not(), func() {
				k.IntResult(0, i.Add(hits.TrailingZeros()))
				k.Return()
			})
			i.Advance(k.Lanes)
		})
		k.IntResult(0, n)
	},
}
