package main

import (
	"math"

	"github.com/rfprint/rfprint/asm/simd"
)

// polarAhead is how many bytes ahead the next samples are fetched.
const polarAhead = 8192

var polar = simd.Func{
	Declaration: "polar(magnitudes, angles []float32, x []complex64)",
	Body: func(k *simd.Kernel) {
		magnitudes, angles, x := k.Slice("magnitudes"), k.Slice("angles"), k.Slice("x")
		k.Each(k.Len("x"), k.Registers/8, func(s simd.Span) {
			s.Prefetch(x.At(polarAhead), 8)
			re, im := s.LoadComplex(x)
			s.Store(magnitudes, re.Mul(re).Add(im.Mul(im)).Sqrt())
			s.Store(angles, angle(k, re, im, 0))
		})
	},
}

var wrapSteps = simd.Func{
	Declaration: "wrapSteps(steps []float32, doubts []uint32, angles []float32) int",
	Body: func(k *simd.Kernel) {
		steps, angles := k.Slice("steps"), k.Slice("angles")
		eachWithDoubts(k, k.Len("steps"), func(s simd.Span) simd.Mask {
			step := s.Load(angles.At(4)).Sub(s.Load(angles))
			turns := step.Mul(k.Float(1 / (2 * math.Pi))).RoundToInt().ToFloat()
			step = turns.MulSubFrom(k.Float(2*math.Pi), step)
			s.Store(steps, step)
			return step.Abs().GreaterInt(k.Float(math.Pi - 1e-5)) // as an integer, NaN is greater
		})
	},
}
