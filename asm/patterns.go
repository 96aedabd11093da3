package main

import "github.com/rfprint/rfprint/asm/simd"

const (
	maxOrder = 7
	// patternsAhead is how many bytes ahead the next bursts are fetched.
	patternsAhead = 12288
)

var countPatterns = simd.Func{
	Declaration: "countPatterns(counts, codes []uint32, x []float32, order, delay int)",
	Body: func(k *simd.Kernel) {
		for order, patterns := 2, 2; order <= maxOrder; order, patterns = order+1, patterns*(order+1) {
			if order == 3 {
				continue // see descents
			}
			k.If(k.Int("order").Is(order), func() {
				places := windowPlaces(k, order)
				t := tally{k: k, counts: k.Slice("counts"), codes: k.Slice("codes")}
				t.n, t.bins = func() simd.Int { return k.Len("codes") }, func() simd.Int { return k.NewInt(patterns) }
				t.code = func(start simd.Int, offset int) simd.Vec { return lehmerCode(k, places, start, offset) }
				switch groups := (patterns + 7) / 8; {
				case k.Target == simd.AVX512 && groups <= maskGroups:
					t.byMasks(groups)
				case k.Target == simd.AVX2 && patterns >= k.Lanes && patterns <= byteCodes:
					t.byCopies()
				default:
					t.byIncrements()
				}
			})
		}
	},
}

func lehmerCode(k *simd.Kernel, places []simd.Ptr, start simd.Int, offset int) simd.Vec {
	if offset%16 == 0 {
		places[0].Index(start, 4).At(4*offset + patternsAhead).Prefetch()
	}
	window, code, weight := make([]simd.Vec, len(places)), k.Zero(), uint32(1)
	for j, place := range places {
		window[j] = place.Index(start, 4).At(4 * offset).Load()
	}
	for j := len(window) - 2; j >= 0; j-- {
		for _, later := range window[j+1:] {
			code = window[j].Greater(later).AddInt(code, k.Bits(weight))
		}
		weight *= uint32(len(window) - j)
	}
	return code
}

var descents = simd.Func{
	Declaration: "descents(dst []descentCounts, x []float32, length, windows, delay int) (poison float32)",
	Body: func(k *simd.Kernel) {
		dst, places, poison, zero := k.Slice("dst"), windowPlaces(k, 3), k.Zeros(2), k.Zero()
		// The last vector steps back over the one before, and counts only its new lanes.
		last, whole := k.Int("windows").Plus(-k.Lanes), k.Int("windows").Plus(-1).And(-k.Lanes)
		fresh := k.Iota().GreaterInt(whole.Sub(last).Plus(-1).Splat())
		k.HoldConstants(k.Lanes / 16)
		k.Repeat(k.Len("dst"), func() {
			sums := k.Zeros(5)
			add := func(a, b, c simd.Vec, slot int) {
				first, second, across := a.Greater(b), b.Greater(c), a.Greater(c)
				for i, holds := range []simd.Mask{first, second, across, first.And(second), first.And(across)} {
					sums[i].Set(holds.AddInt(sums[i], k.Bits(1)))
				}
				poison[slot%2].Set(a.MulAdd(zero, poison[slot%2]))
			}
			k.EachWhole(whole, 4, func(s simd.Span) {
				s.Prefetch(places[0].At(patternsAhead), 4)
				add(s.Load(places[0]), s.Load(places[1]), s.Load(places[2]), s.Slot)
			})
			tail := func(i int) simd.Vec { return fresh.Keep(places[i].Index(last, 4).Load()) }
			add(tail(0), tail(1), tail(2), 1)
			dst.StoreLow(simd.ReduceFour(sums[0], sums[1], sums[2], sums[3], simd.Vec.AddInt), 16)
			dst.At(16).StoreLow(sums[4].Reduce(simd.Vec.AddInt), 4)
			dst.Advance(20)
			rowBytes := k.Int("length").Times(4)
			for _, place := range places {
				place.Skip(rowBytes)
			}
		})
		k.Result(0, treeSum(poison))
	},
}

// windowPlaces returns the addresses of the first window's values.
func windowPlaces(k *simd.Kernel, order int) []simd.Ptr {
	places, delay := []simd.Ptr{k.Slice("x")}, k.Int("delay")
	for i := range order - 1 {
		places = append(places, places[i].Index(delay, 4).Copy())
	}
	return places
}
