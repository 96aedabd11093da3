package main

import "github.com/rfprint/rfprint/asm/simd"

// doubtList collects, in the parameter doubts, the items that a kernel leaves to float64.
type doubtList struct {
	k     *simd.Kernel
	count simd.Int
}

func newDoubtList(k *simd.Kernel) doubtList { return doubtList{k, k.NewInt(0)} }

// add notes the true lanes, if any, of the vector that starts at item first().
func (d doubtList) add(doubtful simd.Mask, first func() simd.Int) {
	lanes := doubtful.Bits()
	d.k.If(lanes.AtLeast(1), func() {
		d.k.Slice("doubts").Index(d.count, 4).StoreInt(first().ShiftLeft(16).Or(lanes), 4)
		d.count.Advance(1)
	})
}
