package simd

import "slices"

// Mask is a truth for each lane. Outside AVX-512 it takes a vector register.
type Mask struct {
	k   *Kernel
	reg *register
}

func (m Mask) addTo(s *step) { s.args = append(s.args, m.reg) }

// Less is v < w, which is false for NaN.
func (v Vec) Less(w Vec) Mask {
	return v.k.Compare(Op{X86: "VCMPPS $17, B, a, d", NEON: "0x6ea0e400 fcmgt d, b, a", WASM: "a; b; F32x4Lt"}, v, w)
}

// Greater is v > w, which is false for NaN.
func (v Vec) Greater(w Vec) Mask {
	return v.k.Compare(Binary("VCMPPS $30,", "0x6ea0e400 fcmgt", "F32x4Gt"), v, w)
}

// AtMost is v <= w, which is false for NaN.
func (v Vec) AtMost(w Vec) Mask {
	return v.k.Compare(Op{X86: "VCMPPS $18, B, a, d", NEON: "0x6e20e400 fcmge d, b, a", WASM: "a; b; F32x4Le"}, v, w)
}

// Equal is v == w, which is false for NaN.
func (v Vec) Equal(w Vec) Mask {
	return v.k.Compare(Binary("VCMPPS $0,", "0x4e20e400 fcmeq", "F32x4Eq"), v, w)
}

// GreaterInt is v > w.
func (v Vec) GreaterInt(w Vec) Mask {
	return v.k.Compare(Binary("VPCMPGTD", "0x4ea03400 cmgt", "I32x4GtS"), v, w)
}

// FirstLanes is true in the lanes below n.
func (n Int) FirstLanes() Mask { return n.Splat().GreaterInt(n.k.Iota()) }

// And is true where both are.
func (m Mask) And(n Mask) Mask {
	return m.k.Compare(Op{X86: "VANDPS b, a, d", AVX512: "KANDW b, a, d", NEON: "0x4e201c00 and d, a, b", WASM: "a; b; V128And"}, m, n)
}

// Or is true where either is.
func (m Mask) Or(n Mask) Mask {
	return m.k.Compare(Op{X86: "VORPS b, a, d", AVX512: "KORW b, a, d", NEON: "0x4ea01c00 orr d, a, b", WASM: "a; b; V128Or"}, m, n)
}

// Select returns yes where m is true, and no elsewhere.
func (m Mask) Select(yes, no Vec) Vec {
	return m.k.Do(Op{X86: "VBLENDVPS a, B, c, d", AVX512: "VBLENDMPS B, c, a, d", NEON: "d=c; 0x6ea01c00 bit d, b, a", WASM: "b; c; a; V128Bitselect"}, m, yes, no)
}

// Keep returns v where m is true, and zero elsewhere.
func (m Mask) Keep(v Vec) Vec {
	return m.k.Do(Op{X86: "VANDPS B, a, d", AVX512: "VMOVAPS_Z b, a, d", NEON: "0x4e201c00 and d, a, b", WASM: "a; b; V128And"}, m, v)
}

// SubFrom returns w - v where m is true, and v elsewhere.
func (m Mask) SubFrom(v, w Vec) Vec {
	if m.k.Target == AVX512 {
		return m.k.Do(Op{AVX512: "d=b; VSUBPS d, c, a, d"}, m, v, w)
	}
	return m.Select(w.Sub(v), v)
}

// Bits returns one bit for each lane, the first lowest.
func (m Mask) Bits() Int {
	k := m.k
	if k.Target == NEON {
		weighted := m.Keep(k.Table(func(i int) uint32 { return 1 << i }))
		return k.Do(Op{NEON: "VADDV a.S4, d"}, weighted).First()
	}
	return k.integer(Op{X86: "VMOVMSKPS a, d.l", AVX512: "KMOVW a, d.l", WASM: "a; I32x4Bitmask; I64ExtendI32U"}, m)
}

// Any holds if some lane of m was true.
func (m Mask) Any() Cond { return m.Bits().Is(0).Not() }

// AddInt returns v + w where m is true, and v elsewhere.
func (m Mask) AddInt(v, w Vec) Vec {
	switch {
	case m.k.Target == AVX512:
		return m.k.Do(Op{AVX512: "d=b; VPADDD C, d, a, d"}, m, v, w)
	case slices.Equal(w.constant, m.k.Bits(1).constant):
		return v.SubInt(Vec{k: m.k, reg: m.reg}) // a true lane is -1
	}
	return v.AddInt(m.Keep(w))
}
