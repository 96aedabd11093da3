package kernels

import "unsafe"

// maxRun is the most items that one call into assembly handles. Assembly cannot
// be preempted, so a longer call would stall the garbage collector.
const maxRun = 1 << 15

// Floats returns the memory of x as interleaved I and Q.
func Floats(x []complex64) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(x))), 2*len(x))
}

// first returns x[:n]. Unlike slicing, it panics if n exceeds the length.
func first[T any](x []T, n int) []T { return x[:len(x):len(x)][:n] }

// run returns the items of x from start on, at most n of them.
func run[T any](x []T, start, n int) []T { return x[start:min(len(x), start+n)] }
