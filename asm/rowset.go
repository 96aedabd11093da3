package main

import "github.com/rfprint/rfprint/asm/simd"

// rowSet addresses one column of several rows of a matrix.
type rowSet struct {
	bases  []simd.Ptr
	stride simd.Int
	share  int // rows that one base serves: x86 is short of registers, but scales an index for free
}

func newRowSet(k *simd.Kernel, first simd.Ptr, strideBytes simd.Int, rows int) rowSet {
	r := rowSet{bases: []simd.Ptr{first.Copy()}, stride: strideBytes, share: 1}
	if k.Target.IsX86() {
		r.share = 3
	}
	for len(r.bases)*r.share < rows {
		next := r.bases[len(r.bases)-1].Copy()
		for range r.share {
			next.Skip(strideBytes)
		}
		r.bases = append(r.bases, next)
	}
	return r
}

func (r rowSet) row(i int) simd.Ptr {
	if i%r.share == 0 {
		return r.bases[i/r.share]
	}
	return r.bases[i/r.share].Index(r.stride, i%r.share)
}

func (r rowSet) advance(bytes int) {
	for _, base := range r.bases {
		base.Advance(bytes)
	}
}
