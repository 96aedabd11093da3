package main

import "github.com/rfprint/rfprint/asm/simd"

// sumLanes is the number of lanes that an exact sum deals its terms out to.
const sumLanes = 16

func treeSum(lanes []simd.Vec) simd.Vec { return simd.Fold(lanes, simd.Vec.Add).Reduce(simd.Vec.Add) }

func addTo(sum, term simd.Vec) { sum.Set(sum.Add(term)) }

var sum = simd.Func{
	Declaration: "sum(x []float32) float32",
	Body: func(k *simd.Kernel) {
		x, lanes := k.Slice("x"), k.Zeros(sumLanes/k.Lanes)
		k.EachInTurn(k.Len("x"), len(lanes), func(s simd.Span) { addTo(lanes[s.Slot], s.Load(x)) })
		k.Result(0, treeSum(lanes))
	},
}

var dot = simd.Func{
	Declaration: "dot(x, y []float32) float32",
	Body: func(k *simd.Kernel) {
		x, y, lanes := k.Slice("x"), k.Slice("y"), k.Zeros(sumLanes/k.Lanes)
		k.EachInTurn(k.Len("x"), len(lanes), func(s simd.Span) { addTo(lanes[s.Slot], s.Load(x).Mul(s.Load(y))) })
		k.Result(0, treeSum(lanes))
	},
}

var correlate = simd.Func{
	Declaration: "correlate(x, y []float32) (re, im float32)",
	Body: func(k *simd.Kernel) {
		x, y := k.Slice("x"), k.Slice("y")
		straight, crossed := k.Zeros(sumLanes/k.Lanes), k.Zeros(sumLanes/k.Lanes)
		k.EachInTurn(k.Len("x"), len(straight), func(s simd.Span) {
			u, v := s.Load(x), s.Load(y)
			addTo(straight[s.Slot], u.Mul(v))
			addTo(crossed[s.Slot], u.Mul(v.Swap(1)))
		})
		for i := range crossed {
			crossed[i] = crossed[i].Xor(k.Table(func(lane int) uint32 { return uint32(1-lane%2) * simd.SignBit }))
		}
		k.Result(0, treeSum(straight))
		k.Result(1, treeSum(crossed))
	},
}

var largestBits = simd.Func{
	Declaration: "largestBits(x []float32) uint32",
	Body: func(k *simd.Kernel) {
		x, largest := k.Slice("x"), k.Zeros(4)
		k.Each(k.Len("x"), len(largest), func(s simd.Span) { largest[s.Slot].Set(largest[s.Slot].MaxInt(s.Load(x).Abs())) })
		k.Result(0, simd.Fold(largest, simd.Vec.MaxInt).Reduce(simd.Vec.MaxInt))
	},
}

var pairSums = simd.Func{
	Declaration: "pairSums(dst, x []float32)",
	Body: func(k *simd.Kernel) {
		dst, x := k.Slice("dst"), k.Slice("x")
		k.Each(k.Len("dst"), 2, func(s simd.Span) {
			even, odd := s.LoadComplex(x)
			s.Store(dst, even.Add(odd))
		})
	},
}
