package main

import (
	"math"

	"github.com/rfprint/rfprint/asm/simd"
)

// coarseLog2 returns the binary logarithm of positive, normal numbers, plus
// kernels.coarseLogExcess, within 1.4e-5.
func coarseLog2(k *simd.Kernel) func(x simd.Vec) simd.Vec {
	minimax := held(k, 5.09171104, -3.55079317, 1.63114882, -0.41656369, 0.0448736064)
	return func(x simd.Vec) simd.Vec {
		exponent, mantissa := x.SplitFloat()
		return seriesAt(mantissa, minimax).TimesPlus(mantissa, exponent)
	}
}

// histogramsAhead is how far, in bytes, histograms are prefetched.
const histogramsAhead = 12288

var leastOfFew = simd.Func{
	Declaration: "leastOfFew(winners []int, doubts, counts []uint32, n int, weights, biases []float32, fill, slack float32) (leastCount int32, leastTotal, mostTotal float32, doubtful int)",
	Body: func(k *simd.Kernel) {
		k.IfElse(k.Len("biases").Is(3), func() { leastOfRows(k, 4) }, func() { leastOfRows(k, 8) })
	},
}

// leastOfRows keeps one sum for each row but the first, whose score is 0, and one
// for the total. It turns the sums of Lanes queries into vectors across them.
func leastOfRows(k *simd.Kernel, rows int) {
	counts, done, log2 := k.Slice("counts"), k.NewInt(0), coarseLog2(k)
	leastCount, leastTotal, mostTotal := k.Bits(1).Copy(), k.Float(math.MaxFloat32).Copy(), k.Zero()
	doubts := newDoubtList(k)
	k.While(done.Less(k.Len("winners")), func() {
		parked := k.Local(k.Lanes * rows * k.Bytes)
		k.Repeat(k.NewInt(k.Lanes), func() {
			sums, weights, fill := k.Zeros(rows), k.Slice("weights"), k.Splat("fill")
			k.Each(k.Int("n"), 1, func(s simd.Span) {
				s.At(counts, 4).At(histogramsAhead).Prefetch()
				count := s.Load(counts)
				if s.Partial() {
					leastCount.Set(leastCount.MinInt(s.Live().Select(count, leastCount)))
				} else {
					leastCount.Set(leastCount.MinInt(count))
				}
				count = count.ToFloat()
				addTo(sums[0], count)
				logarithm := log2(count.Max(fill))
				for i, sum := range sums[1:] {
					sum.Set(logarithm.MulAdd(weights.At(i*k.Bytes).Load(), sum))
				}
				weights.Advance((rows - 1) * k.Bytes)
			})
			for i, sum := range sums {
				parked.At(i * k.Bytes).Store(sum)
			}
			parked.Advance(rows * k.Bytes)
			counts.Skip(k.Int("n").Times(4))
		})
		parked.Advance(-k.Lanes * rows * k.Bytes)
		across := func(row int) simd.Vec {
			return k.ReduceEach(func(query int) simd.Vec { return parked.At((query*rows + row) * k.Bytes).Load() }, simd.Vec.Add)
		}
		totals := across(0)
		leastTotal.Set(leastTotal.Min(totals))
		mostTotal.Set(mostTotal.Max(totals))
		winner, least, second := k.Zero(), k.Zero(), k.Float(math.MaxFloat32)
		for row := 1; row < rows; row++ {
			score := across(row).Add(k.Slice("biases").At(4 * (row - 1)).Splat())
			winner = score.Less(least).Select(k.Bits(uint32(row)), winner)
			least, second = least.Min(score), least.Max(score).Min(second)
		}
		low, high := simd.Interleave(winner, k.Zero())
		k.Slice("winners").Index(done, 8).Store(low)
		k.Slice("winners").Index(done, 8).At(k.Bytes).Store(high)
		doubts.add(second.AtMost(least.Add(k.Splat("slack"))), func() simd.Int { return done })
		done.Advance(k.Lanes)
	})
	k.Result(0, leastCount.Reduce(simd.Vec.MinInt))
	k.Result(1, leastTotal.Reduce(simd.Vec.Min))
	k.Result(2, mostTotal.Reduce(simd.Vec.Max))
	k.IntResult(3, doubts.count)
}
