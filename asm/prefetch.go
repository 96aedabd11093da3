package main

import "github.com/rfprint/rfprint/asm/simd"

// fetch prefetches the next bytes of a stream.
func fetch(stream simd.Ptr, bytes int) {
	const line = 64
	for offset := 0; offset < bytes; offset += line {
		stream.At(offset).Prefetch()
	}
	stream.Advance(bytes)
}
