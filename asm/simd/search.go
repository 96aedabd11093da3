package simd

// MinUint returns the lesser of v and w, as uint32.
func (v Vec) MinUint(w Vec) Vec { return v.binary("VPMINUD", "0x6ea06c00 umin", "I32x4MinU", w) }

// AddInt16 returns v + w.
func (v Vec) AddInt16(w Vec) Vec { return v.binary("VPADDW", "0x4e608400 add", "I16x8Add", w) }

// JoinLow returns the low half of v followed by the low half of w.
func JoinLow(v, w Vec) Vec {
	if v.k.Target == WASM {
		return Shuffle(v, w, func(i int) int { return i + i/2*2 })
	}
	return v.k.Do(Op{X86: "VINSERTF128 $1, b.x, a, d", AVX512: "VINSERTF32X8 $1, b.y, a, d", NEON: "VZIP1 b.D2, a.D2, d.D2"}, v, w)
}

// TimesPlus is MulAdd that overwrites v, where it can, and not c.
func (v Vec) TimesPlus(w, c Vec) Vec {
	if !v.k.Target.IsX86() {
		return v.MulAdd(w, c)
	}
	return v.k.Do(Op{X86: "d=a; VFMADD213PS C, b, d"}, v, w, c)
}

// SplitFloat takes a positive, normal number apart. The mantissa is from 1 up to 2.
func (v Vec) SplitFloat() (exponent, mantissa Vec) {
	k := v.k
	if k.Target == AVX512 {
		return k.Do(Op{AVX512: "VGETEXPPS a, d"}, v), k.Do(Op{AVX512: "VGETMANTPS $0, a, d"}, v)
	}
	whole := v.SubInt(k.Float(1)).ShiftRightSigned(23)
	return whole.ToFloat(), v.SubInt(whole.ShiftLeft(23))
}
