package main

import "github.com/rfprint/rfprint/asm/simd"

const blockLength = 64

var blockMoments = simd.Func{
	Declaration: "blockMoments(dst []Moments, x []complex64)",
	Body: func(k *simd.Kernel) {
		dst, x := k.Slice("dst"), k.Slice("x")
		vectors := blockLength / k.Lanes
		k.Repeat(k.Len("dst"), func() {
			peak := k.Zero()
			// walk adds up every stride-th vector in the order of treeSum. The early half
			// of the block gives the low lanes of energy, and the late half the high.
			var walk func(first, stride int) (sum, energy simd.Vec)
			walk = func(first, stride int) (sum, energy simd.Vec) {
				if stride == vectors {
					early, late := x.At(first*k.Bytes).Load(), x.At((first+vectors)*k.Bytes).Load()
					energy = squaredMagnitudes(early, late)
					peak = peak.Max(energy)
					return early.Add(late), energy
				}
				sum, energy = walk(first, 2*stride)
				otherSum, otherEnergy := walk(first+stride, 2*stride)
				return sum.Add(otherSum), energy.Add(otherEnergy)
			}
			sum, energy := walk(0, 1)
			for distance := k.Lanes / 4; distance >= 1; distance /= 2 {
				energy = energy.Add(energy.Swap(distance))
			}
			dst.StoreLow(sum.ReduceTo(2, simd.Vec.Add), 8)
			dst.At(8).StoreLow(energy.Add(energy.Swap(k.Lanes/2)), 4)
			dst.At(12).StoreLow(peak.Reduce(simd.Vec.Max), 4)
			dst.Advance(16)
			x.Advance(8 * blockLength)
		})
	},
}
