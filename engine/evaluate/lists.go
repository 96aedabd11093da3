package evaluate

import (
	"cmp"
	"slices"
)

func each[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

func where[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// numbering gives keys numbers from 0, in order of first use.
type numbering[K comparable] map[K]int

func (n numbering[K]) of(key K) int {
	if _, seen := n[key]; !seen {
		n[key] = len(n)
	}
	return n[key]
}

func sequence(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// numberOf returns the place of a name among sorted ones.
func numberOf(names []string, name string) int {
	i, _ := slices.BinarySearch(names, name)
	return i
}

// descending lists the places of some values, the greatest first.
func descending(values []float64) []int {
	order := sequence(len(values))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return order
}
