package main

import "github.com/rfprint/rfprint/asm/simd"

const (
	maxOrder = 7
	// patternsAhead is how many bytes ahead the next bursts are fetched.
	patternsAhead = 4096
)

var lehmerCodes = simd.Func{
	Declaration: "lehmerCodes(codes []uint32, x []float32, order, delay int)",
	Body: func(k *simd.Kernel) {
		codes, n, wanted := k.Slice("codes"), k.Len("codes"), k.Int("order")
		places := windowPlaces(k, maxOrder)
		for order := 2; order <= maxOrder; order++ {
			k.If(wanted.Is(order), func() {
				eachTile(k, n, 1, func(start simd.Int, _ int) {
					places[0].Index(start, 4).At(patternsAhead).Prefetch()
					window, code, weight := make([]simd.Vec, order), k.Zero(), uint32(1)
					for j := range window {
						window[j] = places[j].Index(start, 4).Load()
					}
					for j := order - 2; j >= 0; j-- {
						for _, later := range window[j+1:] {
							code = window[j].Greater(later).AddInt(code, k.Bits(weight))
						}
						weight *= uint32(order - j)
					}
					codes.Index(start, 4).Store(code)
				})
			})
		}
	},
}

var descents = simd.Func{
	Declaration: "descents(x []float32, windows, delay int) (first, second, across, both, firstAndAcross uint32)",
	Body: func(k *simd.Kernel) {
		places, sums := windowPlaces(k, 3), k.Zeros(5)
		k.EachInOrder(k.Int("windows"), 4, func(s simd.Span) {
			s.Prefetch(places[0].At(patternsAhead), 4)
			a, b, c := s.Load(places[0]), s.Load(places[1]), s.Load(places[2]) // past the end all are zero, and none descends
			first, second, across := a.Greater(b), b.Greater(c), a.Greater(c)
			for i, holds := range []simd.Mask{first, second, across, first.And(second), first.And(across)} {
				sums[i].Set(holds.AddInt(sums[i], k.Bits(1)))
			}
		})
		for i, sum := range sums {
			k.Result(i, sum.Reduce(simd.Vec.AddInt))
		}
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
