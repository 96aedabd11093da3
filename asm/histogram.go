package main

import "github.com/rfprint/rfprint/asm/simd"

var countBins = simd.Func{
	Declaration: "countBins(counts, codes, doubts []uint32, x []float32, low, high, scale, margin float32, ahead int) int",
	Body: func(k *simd.Kernel) {
		x, doubts := k.Slice("x"), newDoubtList(k)
		next, last := x.Index(k.Int("ahead"), 4).Copy(), k.Len("counts").Plus(-1).Splat()
		scale, margin := k.Splat("scale"), k.Splat("margin").Neg()
		bottom, top := k.Splat("low").MulSubFrom(scale, margin), k.Splat("high").MulAdd(scale, margin)
		// binsAround returns the whole bins below each value, and those plus the ones above it.
		binsAround := func(at simd.Ptr) (below, others simd.Vec) {
			v := at.Load()
			below = v.MulAdd(scale, bottom).TruncToInt()
			return below, below.AddInt(v.MulSubFrom(scale, top).TruncToInt())
		}
		fewest := last.Copy()
		t := tally{k: k, counts: k.Slice("counts"), codes: k.Slice("codes"), items: "x"}
		t.code = func(start simd.Int, offset int) simd.Vec {
			if offset%16 == 0 {
				next.Index(start, 4).At(4 * offset).PrefetchFar()
			}
			below, others := binsAround(x.Index(start, 4).At(4 * offset))
			fewest.Set(fewest.MinInt(others))
			return below
		}
		t.review = func(start simd.Int, items int) {
			k.If(last.GreaterInt(fewest).Any(), func() {
				i := start.Plus(items)
				k.DoWhile(start.Less(i), func() {
					i.Advance(-k.Lanes)
					_, others := binsAround(x.Index(i, 4))
					doubts.add(last.GreaterInt(others), i.Copy)
				})
				fewest.Set(last)
			})
		}
		if k.Target == simd.AVX512 {
			k.HoldConstants(2)
			for _, groups := range []int{13, maskGroups} { // 13 hold the default 100 bins
				k.If(k.Len("counts").AtLeast(8*groups+1).Not(), func() {
					t.byMasks(groups)
					k.IntResult(0, doubts.count)
					k.Return()
				})
			}
		}
		t.byIncrements()
		k.IntResult(0, doubts.count)
	},
}
