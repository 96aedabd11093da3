package main

import "github.com/rfprint/rfprint/asm/simd"

var prototypeDistances = simd.Func{
	Declaration: "prototypeDistances(dst, x, prototypes, relevances []float32)",
	Body: func(k *simd.Kernel) {
		dst, prototypes, stride := k.Slice("dst"), k.Slice("prototypes"), k.Len("x").Times(4)
		end := dst.Index(k.Len("dst"), 4).Copy()
		k.While(dst.Before(end), func() {
			sums, rows := k.Zeros(k.Lanes), newRowSet(k, prototypes, stride, k.Lanes)
			x, relevances, i := k.Slice("x"), k.Slice("relevances"), k.NewInt(0)
			k.DoWhile(i.Less(stride), func() {
				value, relevance := x.Index(i, 1).Load(), relevances.Index(i, 1).Load()
				for p, sum := range sums {
					gap := value.Sub(rows.row(p).Load())
					sum.Set(gap.Mul(gap).MulAdd(relevance, sum))
				}
				rows.advance(k.Bytes)
				i.Advance(k.Bytes)
			})
			dst.Store(k.ReduceEach(func(p int) simd.Vec { return sums[p] }, simd.Vec.Add))
			dst.Advance(k.Bytes)
			prototypes.Skip(stride.Times(k.Lanes))
		})
	},
}

// growthSeries starts that of (eˣ - 1)/x.
var growthSeries = []float32{1, 1. / 2, 1. / 6, 1. / 24}

var (
	movePrototypes = prototypeStep("movePrototypes", false)
	moveNominally  = prototypeStep("moveNominally", true)
)

func prototypeStep(name string, nominal bool) simd.Func {
	return simd.Func{
		Declaration: name + "(x, own, rival, relevances []float32, pull, push, ownGrowth, rivalGrowth, gain float32) float32",
		Body: func(k *simd.Kernel) {
			xs, relevances, gain := k.Slice("x"), k.Slice("relevances"), k.Splat("gain")
			own, pull, ownGrowth := k.Slice("own"), k.Splat("pull"), k.Splat("ownGrowth")
			rival, push, rivalGrowth := k.Slice("rival"), k.Splat("push"), k.Splat("rivalGrowth")
			total, n, i, series := k.Zero(), k.Len("x"), k.NewInt(0), held(k, growthSeries...)
			k.While(i.Less(n), func() {
				x, relevance := xs.Index(i, 4).Load(), gain.Mul(relevances.Index(i, 4).Load())
				move := func(prototype simd.Ptr, share simd.Vec) (squaredGap simd.Vec) {
					w := prototype.Index(i, 4).Load()
					gap := x.Sub(w)
					if nominal {
						share = share.Mul(relevance)
					}
					prototype.Index(i, 4).Store(gap.MulAdd(share, w))
					return gap.Mul(gap)
				}
				growth := move(own, pull).MulAdd(ownGrowth, move(rival, push).Mul(rivalGrowth))
				if nominal {
					relevance = relevance.Add(growth)
				} else {
					growth = growth.Min(k.Float(0.5)).Max(k.Float(-0.5))
					relevance = seriesAt(growth, series).MulAdd(growth.Mul(relevance), relevance)
				}
				relevance = relevance.Max(k.Float(1e-12))
				relevances.Index(i, 4).Store(relevance)
				addTo(total, relevance)
				i.Advance(k.Lanes)
			})
			k.Result(0, total.Reduce(simd.Vec.Add))
		},
	}
}
