package dsp

import (
	"iter"
	"slices"
)

// AddCounts pools a histogram into another. One that is missing adds nothing.
func AddCounts(sum, counts []float64) {
	if !IsMeasured(counts) {
		return
	}
	if !IsMeasured(sum) {
		clear(sum)
	}
	for j, count := range counts {
		sum[j] += count
	}
}

// SumCounts pools some items' histograms in new memory.
func SumCounts[T any](items []T, bins int, counts func(T) []float64) []float64 {
	sum := make([]float64, bins)
	for _, item := range items {
		AddCounts(sum, counts(item))
	}
	return sum
}

// Pools yields each run of size consecutive items, with the sum of their
// histograms. The last run may be short.
func Pools[T any](items []T, size int, counts func(T) []float64) iter.Seq2[[]T, []float64] {
	return func(yield func([]T, []float64) bool) {
		for run := range slices.Chunk(items, size) {
			if !yield(run, SumCounts(run, len(counts(run[0])), counts)) {
				return
			}
		}
	}
}
