package simd

// Permute returns the vector whose lane i is lane from(i) of v.
func (v Vec) Permute(from func(i int) int) Vec {
	k := v.k
	if !k.Target.IsX86() {
		return v.lookUp(from)
	}
	pattern, repeats := 0, true
	for i := range k.Lanes {
		repeats = repeats && from(i%4) < 4 && from(i) == i&^3+from(i%4)
		pattern |= from(i%4) % 4 << (i % 4 * 2)
	}
	if repeats {
		return k.Do(Op{X86: "VPERMILPS $#, a, d"}.With(pattern), v)
	}
	return k.Do(Op{X86: "VPERMPS a, b, d"}, v, k.Table(func(i int) uint32 { return uint32(from(i)) }))
}

// lookUp is Permute for four lanes, with zero for a lane out of range.
func (v Vec) lookUp(from func(i int) int) Vec {
	bytes := v.k.ByteTable(func(i int) byte {
		if lane := from(i / 4); lane >= 0 && lane < 4 {
			return byte(4*lane + i%4)
		}
		return 0x80
	})
	return v.k.Do(Op{NEON: "VTBL b.B16, [a.B16], d.B16", WASM: "a; b; I8x16Swizzle"}, v, bytes)
}

// Shuffle is Permute over the lanes of v followed by those of w.
func Shuffle(v, w Vec, from func(i int) int) Vec {
	k := v.k
	switch k.Target {
	case AVX512:
		return k.Do(Op{AVX512: "d=c; VPERMI2PS B, a, d"}, v, w, k.Table(func(i int) uint32 { return uint32(from(i)) }))
	case AVX2:
		second := 0
		for i := range k.Lanes {
			second |= from(i) / k.Lanes << i
		}
		within := func(i int) int { return from(i) % k.Lanes }
		return k.Do(Op{X86: "VBLENDPS $#, b, a, d"}.With(second), v.Permute(within), w.Permute(within))
	}
	return v.lookUp(from).Or(w.lookUp(func(i int) int { return from(i) - 4 }))
}

// Slide moves v up by n lanes within each group of four, or of Lanes. The lanes that
// come in are the last of that group in before.
func Slide(before, v Vec, n, group int) Vec {
	k := v.k
	switch {
	case k.Target == WASM:
		return Shuffle(before, v, func(i int) int { return i + group - n })
	case group == 16:
		return k.Do(Op{AVX512: "VALIGND $#, a, b, d"}.With(group-n), before, v)
	case group == 8:
		if before = k.Do(Op{X86: "VPERM2F128 $0x21, b, a, d"}, before, v); n == 4 {
			return before
		}
	}
	return k.Do(Op{X86: "VPALIGNR $#, a, b, d", NEON: "VEXT $#, b.B16, a.B16, d.B16"}.With(16-4*n), before, v)
}

// Swap exchanges the lanes that lie a power of two apart.
func (v Vec) Swap(distance int) Vec {
	switch k := v.k; {
	case distance == 8:
		return k.Do(Op{AVX512: "VSHUFF32X4 $0x4e, a, a, d"}, v)
	case distance == 4:
		return k.Do(Op{X86: "VPERM2F128 $1, a, a, d", AVX512: "VSHUFF32X4 $0xb1, a, a, d"}, v)
	case distance == 2 && k.Target == NEON:
		return k.Do(Op{NEON: "VEXT $8, a.B16, a.B16, d.B16"}, v)
	case k.Target == NEON:
		return k.Do(Op{NEON: "VREV64 a.S4, d.S4"}, v)
	}
	return v.Permute(func(i int) int { return i ^ distance })
}

// Reduce combines the upper half of v with the lower, down to one value, and
// returns that in every lane. Pass Vec.Add, Vec.Min and the like.
func (v Vec) Reduce(combine func(Vec, Vec) Vec) Vec { return v.ReduceTo(1, combine) }

// ReduceTo is Reduce that stops at so many lanes: 2 for complex64 or float64.
func (v Vec) ReduceTo(lanes int, combine func(Vec, Vec) Vec) Vec {
	for distance := v.k.Lanes / 2; distance >= lanes; distance /= 2 {
		v = combine(v, v.Swap(distance))
	}
	return v
}

// Fold combines the upper half of a power of two of vectors with the lower, down to one.
func Fold(all []Vec, combine func(Vec, Vec) Vec) Vec {
	if len(all) == 1 {
		return all[0]
	}
	halved := make([]Vec, len(all)/2)
	for i := range halved {
		halved[i] = combine(all[i], all[len(halved)+i])
	}
	return Fold(halved, combine)
}

// ReduceEach returns the vector whose lane i combines all lanes of vector(i). It
// asks for each of the Lanes vectors once, in order, and keeps few of them live.
func (k *Kernel) ReduceEach(vector func(i int) Vec, combine func(Vec, Vec) Vec) Vec {
	var reduce func(start, n int) Vec
	reduce = func(start, n int) Vec {
		if n == 1 {
			return vector(start)
		}
		v, w := reduce(start, n/2), reduce(start+n/2, n/2)
		if n <= 4 {
			return combine(UnzipQuads(v, w))
		}
		return combine(
			k.Do(Op{X86: "VPERM2F128 $0x20, b, a, d", AVX512: "VSHUFF32X4 $0x88, b, a, d"}, v, w),
			k.Do(Op{X86: "VPERM2F128 $0x31, b, a, d", AVX512: "VSHUFF32X4 $0xdd, b, a, d"}, v, w))
	}
	return reduce(0, k.Lanes)
}

// UnzipQuads is Deinterleave within each group of four lanes, which is cheaper.
func UnzipQuads(v, w Vec) (even, odd Vec) {
	k := v.k
	if k.Target == WASM {
		return Deinterleave(v, w)
	}
	return k.Do(Op{X86: "VSHUFPS $0x88, b, a, d", NEON: "VUZP1 b.S4, a.S4, d.S4"}, v, w),
		k.Do(Op{X86: "VSHUFPS $0xdd, b, a, d", NEON: "VUZP2 b.S4, a.S4, d.S4"}, v, w)
}

// swapMiddle exchanges the second and third quarters of an AVX2 vector.
var swapMiddle = Op{X86: "VPERMPD $0xd8, a, d"}

// Deinterleave returns the even and the odd lanes of v followed by w.
func Deinterleave(v, w Vec) (even, odd Vec) {
	switch k := v.k; k.Target {
	case NEON:
		return UnzipQuads(v, w)
	case AVX2:
		even, odd = UnzipQuads(v, w)
		return k.Do(swapMiddle, even), k.Do(swapMiddle, odd)
	}
	return Shuffle(v, w, func(i int) int { return 2 * i }), Shuffle(v, w, func(i int) int { return 2*i + 1 })
}

// Interleave is the reverse of Deinterleave.
func Interleave(even, odd Vec) (low, high Vec) {
	k := even.k
	switch k.Target {
	case AVX512, WASM:
		from := func(i int) int { return i/2 + i%2*k.Lanes }
		return Shuffle(even, odd, from), Shuffle(even, odd, func(i int) int { return from(i + k.Lanes) })
	case AVX2:
		even, odd = k.Do(swapMiddle, even), k.Do(swapMiddle, odd)
	}
	return k.Do(Op{X86: "VUNPCKLPS b, a, d", NEON: "VZIP1 b.S4, a.S4, d.S4"}, even, odd),
		k.Do(Op{X86: "VUNPCKHPS b, a, d", NEON: "VZIP2 b.S4, a.S4, d.S4"}, even, odd)
}

// ReduceFour returns the vector whose first four lanes combine all lanes of a, b, c and d.
func ReduceFour(a, b, c, d Vec, combine func(Vec, Vec) Vec) Vec {
	return ReduceQuads(a, b, c, d, combine).ReduceTo(4, combine)
}

// ReduceQuads is ReduceFour within each group of four lanes.
func ReduceQuads(a, b, c, d Vec, combine func(Vec, Vec) Vec) Vec {
	return combine(UnzipQuads(combine(UnzipQuads(a, b)), combine(UnzipQuads(c, d))))
}
