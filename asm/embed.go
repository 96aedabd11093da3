package main

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/asm/simd"
)

// embedRows writes one vector for each input row, and its squared norm. Row i of
// the input starts i·n items in.
func embedRows(k *simd.Kernel, input simd.Ptr, itemBytes int, startRow func(row simd.Int) func(simd.Span) simd.Vec) {
	dst, n, row := k.Slice("dst"), k.Int("n"), k.NewInt(0)
	k.While(row.Less(k.Len("squares")), func() {
		value, sum := startRow(row), k.Zero()
		k.Each(n, 1, func(s simd.Span) {
			v := value(s)
			s.At(dst, 4).Store(v)
			sum.Set(v.MulAdd(v, sum))
		})
		k.Slice("squares").Index(row, 4).StoreLow(sum.Reduce(simd.Vec.Add), 4)
		row.Advance(1)
		dst.Skip(k.Int("stride").Times(4))
		input.Skip(n.Times(itemBytes))
	})
}

var offsets = simd.Func{
	Declaration: "offsets(dst []float32, stride int, squares []float32, x []float64, n int, centre, scale []float64)",
	Body: func(k *simd.Kernel) {
		x, centre, scale := k.Slice("x"), k.Slice("centre"), k.Slice("scale")
		ahead := x.Index(k.Len("x").Times(2), 8).Copy()
		embedRows(k, x, 8, func(simd.Int) func(simd.Span) simd.Vec {
			return func(s simd.Span) simd.Vec {
				fetch(ahead, k.Bytes/2)
				half := func(part int) simd.Vec {
					padded := func(p simd.Ptr) simd.Vec { return s.At(p, 8).At(part * k.Bytes).Load() }
					return s.LoadItems(x, 8, part).Sub64(padded(centre)).Mul64(padded(scale)).Narrow64()
				}
				return simd.JoinLow(half(0), half(1))
			}
		})
	},
}

var narrowOffsets = simd.Func{
	Declaration: "narrowOffsets(dst []float32, stride int, squares, x []float32, n int, centre, scale, shift []float32)",
	Body: func(k *simd.Kernel) {
		x, centre, scale, shift := k.Slice("x"), k.Slice("centre"), k.Slice("scale"), k.Slice("shift")
		ahead := x.Index(k.Len("x").Times(2), 4).Copy()
		embedRows(k, x, 4, func(simd.Int) func(simd.Span) simd.Vec {
			return func(s simd.Span) simd.Vec {
				fetch(ahead, k.Bytes/4)
				return s.Load(x).Sub(s.At(centre, 4).Load()).TimesPlus(s.At(scale, 4).Load(), s.At(shift, 4).Load())
			}
		})
	},
}

// mostCount is the count from which float32 no longer holds every integer.
const mostCount = 1 << 24

var countTotals = simd.Func{
	Declaration: "countTotals(totals, occupied []float32, counts []uint32, n int)",
	Body: func(k *simd.Kernel) {
		totals, occupied, counts, n := k.Slice("totals"), k.Slice("occupied"), k.Slice("counts"), k.Int("n")
		k.Repeat(k.Len("totals"), func() {
			total, bins := k.Zero(), k.Zero()
			k.Each(n, 1, func(s simd.Span) {
				s.At(counts, 4).At(histogramsAhead).Prefetch()
				count := s.Load(counts)
				addTo(total, count.MinUint(k.Bits(mostCount)).ToFloat())
				bins.Set(bins.AddInt(count.MinUint(k.Bits(1))))
			})
			totals.StoreLow(total.Reduce(simd.Vec.Add), 4)
			occupied.StoreLow(bins.Reduce(simd.Vec.AddInt).ToFloat(), 4)
			totals.Advance(4)
			occupied.Advance(4)
			counts.Skip(n.Times(4))
		})
	},
}

var logRatios = simd.Func{
	Declaration: "logRatios(dst []float32, stride int, squares []float32, counts []uint32, n int, fills, gains, overCentre, scale []float32)",
	Body: func(k *simd.Kernel) {
		counts, overCentre, scale := k.Slice("counts"), k.Slice("overCentre"), k.Slice("scale")
		ln := naturalLog(k)
		embedRows(k, counts, 4, func(row simd.Int) func(simd.Span) simd.Vec {
			fill, gain := k.Slice("fills").Index(row, 4).Splat(), k.Slice("gains").Index(row, 4).Splat()
			return func(s simd.Span) simd.Vec {
				ratio := s.Load(counts).ToFloat().Max(fill).Mul(gain).Mul(s.At(overCentre, 4).Load())
				return ln(ratio).Mul(s.At(scale, 4).Load())
			}
		})
	},
}

var emptyBins = simd.Func{
	Declaration: "emptyBins(dst []float32, stride int, squares []float32, counts []uint32, n int, scale []float32)",
	Body: func(k *simd.Kernel) {
		counts, scale := k.Slice("counts"), k.Slice("scale")
		embedRows(k, counts, 4, func(simd.Int) func(simd.Span) simd.Vec {
			return func(s simd.Span) simd.Vec {
				return k.Bits(1).GreaterInt(s.Load(counts)).Keep(s.At(scale, 4).Load())
			}
		})
	},
}

// fineLog is the minimax series of ln(1 + f)/f from √½ to √2, within 4e-8.
var fineLog = []float32{0.999999814, -0.500006674, 0.33336182, -0.249593435, 0.198730459, -0.17333468, 0.164199952, -0.101022348}

// held keeps constants in registers where there are enough, since their loads
// would otherwise set the pace.
func held(k *simd.Kernel, values ...float32) []simd.Vec {
	all := make([]simd.Vec, len(values))
	for i, v := range values {
		if all[i] = k.Float(v); k.Registers > 16 {
			all[i] = all[i].Copy()
		}
	}
	return all
}

// naturalLog returns the logarithm of positive, normal numbers.
func naturalLog(k *simd.Kernel) func(x simd.Vec) simd.Vec {
	terms, c := held(k, fineLog...), held(k, math.Sqrt2/2, 1, math.Ln2)
	rootHalf, one, ln2 := c[0], c[1], c[2]
	return func(x simd.Vec) simd.Vec {
		exponent := x.SubInt(rootHalf).ShiftRightSigned(23)
		f := x.SubInt(exponent.ShiftLeft(23)).Sub(one)
		return seriesAt(f, terms).MulAdd(f, exponent.ToFloat().Mul(ln2))
	}
}

// seriesAt returns Σ terms[i]·xⁱ.
func seriesAt(x simd.Vec, terms []simd.Vec) simd.Vec {
	sum := terms[len(terms)-1]
	for _, term := range slices.Backward(terms[:len(terms)-1]) {
		sum = sum.TimesPlus(x, term)
	}
	return sum
}

var roundToPairs = simd.Func{
	Declaration: "roundToPairs(dst []int32, dstStride, depth int, x []float32, stride int, gains []float32)",
	Body: func(k *simd.Kernel) {
		dst, x, gains, depth := k.Slice("dst"), k.Slice("x"), k.Slice("gains"), k.Int("depth")
		// Adding this leaves a rounded integer in the low bits.
		const rounder = 3 << 22
		k.Repeat(k.Len("gains"), func() {
			gain, upper, i := gains.Splat(), x.Index(depth, 4).Copy(), k.NewInt(0)
			k.DoWhile(i.Less(depth), func() {
				low, high := x.Index(i, 4).Load().MulAdd(gain, k.Float(rounder)), upper.Index(i, 4).Load().MulAdd(gain, k.Float(rounder))
				dst.Index(i, 4).Store(high.ShiftLeft(16).XorMasked(low, k.Bits(0xffff)))
				i.Advance(k.Lanes)
			})
			dst.Index(depth, 4).StoreLow(gain, 4)
			gains.Advance(4)
			dst.Skip(k.Int("dstStride").Times(4))
			x.Skip(k.Int("stride").Times(4))
		})
	},
}
