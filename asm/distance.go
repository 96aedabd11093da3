package main

import "github.com/rfprint/rfprint/asm/simd"

// sum64Bytes holds the eight lanes that an exact float64 sum deals its terms out to.
const sum64Bytes = 64

// term64 gives a vector of a sum's terms. load reads the values of an array that go with it.
type term64 func(load func(simd.Ptr) simd.Vec) simd.Vec

// exactSums64 sums each of the terms over n values, at least eight. The last
// eight step back over those before, and leave out the lanes already counted.
func exactSums64(k *simd.Kernel, n simd.Int, terms ...term64) []simd.Vec {
	lanes := make([][]simd.Vec, len(terms))
	for i := range lanes {
		lanes[i] = k.Zeros(sum64Bytes / k.Bytes)
	}
	start, last := k.NewInt(0), n.Plus(-8)
	add := func(from simd.Int, keep func(slot int, term simd.Vec) simd.Vec) {
		for slot := range lanes[0] {
			load := func(p simd.Ptr) simd.Vec { return p.Index(from, 8).At(slot * k.Bytes).Load() }
			for i, term := range terms {
				lanes[i][slot].Set(lanes[i][slot].Add64(keep(slot, term(load))))
			}
		}
	}
	k.While(start.Less(last), func() {
		add(start, func(_ int, term simd.Vec) simd.Vec { return term })
		start.Advance(8)
	})
	counted := start.Sub(last).Splat()
	add(last, func(slot int, term simd.Vec) simd.Vec {
		return k.Table(func(i int) uint32 { return uint32((slot*k.Lanes+i)/2 + 1) }).GreaterInt(counted).Keep(term)
	})
	sums := make([]simd.Vec, len(terms))
	for i := range sums {
		sums[i] = simd.Fold(lanes[i], simd.Vec.Add64).ReduceTo(2, simd.Vec.Add64)
	}
	return sums
}

// sumEachRow writes one exact sum to dst for each of the rows, which are as long as x.
func sumEachRow(k *simd.Kernel, term func(x, row simd.Vec, load func(simd.Ptr) simd.Vec) simd.Vec) {
	dst, x, row, n := k.Slice("dst"), k.Slice("x"), k.Slice("rows"), k.Len("x")
	k.Repeat(k.Len("dst"), func() {
		dst.StoreLow(exactSums64(k, n, func(load func(simd.Ptr) simd.Vec) simd.Vec { return term(load(x), load(row), load) })[0], 8)
		dst.Advance(8)
		row.Skip(n.Times(8))
	})
}

func squaredGap(x, w, weight simd.Vec) simd.Vec {
	gap := x.Sub64(w)
	return gap.Mul64(weight).Mul64(gap)
}

var squaredDistances = simd.Func{
	Declaration: "squaredDistances(dst, x, rows, weights []float64)",
	Body: func(k *simd.Kernel) {
		weights := k.Slice("weights")
		sumEachRow(k, func(x, row simd.Vec, load func(simd.Ptr) simd.Vec) simd.Vec { return squaredGap(x, row, load(weights)) })
	},
}

var pairedDistances = simd.Func{
	Declaration: "pairedDistances(dst, xs, centre, gain, rows, weights []float64, partners []int)",
	Body: func(k *simd.Kernel) {
		x, centre, gain, weights := k.Slice("xs"), k.Slice("centre"), k.Slice("gain"), k.Slice("weights")
		n, pair := k.Len("weights"), k.NewInt(0)
		ahead := x.Index(k.Len("xs").Times(21), 1).Copy()
		partner := func(of simd.Int) simd.Ptr {
			return k.Slice("rows").Index(k.Slice("partners").Index(of, 8).LoadInt(8).Mul(n), 8).Copy()
		}
		k.While(pair.Less(k.Len("dst")), func() {
			row := partner(pair)
			next := partner(pair.Plus(1).Min(k.Len("dst").Plus(-1)))
			distance := exactSums64(k, n, func(load func(simd.Ptr) simd.Vec) simd.Vec {
				fetch(ahead, k.Bytes*3/8)
				fetch(next, k.Bytes)
				return squaredGap(load(x).Sub64(load(centre)).Mul64(load(gain)), load(row), load(weights))
			})[0]
			k.Slice("dst").Index(pair, 8).StoreLow(distance, 8)
			pair.Advance(1)
			x.Skip(n.Times(8))
		})
	},
}

var project = simd.Func{
	Declaration: "project(dst, x, rows []float64)",
	Body: func(k *simd.Kernel) {
		sumEachRow(k, func(x, row simd.Vec, _ func(simd.Ptr) simd.Vec) simd.Vec { return x.Mul64(row) })
	},
}

var weightedProducts = simd.Func{
	Declaration: "weightedProducts(x, w, weights []float64) (xw, xx, ww float64)",
	Body: func(k *simd.Kernel) {
		x, w, weights := k.Slice("x"), k.Slice("w"), k.Slice("weights")
		product := func(a, b simd.Ptr) term64 {
			return func(load func(simd.Ptr) simd.Vec) simd.Vec { return load(weights).Mul64(load(a)).Mul64(load(b)) }
		}
		for i, sum := range exactSums64(k, k.Len("x"), product(x, w), product(x, x), product(w, w)) {
			k.Result(i, sum)
		}
	},
}

var standardize = simd.Func{
	Declaration: "standardize(dst, x, centre, gain []float64) float64",
	Body: func(k *simd.Kernel) {
		dst, x, centre, gain := k.Slice("dst"), k.Slice("x"), k.Slice("centre"), k.Slice("gain")
		start, last, squares := k.NewInt(0), k.Len("x").Plus(-k.Lanes/2), k.Zeros(2)
		step := func(from simd.Int, slot int) {
			at := func(p simd.Ptr) simd.Ptr { return p.Index(from, 8).At(slot * k.Bytes) }
			z := at(x).Load().Sub64(at(centre).Load()).Mul64(at(gain).Load())
			at(dst).Store(z)
			squares[slot].Set(z.MulAdd64(z, squares[slot]))
		}
		k.While(start.Less(last.Plus(-k.Lanes/2)), func() {
			step(start, 0)
			step(start, 1)
			start.Advance(k.Lanes)
		})
		k.If(start.Less(last), func() { step(start, 0) })
		step(last, 0)
		k.Result(0, squares[0].Add64(squares[1]).ReduceTo(2, simd.Vec.Add64))
	},
}
