package kernels

import "math"

// Histogram counts x into len(counts) equal bins between its least and greatest
// value. Bins are closed on the right, and the least value joins the first.
// Distances from the least value are rounded to float32, and nothing else is:
// integers that span up to 24 bits, at any power-of-two scale, never change bin.
// It reports false, and leaves counts zero, if x is empty, constant or not
// finite. It is exact.
func (t Tier) Histogram(counts []uint32, x []float32) bool {
	clear(counts)
	if len(x) == 0 || !t.Finite(x) {
		return false
	}
	low, high := x[0], x[0]
	for _, v := range x {
		low, high = min(low, v), max(high, v)
	}
	if low == high {
		return false
	}
	bins, span := float64(len(counts)), float64(high-low)
	for _, v := range x {
		counts[max(0, min(len(counts), int(math.Ceil(float64(v-low)*bins/span)))-1)]++
	}
	return true
}
