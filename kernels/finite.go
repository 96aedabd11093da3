package kernels

import "math"

const infinityBits = 0x7f800000

// Finite reports whether x is free of NaN and infinities.
func (t Tier) Finite(x []float32) bool {
	for i := 0; i < len(x); i += maxRun {
		if t.largestBits(run(x, i, maxRun)) >= infinityBits {
			return false
		}
	}
	return true
}

// largestBitsGo returns the bits of the largest magnitude in x, where NaN counts
// as larger than infinity.
func largestBitsGo(x []float32) uint32 {
	var largest uint32
	for _, v := range x {
		largest = max(largest, math.Float32bits(v)&^signBit)
	}
	return largest
}
