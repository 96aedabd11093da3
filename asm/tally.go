package main

import (
	"math"

	"github.com/rfprint/rfprint/asm/simd"
)

// A tally makes a code for each of n items, at least a vector of them, and adds 1
// to counts[code]. It counts one block while it makes the next, since the two
// jobs wait for different things.
type tally struct {
	k             *simd.Kernel
	counts, codes simd.Ptr
	// n and bins give the numbers of items and of counts anew, which spares registers.
	n, bins func() simd.Int
	// code returns the codes of the items from start+offset on. It may be asked twice for an item.
	code func(start simd.Int, offset int) simd.Vec
	// review, if set, runs after so many codes from start on are made.
	review func(start simd.Int, items int)
	// anew, if set, says when to replace the counts, which is faster than clearing them first.
	anew func() simd.Cond
}

// chunk is kernels.Chunk, the most items. The memory of the codes has room for two chunks.
const chunk = 2048

// byteCodes is how many codes a byte can hold.
const byteCodes = 256

// maskGroups is the most groups of eight counts that byMasks can keep.
const maskGroups = 16

func (t tally) makeCodes(start simd.Int, items int) []simd.Vec {
	codes := make([]simd.Vec, items/t.k.Lanes)
	for i := range codes {
		codes[i] = t.code(start, i*t.k.Lanes)
	}
	if t.review != nil {
		t.review(start, items)
	}
	return codes
}

// lastCodes returns the codes of the last so many items, with zeros for those before start.
func (t tally) lastCodes(start simd.Int, items int) []simd.Vec {
	codes := t.makeCodes(t.n().Plus(-items), items)
	before := start.Sub(t.n()).Plus(items - 1).Splat()
	for i, code := range codes {
		codes[i] = t.k.Table(func(lane int) uint32 { return uint32(i*t.k.Lanes + lane) }).GreaterInt(before).Keep(code)
	}
	return codes
}

func (t tally) storeCodes(start simd.Int, codes []simd.Vec) {
	for i, v := range codes {
		t.codes.Index(start, 4).At(i * t.k.Bytes).Store(v)
	}
}

// asBytes packs four vectors of codes on x86, in no useful order.
func asBytes(codes []simd.Vec) simd.Vec {
	pack := func(opcode string, v, w simd.Vec) simd.Vec {
		return v.Kernel().Do(simd.Op{X86: opcode + " b, a, d"}, v, w)
	}
	return pack("VPACKUSWB", pack("VPACKUSDW", codes[0], codes[1]), pack("VPACKUSDW", codes[2], codes[3]))
}

// blocks is a way to count so many codes at a time.
type blocks struct {
	size int
	lag  int // by how many codes the counting lags, so that no load waits for its store
	most int // how many codes it can take, in whole blocks

	produce func(start simd.Int, codes []simd.Vec)
	consume func(start simd.Int)
	// write, if set, puts the totals in the counts. Such a way is worth a last, padded block.
	write func(add bool)
}

// inBlocks counts what it can in blocks, and the rest one by one.
func (t tally) inBlocks(b blocks) {
	k, start, counted := t.k, t.k.NewInt(0), t.k.NewInt(0)
	limit := func() simd.Int { return t.n().Min(k.NewInt(b.most)) }
	count := func() {
		b.consume(counted)
		counted.Advance(b.size)
	}
	k.While(start.Less(limit().Plus(1-b.size)), func() {
		b.produce(start, t.makeCodes(start, b.size))
		start.Advance(b.size)
		k.If(start.AtLeast(b.lag+1), count)
	})
	if b.write != nil {
		k.If(limit().Sub(start).Min(start).AtLeast(1), func() {
			b.produce(start, t.lastCodes(start, b.size))
			start.Advance(b.size)
		})
	}
	k.While(counted.Less(start), count)
	if b.write != nil {
		if t.anew == nil {
			b.write(true)
		} else {
			k.IfElse(t.anew(), func() { b.write(false) }, func() { b.write(true) })
		}
		k.If(t.n().Less(start), func() { t.counts.StoreInt(t.counts.LoadInt(4).Add(t.n()).Sub(start), 4) }) // less the padding
	}
	k.While(start.Less(t.n()), func() {
		start.Set(t.n().Plus(-k.Lanes).Min(start))
		t.storeCodes(start, t.makeCodes(start, k.Lanes))
		start.Advance(k.Lanes)
	})
	k.While(counted.Less(t.n()), func() {
		t.increment(t.codes.Index(counted, 4))
		counted.Advance(1)
	})
}

func (t tally) increment(code simd.Ptr) { t.counts.Index(code.LoadInt(4), 4).Increment() }

// byIncrements suits any target and any number of counts.
func (t tally) byIncrements() {
	k, size := t.k, min(32, 4*t.k.Lanes)
	if t.anew != nil {
		k.If(t.anew(), func() { k.EachInOrder(t.bins(), 1, func(s simd.Span) { s.Store(t.counts, k.Zero()) }) })
	}
	t.inBlocks(blocks{size: size, lag: 64, most: chunk, produce: t.storeCodes, consume: func(start simd.Int) {
		for i := range size {
			t.increment(t.codes.Index(start, 4).At(4 * i))
		}
	}})
}

// byCopies is for AVX2, and from a vector of counts up to byteCodes. It keeps each count
// as eight bytes, which the items take in turn, so that equal codes seldom wait for each other.
func (t tally) byCopies() {
	const size, copies = 32, 8
	k, table := t.k, t.codes.At(4*chunk)
	bytes := table.At(copies * byteCodes)
	eachVector := func(do func(bin simd.Int)) {
		bin := k.NewInt(0)
		k.While(bin.Less(t.bins().Plus(-k.Lanes)), func() {
			do(bin)
			bin.Advance(k.Lanes)
		})
	}
	zero := k.Zero()
	clearAt := func(bin simd.Int) {
		table.Index(bin, copies).Store(zero)
		table.Index(bin, copies).At(k.Bytes).Store(zero)
	}
	eachVector(clearAt)
	clearAt(t.bins().Plus(-k.Lanes))
	t.inBlocks(blocks{size: size, lag: 128, most: copies * math.MaxUint8 / size * size, produce: func(start simd.Int, codes []simd.Vec) {
		bytes.Index(start, 1).Store(asBytes(codes))
	}, consume: func(start simd.Int) {
		for i := 0; i < size; i += 2 { // two codes a load, since loads are what limits it
			pair := bytes.Index(start, 1).At(i).LoadInt(2)
			k.Effect(simd.Op{X86: "INCB m"}, table.Index(pair.LowByte(), copies).At(i%copies))
			k.Effect(simd.Op{X86: "INCB m"}, table.Index(pair.ShiftRight(8), copies).At(i%copies+1))
		}
	}, write: func(add bool) {
		zero := k.Zero()
		totals := func(bin simd.Int) simd.Vec {
			sums := func(offset int) simd.Vec {
				return k.Do(simd.Op{X86: "VPSADBW B, a, d"}, zero, table.Index(bin, copies).At(offset).Load())
			}
			both, _ := simd.Deinterleave(sums(0), sums(k.Bytes))
			if add {
				return both.AddInt(t.counts.Index(bin, 4).Load())
			}
			return both
		}
		last := totals(t.bins().Plus(-k.Lanes)) // which overlaps the one before
		eachVector(func(bin simd.Int) { t.counts.Index(bin, 4).Store(totals(bin)) })
		t.counts.Index(t.bins(), 4).At(-k.Bytes).Store(last)
	}})
}

// byMasks is for AVX-512 and up to 8·groups counts, where it is three times as
// fast. With a code split as 8·group + rest, a block of 64 gives a mask for each
// group and each rest, and a count is the population of two masks' AND.
func (t tally) byMasks(groups int) {
	const size = 64
	k, sums := t.k, t.k.Zeros(groups+groups%2)
	masks := t.codes.At(4 * chunk) // of each block: the rests, and then the groups
	t.inBlocks(blocks{size: size, lag: 256, most: chunk, produce: func(start simd.Int, codes []simd.Vec) {
		bytes := asBytes(codes)
		at, group := masks.Index(start, 4), bytes.ShiftRight(3)
		at.Store(masksOf(bytes, func(code int) int { return code % 8 }))
		for first := 0; first < groups; first += 8 {
			at.At(k.Bytes + 8*first).Store(masksOf(group, func(group int) int { return group%maskGroups - first }))
		}
	}, consume: func(start simd.Int) {
		at := masks.Index(start, 4)
		rests := at.Load()
		for group, sum := range sums[:groups] {
			both := k.Do(simd.Op{AVX512: "VPANDQ B, a, d"}, rests, at.At(k.Bytes+8*group).Splat64())
			sum.Set(sum.AddInt(k.Do(simd.Op{AVX512: "VPOPCNTQ a, d"}, both)))
		}
	}, write: func(add bool) {
		for i := 0; i < len(sums); i += 2 {
			sum, _ := simd.Deinterleave(sums[i], sums[i+1])
			plus := func(old simd.Vec) simd.Vec {
				if add {
					return sum.AddInt(old)
				}
				return sum
			}
			at, bytes := t.counts.At(32*i), t.bins().Plus(-8*i).Times(4)
			k.IfElse(bytes.AtLeast(k.Bytes),
				func() { at.Store(plus(at.Load())) },
				func() { at.StoreFirst(plus(at.LoadFirst(bytes, 4)), bytes, 4) })
		}
	}})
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
