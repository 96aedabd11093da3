package main

import (
	"math/bits"

	"github.com/rfprint/rfprint/asm/simd"
)

var groupPowers = simd.Func{
	Declaration: "groupPowers(dst []float32, x []complex64, dcRe, dcIm float32)",
	Body: func(k *simd.Kernel) {
		const halfBytes = 64 // of a group
		dst, x := k.Slice("dst"), k.Slice("x")
		dc, _ := simd.Interleave(k.Splat("dcRe"), k.Splat("dcIm"))
		squares := func(offset int) simd.Vec {
			centred := x.At(offset).Load().Sub(dc)
			return centred.Mul(centred)
		}
		// sums adds up some bytes of both halves of a group, for a group in each lane.
		var sums func(offset, bytes int) simd.Vec
		sums = func(offset, bytes int) simd.Vec {
			if bytes > k.Bytes {
				return sums(offset, bytes/2).Add(sums(offset+bytes/2, bytes/2))
			}
			return k.ReduceEach(func(group int) simd.Vec {
				return squares(2*group*halfBytes + offset).Add(squares((2*group+1)*halfBytes + offset))
			}, simd.Vec.Add)
		}
		k.Repeat(wholeVectors(k, "dst"), func() {
			dst.Store(sums(0, halfBytes))
			dst.Advance(k.Bytes)
			x.Advance(2 * halfBytes * k.Lanes)
		})
	},
}

var groupEnergies = simd.Func{
	Declaration: "groupEnergies(peaks, totals []float32, blocks []Moments, offset, i, q float32)",
	Body: func(k *simd.Kernel) {
		peaks, totals, blocks := k.Slice("peaks"), k.Slice("totals"), k.Slice("blocks")
		offset, i, q := k.Splat("offset"), k.Splat("i"), k.Splat("q")
		k.HoldConstants(2)
		// energies takes the four fields of Lanes blocks apart.
		energies := func(part int) simd.Vec {
			load := func(n int) simd.Vec { return blocks.At((4*part + n) * k.Bytes).Load() }
			lowEven, lowOdd := simd.Deinterleave(load(0), load(1))
			highEven, highOdd := simd.Deinterleave(load(2), load(3))
			re, energy := simd.Deinterleave(lowEven, highEven)
			im, _ := simd.Deinterleave(lowOdd, highOdd)
			return energy.Add(offset).Add(i.Mul(re).Add(q.Mul(im)))
		}
		pairs := func(part int) (peak, total simd.Vec) {
			even, odd := simd.Deinterleave(energies(part), energies(part+1))
			return even.MaxInt(odd), even.Add(odd)
		}
		k.Repeat(wholeVectors(k, "peaks"), func() {
			lowPeak, lowTotal := pairs(0)
			highPeak, highTotal := pairs(2)
			peaks.Store(neighbours(lowPeak, highPeak, simd.Vec.MaxInt).MaxInt(k.Zero()))
			totals.Store(neighbours(lowTotal, highTotal, simd.Vec.Add))
			peaks.Advance(k.Bytes)
			totals.Advance(k.Bytes)
			blocks.Advance(16 * k.Bytes)
		})
	},
}

// neighbours combines each even lane of low and high with the next.
func neighbours(low, high simd.Vec, combine func(simd.Vec, simd.Vec) simd.Vec) simd.Vec {
	return combine(simd.Deinterleave(low, high))
}

func wholeVectors(k *simd.Kernel, slice string) simd.Int {
	return k.Len(slice).ShiftRight(bits.TrailingZeros(uint(k.Lanes)))
}
