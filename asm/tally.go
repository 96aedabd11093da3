package main

import "github.com/rfprint/rfprint/asm/simd"

var tally = simd.Func{
	Declaration: "tally(counts, codes []uint32)",
	Body: func(k *simd.Kernel) {
		counts, codes, left := k.Slice("counts"), k.Slice("codes"), k.Len("codes")
		if k.Target == simd.AVX512 {
			size := k.Len("counts")
			// The first that fits takes all whole blocks. The default 100 bins need 13 groups.
			for _, groups := range []int{4, 13, 16} {
				k.If(size.AtLeast(8*groups+1).Not(), func() {
					k.If(left.AtLeast(tallyBlock), func() { tallyByMasks(k, counts, size, codes, left, groups) })
				})
			}
		}
		// Neighbours often share a counter, and would wait for each other. Take
		// from distant parts in turn.
		const parts = 4
		stride := left.ShiftRight(2)
		from := make([]simd.Ptr, parts)
		for part := range from {
			from[part] = codes.Copy()
			codes.Skip(stride.Times(4))
		}
		i := k.NewInt(0)
		k.While(i.Less(stride), func() {
			for _, part := range from {
				counts.Index(part.Index(i, 4).LoadInt(4), 4).Increment()
			}
			i.Advance(1)
		})
		k.Repeat(left.And(parts-1), func() {
			counts.Index(codes.LoadInt(4), 4).Increment()
			codes.Advance(4)
		})
	},
}

// tallyBlock is the number of codes that one 64-bit mask describes.
const tallyBlock = 64

// tallyByMasks counts whole blocks of codes below 8·groups, at a speed that does
// not depend on them. With a code split as 8·group + rest, a block gives a mask
// for each group and each rest, and a count is the population of two masks' AND.
func tallyByMasks(k *simd.Kernel, counts simd.Ptr, size simd.Int, codes simd.Ptr, left simd.Int, groups int) {
	const blockBytes = 4 * tallyBlock
	// Each block's masks overwrite its codes: those of the rests, then of the groups.
	block, end := codes.Copy(), codes.Index(left.And(-tallyBlock), 4).Copy()
	k.DoWhile(block.Before(end), func() {
		pack := func(opcode string, v, w simd.Vec) simd.Vec {
			return k.Do(simd.Op{AVX512: opcode + " B, a, d"}, v, w)
		}
		half := func(at int) simd.Vec { return pack("VPACKUSDW", block.At(at).Load(), block.At(at+k.Bytes).Load()) }
		bytes := pack("VPACKUSWB", half(0), half(2*k.Bytes))
		block.Store(masksOf(bytes, func(code int) int { return code % 8 }))
		for first := 0; first < groups; first += 8 {
			block.At(k.Bytes + 8*first).Store(masksOf(bytes.ShiftRight(3), func(group int) int { return group%16 - first }))
		}
		block.Advance(blockBytes)
	})
	sums := k.Zeros(groups + groups%2)
	k.DoWhile(codes.Before(end), func() {
		rests := codes.Load()
		for group, sum := range sums[:groups] {
			both := k.Do(simd.Op{AVX512: "VPANDQ B, a, d"}, rests, codes.At(k.Bytes+8*group).Splat64())
			sum.Set(sum.AddInt(k.Do(simd.Op{AVX512: "VPOPCNTQ a, d"}, both)))
		}
		codes.Advance(blockBytes)
	})
	left.Set(left.And(tallyBlock - 1))
	for i := 0; i < len(sums); i += 2 {
		sum, _ := simd.Deinterleave(sums[i], sums[i+1])
		at, bytes := counts.At(32*i), size.Plus(-8*i).Times(4)
		k.IfElse(bytes.AtLeast(k.Bytes),
			func() { at.Store(sum.AddInt(at.Load())) },
			func() { at.StoreFirst(sum.AddInt(at.LoadFirst(bytes, 4)), bytes, 4) })
	}
}

// masksOf returns eight masks of 64 bits. Mask i marks the bytes whose low six
// bits give a key of i.
func masksOf(bytes simd.Vec, key func(int) int) simd.Vec {
	k := bytes.Kernel()
	lookUp := simd.Op{AVX512: "VPERMB A, b, d"}
	oneHot := k.Do(lookUp, k.ByteTable(func(i int) byte { return 1 << uint(key(i)) }), bytes)
	// Transpose each 8 by 8 bits, and then the 8 by 8 bytes.
	planes := k.Do(simd.Op{AVX512: "VGF2P8AFFINEQB $0, a, b, d"}, oneHot, k.ByteTable(func(i int) byte { return 1 << (i % 8) }))
	return k.Do(lookUp, planes, k.ByteTable(func(i int) byte { return byte(i%8*8 + i/8) }))
}
