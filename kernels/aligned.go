package kernels

import "unsafe"

const cacheLineBytes = 64

// Aligned returns n zeros that start on a cache line, so that no vector of them
// straddles two.
func Aligned[T Number](n int) []T {
	size := unsafe.Sizeof(T(0))
	x := make([]T, n+int(cacheLineBytes/size))
	return x[-uintptr(unsafe.Pointer(&x[0]))%cacheLineBytes/size:][:n]
}

// regrow gives *buffer the length n and returns it. Its contents are unspecified.
func regrow[T Number](buffer *[]T, n int) []T {
	if cap(*buffer) < n {
		*buffer = Aligned[T](n)
	}
	*buffer = (*buffer)[:n]
	return *buffer
}
