package simd

// Span is one vector's worth of the items that Each walks over. The last span
// may be partial: its loads give zeros past the end, and touch no memory there.
type Span struct {
	Slot int // which of the unrolled copies this is

	index Int
	left  Int // of a partial span: the items from index on
}

// Each calls body for n items, Lanes at a time. Its main loop weaves unroll spans.
func (k *Kernel) Each(n Int, unroll int, body func(Span)) { k.each(n, unroll, k.Weave, body) }

// EachInOrder is Each for a body that branches, and so cannot be woven.
func (k *Kernel) EachInOrder(n Int, unroll int, body func(Span)) { k.each(n, unroll, inOrder, body) }

// EachWhole is EachInOrder for a multiple of Lanes.
func (k *Kernel) EachWhole(n Int, unroll int, body func(Span)) {
	index := k.NewInt(0)
	k.wholeSpans(index, n, unroll, inOrder, body)
	k.wholeSpans(index, n, 1, inOrder, body)
}

func (k *Kernel) each(n Int, unroll int, arrange func(int, func(int)), body func(Span)) {
	index := k.NewInt(0)
	k.wholeSpans(index, n, unroll, arrange, body)
	if unroll > 1 {
		k.wholeSpans(index, n, 1, inOrder, body)
	}
	k.If(index.Less(n), func() { body(Span{index: index, left: n.Sub(index)}) })
}

// EachInTurn is Each where the i-th span always has the Slot i%slots, which
// fixes the order of a sum whatever the width of a vector.
func (k *Kernel) EachInTurn(n Int, slots int, body func(Span)) {
	index := k.NewInt(0)
	k.wholeSpans(index, n, slots, inOrder, body)
	left := n.Sub(index)
	for slot := range slots {
		k.If(left.AtLeast(slot*k.Lanes+1), func() { body(Span{Slot: slot, index: index, left: left}) })
	}
}

func (k *Kernel) wholeSpans(index, n Int, unroll int, arrange func(int, func(int)), body func(Span)) {
	k.While(index.Less(n.Plus(1-unroll*k.Lanes)), func() {
		arrange(unroll, func(slot int) { body(Span{Slot: slot, index: index}) })
		index.Advance(unroll * k.Lanes)
	})
}

func inOrder(n int, do func(i int)) {
	for i := range n {
		do(i)
	}
}

// Partial reports whether the span may run past the end.
func (s Span) Partial() bool { return s.left.reg != nil }

// First returns the index of the span's first item.
func (s Span) First() Int { return s.index.Plus(s.Slot * s.index.k.Lanes) }

// At returns the address of the span's first item in an array at p.
func (s Span) At(p Ptr, itemBytes int) Ptr {
	return p.Index(s.index, itemBytes).At(s.Slot * s.index.k.Lanes * itemBytes)
}

// Live returns the lanes that hold items of a partial span.
func (s Span) Live() Mask { return s.left.Plus(-s.Slot * s.index.k.Lanes).FirstLanes() }

// Keep returns v with zeros past the end.
func (s Span) Keep(v Vec) Vec {
	if !s.Partial() {
		return v
	}
	return s.Live().Keep(v)
}

// Within returns m, and false past the end.
func (s Span) Within(m Mask) Mask {
	if !s.Partial() {
		return m
	}
	return m.And(s.Live())
}

// Prefetch asks for the span's items of an array at p.
func (s Span) Prefetch(p Ptr, itemBytes int) {
	const line = 64
	size := s.index.k.Lanes * itemBytes
	for offset := 0; offset < size && s.Slot*size%line == 0; offset += line {
		s.At(p, itemBytes).At(offset).Prefetch()
	}
}

func (s Span) bytesLeft(itemBytes, part int) Int {
	k := s.index.k
	return s.left.Times(itemBytes).Plus(-s.Slot*k.Lanes*itemBytes - part*k.Bytes)
}

// LoadItems returns the bytes of the span's items. Narrow items fill the low
// lanes, and items of 8 bytes come in the parts 0 and 1.
func (s Span) LoadItems(p Ptr, itemBytes, part int) Vec {
	k := s.index.k
	p = s.At(p, itemBytes).At(part * k.Bytes)
	if s.Partial() {
		return p.LoadFirst(s.bytesLeft(itemBytes, part), min(itemBytes, 4))
	}
	return p.LoadLow(min(k.Bytes, itemBytes*k.Lanes))
}

// StoreItems is the reverse of LoadItems.
func (s Span) StoreItems(p Ptr, itemBytes, part int, v Vec) {
	k := s.index.k
	p = s.At(p, itemBytes).At(part * k.Bytes)
	if s.Partial() {
		p.StoreFirst(v, s.bytesLeft(itemBytes, part), min(itemBytes, 4))
		return
	}
	p.StoreLow(v, min(k.Bytes, itemBytes*k.Lanes))
}

// Load returns the span's items of an array of 32-bit values.
func (s Span) Load(p Ptr) Vec { return s.LoadItems(p, 4, 0) }

// Store writes the span's items of an array of 32-bit values.
func (s Span) Store(p Ptr, v Vec) { s.StoreItems(p, 4, 0, v) }

// LoadComplex returns the span's items of an array of complex64.
func (s Span) LoadComplex(p Ptr) (re, im Vec) {
	return Deinterleave(s.LoadItems(p, 8, 0), s.LoadItems(p, 8, 1))
}

// StoreComplex writes the span's items of an array of complex64.
func (s Span) StoreComplex(p Ptr, re, im Vec) {
	low, high := Interleave(re, im)
	s.StoreItems(p, 8, 0, low)
	s.StoreItems(p, 8, 1, high)
}

// LoadFirst is Load of only so many bytes, a multiple of unit, with zeros after
// them. The count may be negative, or more than a vector.
func (p Ptr) LoadFirst(bytes Int, unit int) Vec {
	k := bytes.k
	if k.Target == AVX512 {
		return k.Do(Op{AVX512: "VMOVDQU8_Z m, a, d"}, bytes.firstBits(), p)
	}
	p = p.Copy()
	k.If(bytes.AtLeast(k.Bytes).Not(), func() {
		staging := k.staging()
		staging.Store(k.Zero())
		copyBytes(staging, p, bytes, unit)
		p.Set(staging)
	})
	return p.Load()
}

// StoreFirst is the reverse of LoadFirst.
func (p Ptr) StoreFirst(v Vec, bytes Int, unit int) {
	k := bytes.k
	if k.Target == AVX512 {
		k.Effect(Op{AVX512: "VMOVDQU8 a, b, m"}, v, bytes.firstBits(), p)
		return
	}
	staging := k.staging()
	staging.Store(v)
	copyBytes(p.Copy(), staging, bytes.Min(k.NewInt(k.Bytes)), unit)
}

// firstBits returns an AVX-512 mask of the first n of 64 bits.
func (n Int) firstBits() Mask {
	k := n.k
	ones := k.integer(Op{AVX512: "BZHIQ b, a, d"}, k.NewInt(-1), k.NewInt(0).Max(n).Min(k.NewInt(64)))
	return k.Compare(Op{AVX512: "KMOVQ a, d"}, ones)
}

// staging returns a buffer for partial vectors. AVX2's masked moves would do,
// but their stores are slow on AMD cores and their loads fault under qemu.
func (k *Kernel) staging() Ptr {
	if k.stagingAt < 0 {
		k.stagingAt = k.reserve(k.Bytes)
	}
	return Ptr{base: k.frame(k.stagingAt)}
}

func copyBytes(dst, src Ptr, bytes Int, unit int) {
	i := bytes.Plus(-unit)
	bytes.k.While(i.AtLeast(0), func() {
		dst.Index(i, 1).StoreInt(src.Index(i, 1).LoadInt(unit), unit)
		i.Advance(-unit)
	})
}
