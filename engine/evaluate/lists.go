package evaluate

import (
	"cmp"
	"slices"

	"github.com/rfprint/rfprint/internal/lists"
)

func where[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// descending lists the places of some values, the greatest first.
func descending(values []float64) []int {
	order := lists.Sequence(len(values))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return order
}
