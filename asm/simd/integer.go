package simd

import "math/bits"

// Int is a signed 64-bit integer.
type Int struct {
	k   *Kernel
	reg *register
}

func (n Int) addTo(s *step) { s.args = append(s.args, n.reg) }

// NewInt returns a register that starts at value.
func (k *Kernel) NewInt(value int) Int {
	return k.integer(Op{X86: "MOVQ $#, d", NEON: "MOVD $#, d", WASM: "I64Const $#"}.With(value))
}

// Set changes n to m.
func (n Int) Set(m Int) { n.k.record(move, n.reg, m) }

// Copy returns a register that keeps its value when n changes.
func (n Int) Copy() Int { return n.k.integer(move, n) }

// Advance adds a constant to n in place.
func (n Int) Advance(by int) { n.Set(n.Plus(by)) }

func (n Int) with(x86, neon, wasm string, m Int) Int {
	return n.k.integer(Op{X86: "d=a; " + x86 + " b, d", NEON: neon + " b, a, d", WASM: "a; b; " + wasm}, n, m)
}

func (n Int) withConstant(x86, neon, wasm string, c int) Int {
	return n.k.integer(Op{X86: "d=a; " + x86 + " $#, d", NEON: neon + " $#, a, d", WASM: "a; I64Const $#; " + wasm}.With(c), n)
}

// Add returns n + m.
func (n Int) Add(m Int) Int { return n.with("ADDQ", "ADD", "I64Add", m) }

// Sub returns n - m.
func (n Int) Sub(m Int) Int { return n.with("SUBQ", "SUB", "I64Sub", m) }

// Mul returns n · m.
func (n Int) Mul(m Int) Int { return n.with("IMULQ", "MUL", "I64Mul", m) }

// Or returns n | m.
func (n Int) Or(m Int) Int { return n.with("ORQ", "ORR", "I64Or", m) }

// Min returns the lesser of n and m.
func (n Int) Min(m Int) Int {
	return n.k.integer(Op{X86: "d=a; CMPQ b, d; CMOVQLT b, d", NEON: "CMP b, a; CSEL LT, a, b, d", WASM: "a; b; a; b; I64LtS; Select"}, n, m)
}

// Max returns the greater of n and m.
func (n Int) Max(m Int) Int {
	return n.k.integer(Op{X86: "d=a; CMPQ b, d; CMOVQGT b, d", NEON: "CMP b, a; CSEL GT, a, b, d", WASM: "a; b; a; b; I64GtS; Select"}, n, m)
}

// Plus returns n + c.
func (n Int) Plus(c int) Int {
	if c == 0 {
		return n.Copy()
	}
	return n.withConstant("ADDQ", "ADD", "I64Add", c)
}

// Times returns n · c.
func (n Int) Times(c int) Int {
	if c > 0 && c&(c-1) == 0 {
		return n.ShiftLeft(bits.TrailingZeros(uint(c)))
	}
	return n.k.NewInt(c).Mul(n)
}

// And returns n & c.
func (n Int) And(c int) Int { return n.withConstant("ANDQ", "AND", "I64And", c) }

// LowByte returns n & 255.
func (n Int) LowByte() Int {
	return n.k.integer(Op{X86: "MOVBLZX a.b, d.l", NEON: "AND $255, a, d", WASM: "a; I64Const $255; I64And"}, n)
}

// ShiftLeft returns n << c.
func (n Int) ShiftLeft(c int) Int {
	if c == 0 {
		return n.Copy()
	}
	return n.withConstant("SHLQ", "LSL", "I64Shl", c)
}

// ShiftRight returns n >> c, filled with zeros.
func (n Int) ShiftRight(c int) Int { return n.withConstant("SHRQ", "LSR", "I64ShrU", c) }

// TrailingZeros returns the place of the lowest set bit, or 64.
func (n Int) TrailingZeros() Int {
	return n.k.integer(Op{X86: "TZCNTQ a, d", NEON: "RBIT a, d; CLZ d, d", WASM: "a; I64Ctz"}, n)
}

// Splat returns the low 32 bits of n in every lane.
func (n Int) Splat() Vec {
	return n.k.Do(Op{X86: "VMOVD a.l, d.x; VPBROADCASTD d.x, d", AVX512: "VPBROADCASTD a.l, d", NEON: "VDUP a, d.S4", WASM: "a; I32WrapI64; I32x4Splat"}, n)
}

// First returns the bits of the first lane, without a sign.
func (v Vec) First() Int {
	return v.k.integer(Op{X86: "VMOVD a.x, d.l", NEON: "VMOV a.S[0], d", WASM: "a; I32x4ExtractLane $0, $0; I64ExtendI32U"}, v)
}
