package simd

import (
	"fmt"
	"go/types"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
)

// resolve returns the place and size of a parameter or result.
func (k *Kernel) resolve(c gotypes.Component) (operand.Mem, int64) {
	basic, err := c.Resolve()
	if err != nil {
		panic(fmt.Sprintf("%s: %v", k.name, err))
	}
	return basic.Addr, types.SizesFor("gc", "amd64").Sizeof(basic.Type)
}

func (k *Kernel) loadParameter(c gotypes.Component) Int {
	at, size := k.resolve(c)
	op := Op{X86: "MOVQ p, d", NEON: "MOVD p, d", WASM: "I64Load p"}
	if size == 4 {
		op = Op{X86: "MOVL p, d.l", NEON: "MOVWU p, d", WASM: "I64Load32U p"}
	}
	n := k.integer(op)
	k.last().parameter = at
	return n
}

// Slice returns the start of a slice parameter.
func (k *Kernel) Slice(name string) Ptr {
	return Ptr{base: k.loadParameter(k.signature.Params().Lookup(name).Base())}
}

// Len returns the length of a slice parameter.
func (k *Kernel) Len(name string) Int {
	return k.loadParameter(k.signature.Params().Lookup(name).Len())
}

// Pointer returns a pointer parameter.
func (k *Kernel) Pointer(name string) Ptr { return Ptr{base: k.Int(name)} }

// Int returns an int or uint32 parameter.
func (k *Kernel) Int(name string) Int { return k.loadParameter(k.signature.Params().Lookup(name)) }

// Splat returns a parameter of 32 or 64 bits in every lane.
func (k *Kernel) Splat(name string) Vec {
	at, size := k.resolve(k.signature.Params().Lookup(name))
	op := Op{X86: "VBROADCASTSS p, d", NEON: "FMOVS p, t.f; VDUP t.S[0], d.S4", WASM: "I32Load p; I32x4Splat"}
	if size == 8 {
		op = Op{X86: "VBROADCASTSD p, d", NEON: "FMOVD p, t.f; VDUP t.D[0], d.D2", WASM: "I64Load p; I64x2Splat"}
	}
	v := k.Do(op)
	k.last().parameter = at
	return v
}

// Result sets the i-th result, of 32 or 64 bits, to the first lane of v.
func (k *Kernel) Result(i int, v Vec) {
	at, size := k.resolve(k.signature.Results().At(i))
	op := Op{X86: "VMOVSS a.x, p", NEON: "FMOVS a.f, p", WASM: "Get SP; a; I32x4ExtractLane $0, $0; I32Store p"}
	if size == 8 {
		op = Op{X86: "VMOVSD a.x, p", NEON: "FMOVD a.f, p", WASM: "Get SP; a; I64x2ExtractLane $0, $0; I64Store p"}
	}
	k.record(op, nil, v).parameter = at
}

// IntResult sets the i-th result, an int, to n.
func (k *Kernel) IntResult(i int, n Int) {
	at, _ := k.resolve(k.signature.Results().At(i))
	k.record(Op{X86: "MOVQ a, p", NEON: "MOVD a, p", WASM: "Get SP; a; I64Store p"}, nil, n).parameter = at
}

// Local reserves room on the stack, aligned for vectors and not cleared.
func (k *Kernel) Local(bytes int) Ptr {
	return Ptr{base: k.frame(k.reserve(bytes+k.Bytes) + k.Bytes - 1).And(-k.Bytes)}
}

func (k *Kernel) reserve(bytes int) (offset int) {
	offset = k.frameBytes
	k.frameBytes += (bytes + 15) &^ 15
	return offset
}

// frame returns an address in the stack frame. On arm64 the link register lies
// at the stack pointer.
func (k *Kernel) frame(offset int) Int {
	return k.integer(Op{X86: "LEAQ frame, d", NEON: "ADD $8, RSP, d", WASM: "Get SP; I64ExtendI32U"}).Plus(offset)
}
