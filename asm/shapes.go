package main

import "github.com/rfprint/rfprint/asm/simd"

const cancellation = 500

// shapes gives each piece a lane.
var shapes = simd.Func{
	Declaration: "shapes(dst []Shape, whole *PowerSums, sums []PowerSums, origins []float32, share, centre, floor, relativeFloor float32) (doubts int)",
	Body: func(k *simd.Kernel) {
		dst, sums, origins, left := k.Slice("dst"), k.Slice("sums"), k.Slice("origins"), k.Len("sums")
		whole, doubts := k.Zeros(4), k.NewInt(0)
		k.HoldConstants(k.Lanes / 16 * 8)
		k.While(left.AtLeast(1), func() {
			e1, e2, e3, e4 := loadQuads(sums, k.Splat("share"))
			m2, m3, m4 := moveOrigin(e1.Neg(), e1, e2, e3, e4)

			origin := origins.Load()
			mean, live := origin.Add(e1), left.FirstLanes()
			sound := m2.Greater(mean.Mul(mean).MulAdd(k.Splat("relativeFloor"), k.Splat("floor"))).And(e4.Less(m4.Mul(k.Float(cancellation))))
			doubts.Set(doubts.Or(live.Bits().Sub(live.And(sound).Bits())))

			inverse := k.Float(1).Div(m2)
			storeQuads(dst, m2, m3.Mul(inverse).Mul(inverse.Sqrt()), m4.Mul(inverse).Mul(inverse), mean)

			d := origin.Sub(k.Splat("centre")).Add(e1)
			w2, w3, w4 := moveOrigin(d, k.Float(0), m2, m3, m4)
			for i, w := range []simd.Vec{d, w2, w3, w4} {
				addTo(whole[i], live.Keep(w))
			}
			dst.Advance(4 * k.Bytes)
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

func storeQuads(p simd.Ptr, a, b, c, d simd.Vec) {
	earlyAC, lateAC := simd.Interleave(a, c)
	earlyBD, lateBD := simd.Interleave(b, d)
	for i, half := range [][2]simd.Vec{{earlyAC, earlyBD}, {lateAC, lateBD}} {
		low, high := simd.Interleave(half[0], half[1])
		p.At(2 * i * a.Kernel().Bytes).Store(low)
		p.At((2*i + 1) * a.Kernel().Bytes).Store(high)
	}
}
