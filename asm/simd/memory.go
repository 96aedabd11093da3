package simd

import (
	"math/bits"
	"strings"
)

// Ptr is an address. Offsets are in bytes.
type Ptr struct {
	base, index   Int
	scale, offset int
}

func (p Ptr) addTo(s *step) {
	k := p.base.k
	if p.index.reg != nil && !k.Target.IsX86() {
		p = p.withoutIndex()
	}
	if p.offset < 0 && k.Target == WASM {
		p = p.Copy()
	}
	s.address = &p
}

func (p Ptr) withoutIndex() Ptr {
	if p.index.reg == nil {
		return p
	}
	add := Op{X86: "d=b; SHLQ $#, d; ADDQ a, d", NEON: "ADD b<<#, a, d", WASM: "a; b; I64Const $#; I64Shl; I64Add"}
	return Ptr{base: p.base.k.integer(add.With(bits.TrailingZeros(uint(p.scale))), p.base, p.index), offset: p.offset}
}

// At returns p + offset. It costs nothing, and follows p when that advances.
func (p Ptr) At(offset int) Ptr {
	p.offset += offset
	return p
}

// Index returns p + i·scale, for a scale of 1, 2, 4 or 8. It follows p and i.
func (p Ptr) Index(i Int, scale int) Ptr {
	p = p.withoutIndex()
	p.index, p.scale = i, scale
	return p
}

// Copy returns the address in a register of its own.
func (p Ptr) Copy() Ptr { return Ptr{base: p.withoutIndex().base.Plus(p.offset)} }

// Set changes p, which must come from Copy or a parameter, to q.
func (p Ptr) Set(q Ptr) { p.base.Set(q.Copy().base) }

// Advance moves p, and every address made from it by At or Index.
func (p Ptr) Advance(bytes int) { p.base.Advance(bytes) }

// Skip is Advance by a variable.
func (p Ptr) Skip(bytes Int) { p.base.Set(p.base.Add(bytes)) }

// Before is p < q, for addresses that come from Copy or a parameter.
func (p Ptr) Before(q Ptr) Cond { return p.base.Less(q.base) }

func (p Ptr) load(op Op, bytes int) Vec {
	v := p.base.k.Do(op, p)
	v.k.last().loadBytes = bytes
	return v
}

// Load returns the vector at p, which need not be aligned.
func (p Ptr) Load() Vec {
	return p.load(Op{X86: "VMOVUPS m, d", NEON: "FMOVQ m, d.f", WASM: "m; V128Load o"}, p.base.k.Bytes)
}

// Splat returns the 32 bits at p in every lane.
func (p Ptr) Splat() Vec {
	return p.load(Op{X86: "VBROADCASTSS m, d", NEON: "FMOVS m, d.f; VDUP d.S[0], d.S4", WASM: "m; I32Load o; I32x4Splat"}, 4)
}

// Splat64 returns the 64 bits at p in every pair of lanes.
func (p Ptr) Splat64() Vec {
	return p.load(Op{X86: "VBROADCASTSD m, d", NEON: "FMOVD m, d.f; VDUP d.D[0], d.D2", WASM: "m; I64Load o; I64x2Splat"}, 8)
}

var lowLoads = map[int]Op{
	4:  {X86: "VMOVSS m, d.x", NEON: "FMOVS m, d.f", WASM: "m; I32Load o; I32x4Splat"},
	8:  {X86: "VMOVSD m, d.x", NEON: "FMOVD m, d.f", WASM: "m; I64Load o; I64x2Splat"},
	16: {X86: "VMOVUPS m, d.x"},
	32: {X86: "VMOVUPS m, d.y"},
}

// LoadLow reads a power of two of bytes, from 4, into the low lanes. The other
// lanes are unspecified.
func (p Ptr) LoadLow(bytes int) Vec {
	if bytes == p.base.k.Bytes {
		return p.Load()
	}
	return p.base.k.Do(lowLoads[bytes], p)
}

// LoadParts returns the vector at one place, or four lanes from each of Lanes/4 places.
func LoadParts(places []Ptr) Vec {
	k := places[0].base.k
	v := places[0].LoadLow(k.Bytes / len(places))
	for i, p := range places[1:] {
		v = k.Do(Op{X86: "VINSERTF128 $#, m, a, d", AVX512: "VINSERTF32X4 $#, m, a, d"}.With(i+1), v, p)
	}
	return v
}

// Store writes v at p, which need not be aligned.
func (p Ptr) Store(v Vec) {
	v.k.Effect(Op{X86: "VMOVUPS a, m", NEON: "FMOVQ a.f, m", WASM: "m; a; V128Store $0, o"}, v, p)
}

var lowStores = map[int]Op{
	4:  {X86: "VMOVSS a.x, m", NEON: "FMOVS a.f, m", WASM: "m; a; I32x4ExtractLane $0, $0; I32Store $0, o"},
	8:  {X86: "VMOVSD a.x, m", NEON: "FMOVD a.f, m", WASM: "m; a; I64x2ExtractLane $0, $0; I64Store $0, o"},
	16: {X86: "VMOVUPS a.x, m"},
	32: {X86: "VMOVUPS a.y, m"},
}

// StoreLow writes a power of two of bytes, from 4, from the low lanes of v.
func (p Ptr) StoreLow(v Vec, bytes int) {
	if bytes == v.k.Bytes {
		p.Store(v)
		return
	}
	v.k.Effect(lowStores[bytes], v, p)
}

var integerMoves = map[int]struct{ load, store Op }{
	1: {Op{X86: "MOVBQZX m, d", NEON: "MOVBU m, d", WASM: "m; I64Load8U o"}, Op{X86: "MOVB a.b, m", NEON: "MOVB a, m", WASM: "m; a; I64Store8 $0, o"}},
	2: {Op{X86: "MOVWQZX m, d", NEON: "MOVHU m, d", WASM: "m; I64Load16U o"}, Op{X86: "MOVW a.w, m", NEON: "MOVH a, m", WASM: "m; a; I64Store16 $0, o"}},
	4: {Op{X86: "MOVL m, d.l", NEON: "MOVWU m, d", WASM: "m; I64Load32U o"}, Op{X86: "MOVL a.l, m", NEON: "MOVW a, m", WASM: "m; a; I64Store32 $0, o"}},
	8: {Op{X86: "MOVQ m, d", NEON: "MOVD m, d", WASM: "m; I64Load o"}, Op{X86: "MOVQ a, m", NEON: "MOVD a, m", WASM: "m; a; I64Store $0, o"}},
}

// LoadInt reads 1, 2, 4 or 8 bytes, and fills the rest with zeros.
func (p Ptr) LoadInt(bytes int) Int { return p.base.k.integer(integerMoves[bytes].load, p) }

// StoreInt writes the low 1, 2, 4 or 8 bytes of n.
func (p Ptr) StoreInt(n Int, bytes int) { n.k.Effect(integerMoves[bytes].store, n, p) }

// Increment adds 1 to the uint32 at p.
func (p Ptr) Increment() {
	if k := p.base.k; k.Target.IsX86() {
		k.Effect(Op{X86: "INCL m"}, p)
		return
	}
	p = p.withoutIndex()
	p.StoreInt(p.LoadInt(4).Plus(1), 4)
}

// Prefetch asks for the cache line at p, which need not be valid. Only x86 acts on it.
func (p Ptr) Prefetch() {
	if k := p.base.k; k.Target.IsX86() {
		k.Effect(Op{X86: "PREFETCHT0 m"}, p)
	}
}

// PrefetchFar is Prefetch into the second-level cache, which can have more lines on their way.
func (p Ptr) PrefetchFar() {
	if k := p.base.k; k.Target.IsX86() {
		k.Effect(Op{X86: "PREFETCHT1 m"}, p)
	}
}

// stores reports whether s may change memory.
func (s *step) stores() bool {
	return s.result == nil && s.address != nil && !strings.HasPrefix(s.text, "PREFETCH")
}
