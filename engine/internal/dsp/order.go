package dsp

import (
	"cmp"
	"math"
	"slices"

	"github.com/rfprint/rfprint/kernels"
)

// Resize sets the length of a reused buffer, and returns it. Its contents are
// unspecified.
func Resize[T any](buffer *[]T, n int) []T {
	if cap(*buffer) < n {
		*buffer = slices.Grow((*buffer)[:0], n)
	}
	*buffer = (*buffer)[:n]
	return *buffer
}

// IsMeasured reports whether a row has any value that is not missing.
func IsMeasured(row []float64) bool {
	return slices.ContainsFunc(row, func(v float64) bool { return !math.IsNaN(v) })
}

// Quantile returns the value of x that a share q of the others lie below, or
// zero if x is empty. It reorders x, which must hold no NaN.
func Quantile[T cmp.Ordered](x []T, q float64) T {
	if len(x) == 0 {
		var none T
		return none
	}
	return nth(x, int(math.Round(q*float64(len(x)-1))))
}

// Median returns the middle of x, or NaN if x is empty. It reorders x.
func Median[T float32 | float64](x []T) T {
	if len(x) == 0 {
		return T(math.NaN())
	}
	upper := nth(x, len(x)/2)
	if len(x)%2 == 1 {
		return upper
	}
	return slices.Max(x[:len(x)/2])/2 + upper/2
}

// nth is Hoare's selection: it leaves the k-th least at x[k], with the lesser before it.
func nth[T cmp.Ordered](x []T, k int) T {
	for low, high := 0, len(x)-1; low < high; {
		pivot, i, j := x[k], low, high
		if middle := x[(low+high)/2]; (x[low] < middle) == (middle < x[high]) {
			pivot = middle
		}
		for i <= j {
			for x[i] < pivot {
				i++
			}
			for pivot < x[j] {
				j--
			}
			if i <= j {
				x[i], x[j] = x[j], x[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			low = i
		}
		if k < i {
			high = j
		}
	}
	return x[k]
}

// Sorter sorts a few values at a time without branching. Its zero value is ready.
type Sorter struct {
	ranks  [kernels.MaxRanks]uint32
	sorted [kernels.MaxRanks]float32
}

// Sorted returns at most kernels.MaxRanks values in order. They are good until the next call.
func (s *Sorter) Sorted(t kernels.Tier, x []float32) []float32 {
	t.Ranks(s.ranks[:], x)
	sorted := s.sorted[:len(x)]
	for i := range sorted {
		sorted[i] = -math.MaxFloat32
	}
	for i, v := range x {
		sorted[s.ranks[i]] = v
	}
	// Equal values share a rank, and leave the places after it empty.
	for i := 1; i < len(sorted); i++ {
		if sorted[i] < sorted[i-1] {
			sorted[i] = sorted[i-1]
		}
	}
	return sorted
}

// Spread returns at most n items of x, evenly spaced and in order.
func Spread[T any](x []T, n int) []T {
	if len(x) <= n {
		return x
	}
	picked := make([]T, n)
	for i := range picked {
		picked[i] = x[(2*i+1)*len(x)/(2*n)]
	}
	return picked
}

// FloorPow2 returns the largest power of two that is at most x, and at least 1.
func FloorPow2(x float64) int {
	_, exponent := math.Frexp(min(max(x, 1), 1<<30))
	return 1 << (exponent - 1)
}
