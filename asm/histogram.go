package main

import "github.com/rfprint/rfprint/asm/simd"

// gridBytes is the size of a grid: its low, high, scale and margin.
const gridBytes = 16

var countBins = simd.Func{
	Declaration: "countBins(counts, codes, doubts []uint32, x []float32, grids []binGrid, length, bins, counted, ahead int) (rows, doubtful int)",
	Body: func(k *simd.Kernel) {
		if k.Target == simd.AVX512 {
			k.HoldConstants(3)
			for _, groups := range []int{13, maskGroups} { // 13 hold the default 100 bins
				k.If(k.Int("bins").AtLeast(8*groups+1).Not(), func() { binRows(k, func(t tally) { t.byMasks(groups) }) })
			}
		}
		if k.Target == simd.AVX2 {
			most := k.Int("length").ShiftRight(1).Min(k.NewInt(byteCodes)) // a shorter row does not repay the copies
			k.If(most.Less(k.Int("bins")).Not(), func() {
				k.If(k.Int("bins").AtLeast(k.Lanes), func() { binRows(k, tally.byCopies) })
			})
		}
		binRows(k, tally.byIncrements)
	},
}

// binRows counts rows until one leaves doubts, and returns from the kernel.
func binRows(k *simd.Kernel, count func(tally)) {
	x, doubts, row := k.Slice("x"), newDoubtList(k), k.NewInt(0)
	t := tally{k: k, counts: k.Slice("counts"), codes: k.Slice("codes")}
	t.n, t.bins = func() simd.Int { return k.Int("length") }, func() simd.Int { return k.Int("bins") }
	t.anew = func() simd.Cond { return k.Int("counted").Is(0) }
	last := t.bins().Plus(-1).Splat()
	finish := func() {
		k.IntResult(0, row)
		k.IntResult(1, doubts.count)
		k.Return()
	}
	k.DoWhile(doubts.count.Is(0), func() {
		grid := k.Slice("grids").Index(row.Times(gridBytes), 1)
		scale, margin := grid.At(8).Splat(), k.Zero().Sub(grid.At(12).Splat())
		bottom, top := grid.Splat().MulSubFrom(scale, margin), t.bins().Splat().ToFloat().Add(margin.Add(margin))
		// binsAround returns the whole bins below each value, and those plus the ones above it.
		binsAround := func(at simd.Ptr) (below, others simd.Vec) {
			place := at.Load().TimesPlus(scale, bottom)
			below = place.TruncToInt()
			return below, below.AddInt(top.Sub(place).TruncToInt())
		}
		next, recent := x.Index(k.Int("ahead"), 4).Copy(), []simd.Vec(nil)
		t.code = func(start simd.Int, offset int) simd.Vec {
			if offset%16 == 0 {
				next.Index(start, 4).At(4 * offset).Prefetch()
			}
			below, others := binsAround(x.Index(start, 4).At(4 * offset))
			recent = append(recent, others)
			return below
		}
		t.review = func(start simd.Int, items int) {
			fewest := simd.Fold(recent, simd.Vec.MinInt)
			recent = nil
			k.If(last.GreaterInt(fewest).Any(), func() {
				i := start.Plus(items)
				k.DoWhile(start.Less(i), func() {
					i.Advance(-k.Lanes)
					below, others := binsAround(x.Index(i, 4))
					t.codes.Index(i, 4).Store(below)
					doubts.add(last.GreaterInt(others), i.Copy)
				})
			})
		}
		for line := range 7 { // the counts of a later row
			t.counts.At(4096 + 64*line).Prefetch()
		}
		count(t)
		x.Skip(t.n().Times(4))
		t.counts.Skip(t.bins().Times(4))
		row.Advance(1)
		k.If(row.Equal(k.Len("grids")), finish)
	})
	finish()
}
