// Package scratch sizes buffers that are reused from call to call.
package scratch

import "slices"

// Sized gives *buffer the length n and returns it. Its contents are unspecified.
func Sized[T any](buffer *[]T, n int) []T {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}
