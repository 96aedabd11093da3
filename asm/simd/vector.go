package simd

import "fmt"

// Vec is a vector. Methods read its lanes as float32 unless their name says Int
// (int32), Int16 or 64 (float64).
type Vec struct {
	k        *Kernel
	reg      *register
	constant []uint32 // if there is no register
}

func (v Vec) addTo(s *step) {
	if v.reg == nil {
		v = v.k.loadConstant(v.constant)
	}
	s.args = append(s.args, v.reg)
}

// Kernel returns the kernel that v belongs to.
func (v Vec) Kernel() *Kernel { return v.k }

// Set changes v, which must not be a constant, to w.
func (v Vec) Set(w Vec) {
	if v.reg == nil {
		panic(v.k.name + ": Set on a constant; Copy it first")
	}
	v.k.record(move, v.reg, w)
}

// Copy returns a register that keeps its value when v changes.
func (v Vec) Copy() Vec { return v.k.Do(move, v) }

// Binary returns the Op that is one instruction on two vectors everywhere.
func Binary(x86, neon, wasm string) Op {
	return Op{X86: x86 + " B, a, d", NEON: neon + " d, a, b", WASM: "a; b; " + wasm}
}

func (v Vec) binary(x86, neon, wasm string, w Vec) Vec { return v.k.Do(Binary(x86, neon, wasm), v, w) }

func (v Vec) unary(x86, neon, wasm string) Vec {
	return v.k.Do(Op{X86: x86 + " a, d", NEON: neon + " d, a", WASM: "a; " + wasm}, v)
}

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return v.binary("VADDPS", "0x4e20d400 fadd", "F32x4Add", w) }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return v.binary("VSUBPS", "0x4ea0d400 fsub", "F32x4Sub", w) }

// Mul returns v · w.
func (v Vec) Mul(w Vec) Vec { return v.binary("VMULPS", "0x6e20dc00 fmul", "F32x4Mul", w) }

// Div returns v / w, correctly rounded.
func (v Vec) Div(w Vec) Vec { return v.binary("VDIVPS", "0x6e20fc00 fdiv", "F32x4Div", w) }

// Sqrt returns the root of v, correctly rounded.
func (v Vec) Sqrt() Vec { return v.unary("VSQRTPS", "0x6ea1f800 fsqrt", "F32x4Sqrt") }

// Min returns the lesser of v and w. With a NaN it returns either.
func (v Vec) Min(w Vec) Vec { return v.binary("VMINPS", "0x4ea0f400 fmin", "F32x4Pmin", w) }

// Max returns the greater of v and w. With a NaN it returns either.
func (v Vec) Max(w Vec) Vec { return v.binary("VMAXPS", "0x4e20f400 fmax", "F32x4Pmax", w) }

// MulAdd returns v·w + c, rounded once except on WebAssembly.
func (v Vec) MulAdd(w, c Vec) Vec {
	op := Op{X86: "d=c; VFMADD231PS B, a, d", NEON: "d=c; 0x4e20cc00 fmla d, a, b", WASM: "a; b; F32x4Mul; c; F32x4Add"}
	if c.reg == nil {
		op.X86 = "d=a; VFMADD213PS C, b, d"
	}
	return v.k.Do(op, v, w, c)
}

// MulSubFrom returns c - v·w, rounded like MulAdd.
func (v Vec) MulSubFrom(w, c Vec) Vec {
	return v.k.Do(Op{X86: "d=c; VFNMADD231PS B, a, d", NEON: "d=c; 0x4ea0cc00 fmls d, a, b", WASM: "c; a; b; F32x4Mul; F32x4Sub"}, v, w, c)
}

// SignBit is the sign of a lane.
const SignBit = 1 << 31

// Abs returns |v|.
func (v Vec) Abs() Vec { return v.And(v.k.Bits(SignBit - 1)) }

// Neg returns -v.
func (v Vec) Neg() Vec { return v.Xor(v.k.Bits(SignBit)) }

// And returns v & w.
func (v Vec) And(w Vec) Vec { return v.binary("VANDPS", "0x4e201c00 and", "V128And", w) }

// Or returns v | w.
func (v Vec) Or(w Vec) Vec { return v.binary("VORPS", "0x4ea01c00 orr", "V128Or", w) }

// Xor returns v ^ w.
func (v Vec) Xor(w Vec) Vec { return v.binary("VXORPS", "0x6e201c00 eor", "V128Xor", w) }

// XorMasked returns v ^ (w & mask).
func (v Vec) XorMasked(w, mask Vec) Vec {
	if v.k.Target == AVX512 {
		return v.k.Do(Op{AVX512: "d=a; VPTERNLOGD $0x78, C, b, d"}, v, w, mask)
	}
	return v.Xor(w.And(mask))
}

// ToFloat converts int32 lanes to float32.
func (v Vec) ToFloat() Vec { return v.unary("VCVTDQ2PS", "0x4e21d800 scvtf", "F32x4ConvertI32x4S") }

// TruncToInt converts to int32, toward zero. Out of range the result is unspecified.
func (v Vec) TruncToInt() Vec {
	return v.unary("VCVTTPS2DQ", "0x4ea1b800 fcvtzs", "I32x4TruncSatF32x4S")
}

// RoundToInt is TruncToInt to the nearest, with ties to even.
func (v Vec) RoundToInt() Vec {
	return v.unary("VCVTPS2DQ", "0x4e21a800 fcvtns", "F32x4Nearest; I32x4TruncSatF32x4S")
}

// AddInt returns v + w.
func (v Vec) AddInt(w Vec) Vec { return v.binary("VPADDD", "0x4ea08400 add", "I32x4Add", w) }

// SubInt returns v - w.
func (v Vec) SubInt(w Vec) Vec { return v.binary("VPSUBD", "0x6ea08400 sub", "I32x4Sub", w) }

// MulInt returns the low 32 bits of v · w.
func (v Vec) MulInt(w Vec) Vec { return v.binary("VPMULLD", "0x4ea09c00 mul", "I32x4Mul", w) }

// MinInt returns the lesser of v and w.
func (v Vec) MinInt(w Vec) Vec { return v.binary("VPMINSD", "0x4ea06c00 smin", "I32x4MinS", w) }

// MaxInt returns the greater of v and w.
func (v Vec) MaxInt(w Vec) Vec { return v.binary("VPMAXSD", "0x4ea06400 smax", "I32x4MaxS", w) }

// MaxUint returns the greater of v and w, as uint32.
func (v Vec) MaxUint(w Vec) Vec { return v.binary("VPMAXUD", "0x6ea06400 umax", "I32x4MaxU", w) }

// ShiftLeft returns v << n.
func (v Vec) ShiftLeft(n int) Vec {
	return v.k.Do(Op{X86: "VPSLLD $#, a, d", NEON: "VSHL $#, a.S4, d.S4", WASM: "a; I32Const $#; I32x4Shl"}.With(n), v)
}

// ShiftRight returns v >> n, filled with zeros.
func (v Vec) ShiftRight(n int) Vec {
	return v.k.Do(Op{X86: "VPSRLD $#, a, d", NEON: "VUSHR $#, a.S4, d.S4", WASM: "a; I32Const $#; I32x4ShrU"}.With(n), v)
}

// ShiftRightSigned returns v >> n, filled with the sign.
func (v Vec) ShiftRightSigned(n int) Vec {
	sshr := fmt.Sprintf("%#x sshr d, a", 0x4f000400|(64-n)<<16)
	return v.k.Do(Op{X86: "VPSRAD $#, a, d", NEON: sshr, WASM: "a; I32Const $#; I32x4ShrS"}.With(n), v)
}

// WidenUint8 returns the first Lanes bytes of v as int32.
func (v Vec) WidenUint8() Vec {
	return v.k.Do(Op{X86: "VPMOVZXBD a.x, d", NEON: "VUXTL a.B8, d.H8; VUXTL d.H4, d.S4", WASM: "a; I16x8ExtendLowI8x16U; I32x4ExtendLowI16x8U"}, v)
}

// WidenInt8 is WidenUint8 for signed bytes.
func (v Vec) WidenInt8() Vec {
	return v.k.Do(Op{X86: "VPMOVSXBD a.x, d", NEON: "0x0f08a400 sxtl d, a; 0x0f10a400 sxtl d, d", WASM: "a; I16x8ExtendLowI8x16S; I32x4ExtendLowI16x8S"}, v)
}

// WidenInt16 returns the first Lanes int16 values of v as int32.
func (v Vec) WidenInt16() Vec {
	return v.k.Do(Op{X86: "VPMOVSXWD a.x, d", AVX512: "VPMOVSXWD a.y, d", NEON: "0x0f10a400 sxtl d, a", WASM: "a; I32x4ExtendLowI16x8S"}, v)
}

// DotInt16 returns c plus, in each lane, the two products of v's and w's int16 halves.
func (v Vec) DotInt16(w, c Vec) Vec {
	if v.k.Target == NEON {
		low, high := v.k.Do(Op{NEON: "0x0e60c000 smull d, a, b"}, v, w), v.k.Do(Op{NEON: "0x4e60c000 smull2 d, a, b"}, v, w)
		return c.AddInt(v.k.Do(Op{NEON: "VADDP b.S4, a.S4, d.S4"}, low, high))
	}
	return v.k.Do(Op{X86: "VPMADDWD B, a, t; VPADDD t, c, d", AVX512: "d=c; VPDPWSSD B, a, d", WASM: "a; b; I32x4DotI16x8S; c; I32x4Add"}, v, w, c)
}

// Add64 returns v + w.
func (v Vec) Add64(w Vec) Vec { return v.binary("VADDPD", "0x4e60d400 fadd", "F64x2Add", w) }

// Sub64 returns v - w.
func (v Vec) Sub64(w Vec) Vec { return v.binary("VSUBPD", "0x4ee0d400 fsub", "F64x2Sub", w) }

// Mul64 returns v · w.
func (v Vec) Mul64(w Vec) Vec { return v.binary("VMULPD", "0x6e60dc00 fmul", "F64x2Mul", w) }

// MulAdd64 returns v·w + c, rounded like MulAdd.
func (v Vec) MulAdd64(w, c Vec) Vec {
	return v.k.Do(Op{X86: "d=c; VFMADD231PD B, a, d", NEON: "d=c; 0x4e60cc00 fmla d, a, b", WASM: "a; b; F64x2Mul; c; F64x2Add"}, v, w, c)
}

// Narrow64 rounds float64 lanes to float32, in the low half. The rest is zero.
func (v Vec) Narrow64() Vec {
	return v.k.Do(Op{X86: "VCVTPD2PSY a, d.x", AVX512: "VCVTPD2PS a, d.y", NEON: "0x0e616800 fcvtn d, a", WASM: "a; F32x4DemoteF64x2Zero"}, v)
}

// Widen64 converts the low half of v to float64.
func (v Vec) Widen64() Vec {
	return v.k.Do(Op{X86: "VCVTPS2PD a.x, d", AVX512: "VCVTPS2PD a.y, d", NEON: "0x0e617800 fcvtl d, a", WASM: "a; F64x2PromoteLowF32x4"}, v)
}
