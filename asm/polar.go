package main

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/asm/simd"
)

// polarAhead is kernels.polarAhead: how many bytes ahead the next samples are fetched.
const polarAhead = 8192

var polar = simd.Func{
	Declaration: "polar(magnitudes, angles []float32, x []complex64)",
	Body: func(k *simd.Kernel) {
		magnitudes, angles, x := k.Slice("magnitudes"), k.Slice("angles"), k.Slice("x")
		k.HoldConstants(k.Lanes / 16 * 16)
		k.Each(k.Len("x"), 2, func(s simd.Span) {
			s.Prefetch(x.At(polarAhead), 8)
			re, im := s.LoadComplex(x)
			s.Store(angles, quickAngle(k, re, im))
			s.Store(magnitudes, re.MulAdd(re, im.Mul(im)).Sqrt()) // last, or it would hold up the division
		})
	},
}

func quickAngle(k *simd.Kernel, re, im simd.Vec) simd.Vec {
	across, up := re.Abs(), im.Abs()
	q := up.Sub(across).Div(up.Add(across))
	s := q.Mul(q)
	ratio := k.Float(arctangent[len(arctangent)-1])
	for _, c := range slices.Backward(append([]float32{1}, arctangent[:len(arctangent)-1]...)) {
		ratio = ratio.MulAdd(s, k.Float(c))
	}
	fromAxis := q.MulAdd(ratio, k.Float(-math.Pi/4))
	sign := k.Bits(simd.SignBit)
	return fromAxis.XorMasked(re, sign).Add(k.Float(math.Pi/2+4)).Sub(k.Float(4)).XorMasked(im, sign)
}

var wrapSteps = simd.Func{
	Declaration: "wrapSteps(steps []float32, doubts []uint32, angles []float32) int",
	Body: func(k *simd.Kernel) {
		steps, angles, doubts := k.Slice("steps"), k.Slice("angles"), newDoubtList(k)
		k.HoldConstants(4)
		k.EachInOrder(k.Len("steps"), 4, func(s simd.Span) {
			step := s.Load(angles.At(4)).Sub(s.Load(angles))
			turns := step.Mul(k.Float(1 / (2 * math.Pi))).RoundToInt().ToFloat()
			step = turns.MulSubFrom(k.Float(2*math.Pi), step)
			s.Store(steps, step)
			doubts.add(s.Within(step.Abs().GreaterInt(k.Float(math.Pi-1e-5))), s.First) // as an integer, NaN is greater
		})
		k.IntResult(0, doubts.count)
	},
}
