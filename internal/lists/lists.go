package lists

import (
	"slices"
	"unsafe"
)

// Map returns the value of each item.
func Map[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

// Sequence returns the numbers from 0 to n-1.
func Sequence(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// Place returns where a name stands among sorted ones.
func Place(names []string, name string) int {
	i, _ := slices.BinarySearch(names, name)
	return i
}

// Bytes returns the memory of x, which is little-endian on every system that rfprint builds for.
func Bytes[T any](x []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), len(x)*int(unsafe.Sizeof(x[0])))
}

// Numbering gives keys numbers from 0, in order of first use.
type Numbering[K comparable] map[K]int

// Of returns a key's number.
func (n Numbering[K]) Of(key K) int {
	if _, seen := n[key]; !seen {
		n[key] = len(n)
	}
	return n[key]
}
