package main

import "github.com/rfprint/rfprint/asm/simd"

const (
	cancellation = 500
	// shapesAhead is how many bytes ahead the place of a later burst's statistics is fetched.
	shapesAhead = 3072
)

// shapes gives each piece a lane.
var shapes = simd.Func{
	Declaration: "shapes(dst []float64, whole *PowerSums, sums []PowerSums, origins []float32, share, squaredScale, centre, floor, relativeFloor float32) (doubts int)",
	Body: func(k *simd.Kernel) {
		dst, sums, origins, left := k.Slice("dst"), k.Slice("sums"), k.Slice("origins"), k.Len("sums")
		whole, doubts, triples := k.Zeros(4), k.NewInt(0), k.Local(3*k.Bytes)
		k.HoldConstants(k.Lanes / 16 * 8)
		k.While(left.AtLeast(1), func() {
			e1, e2, e3, e4 := loadQuads(sums, k.Splat("share"))
			m2, m3, m4 := moveOrigin(e1.Neg(), e1, e2, e3, e4)

			origin := origins.Load()
			mean, live := origin.Add(e1), left.FirstLanes()
			sound := m2.Greater(mean.Mul(mean).MulAdd(k.Splat("relativeFloor"), k.Splat("floor"))).And(e4.Less(m4.Mul(k.Float(cancellation))))
			doubts.Set(doubts.Or(live.Bits().Sub(live.And(sound).Bits())))

			inverse := k.Float(1).Div(m2)
			storeTriples(triples, m2.Mul(k.Splat("squaredScale")), m3.Mul(inverse).Mul(inverse.Sqrt()), m4.Mul(inverse).Mul(inverse))

			d := origin.Sub(k.Splat("centre")).Add(e1)
			w2, w3, w4 := moveOrigin(d, k.Float(0), m2, m3, m4)
			for i, w := range []simd.Vec{d, w2, w3, w4} {
				addTo(whole[i], live.Keep(w))
			}
			widen(k, dst, triples, left.Min(k.NewInt(k.Lanes)).Times(3))
			dst.Advance(6 * k.Bytes)
			sums.Advance(4 * k.Bytes)
			origins.Advance(k.Bytes)
			left.Advance(-k.Lanes)
		})
		k.Pointer("whole").StoreLow(simd.ReduceFour(whole[0], whole[1], whole[2], whole[3], simd.Vec.Add), 16)
		k.IntResult(0, doubts)
	},
}

// moveOrigin takes the means of the first four powers of some values, and returns
// those of the second to fourth once d is added to each value.
func moveOrigin(d, e1, e2, e3, e4 simd.Vec) (f2, f3, f4 simd.Vec) {
	k := d.Kernel()
	binomial := func(e []simd.Vec, coefficients ...float32) simd.Vec {
		sum := d
		for i, c := range coefficients {
			sum = e[i].MulAdd(k.Float(c), sum).Mul(d)
		}
		return sum.Add(e[len(coefficients)])
	}
	e := []simd.Vec{e1, e2, e3, e4}
	return binomial(e, 2), binomial(e, 3, 3), binomial(e, 4, 6, 4)
}

// loadQuads returns the four fields of Lanes structs, times a scale.
func loadQuads(p simd.Ptr, scale simd.Vec) (a, b, c, d simd.Vec) {
	load := func(i int) simd.Vec { return scale.Mul(p.At(i * scale.Kernel().Bytes).Load()) }
	earlyAC, earlyBD := simd.Deinterleave(load(0), load(1))
	lateAC, lateBD := simd.Deinterleave(load(2), load(3))
	a, c = simd.Deinterleave(earlyAC, lateAC)
	b, d = simd.Deinterleave(earlyBD, lateBD)
	return a, b, c, d
}

func storeTriples(p simd.Ptr, a, b, c simd.Vec) {
	k := a.Kernel()
	for part := range 3 {
		// from picks the lane of the second vector in the given field, and else other.
		from := func(field int, other func(lane, triple int) int) func(int) int {
			return func(lane int) int {
				at := part*k.Lanes + lane
				if at%3 == field {
					return k.Lanes + at/3
				}
				return other(lane, at/3)
			}
		}
		both := simd.Shuffle(a, b, from(1, func(_, triple int) int { return triple }))
		p.At(part * k.Bytes).Store(simd.Shuffle(both, c, from(2, func(lane, _ int) int { return lane })))
	}
}

// widen converts n values to float64. It reads x in whole vectors.
func widen(k *simd.Kernel, dst, x simd.Ptr, n simd.Int) {
	i, half := k.NewInt(0), k.Lanes/2
	wide := func() simd.Vec { return x.Index(i, 4).LoadLow(k.Bytes / 2).Widen64() }
	k.While(i.Less(n.Plus(1-half)), func() {
		dst.Index(i, 8).At(shapesAhead).Prefetch()
		dst.Index(i, 8).Store(wide())
		i.Advance(half)
	})
	k.If(i.Less(n), func() {
		dst.Index(i, 8).At(shapesAhead).Prefetch()
		dst.Index(i, 8).StoreFirst(wide(), n.Sub(i).Times(8), 8)
	})
}
