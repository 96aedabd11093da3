package simd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
)

// Target is an instruction set. Its name ends the names of its functions.
type Target string

// The targets, named as the tiers of package kernels.
const (
	AVX512 Target = "AVX512"
	AVX2   Target = "AVX2"
	NEON   Target = "NEON"
	WASM   Target = "WASM"
)

// IsX86 reports whether t is AVX2 or AVX-512.
func (t Target) IsX86() bool { return t == AVX512 || t == AVX2 }

// Kernel records one function for one target.
type Kernel struct {
	Target    Target
	Lanes     int // 32-bit lanes in a vector
	Bytes     int // the size of a vector
	Registers int // how many vectors can be live at once

	name       string
	signature  *gotypes.Signature
	steps      []*step
	pool       *pool
	poolBase   Ptr
	frameBytes int
	stagingAt  int // the offset in the frame of the buffer for partial vectors, or -1
	labels     int
	weaves     int
	held       heldConstants
}

func newKernel(t Target, name string, signature *gotypes.Signature, constants *pool) *Kernel {
	k := &Kernel{Target: t, Lanes: 4, Registers: 16, name: name, signature: signature, pool: constants, stagingAt: -1}
	switch t {
	case AVX512:
		k.Lanes, k.Registers = 16, 32
	case AVX2:
		k.Lanes = 8
	case NEON:
		k.Registers = 32
	}
	k.Bytes = 4 * k.Lanes
	k.poolBase = Ptr{base: k.integer(Op{X86: "LEAQ constants, d", NEON: "MOVD $constants<>(SB), d", WASM: "I64Const $constants<>(SB)"})}
	return k
}

// Op is an operation, as each target spells it. Instructions are separated by
// "; ". The letters a, b and c stand for the arguments, d for the result, t for
// a spare vector, m for the address, p for a parameter and # for the number
// given to With. The result may share a register with an argument, so only the
// last instruction may write it, unless the operation starts with "d=a" (or b,
// or c): then d starts as a copy of that argument, and overlaps no other.
type Op struct {
	// X86 is in Go's operand order. A capital argument may be read from memory.
	// The views .x, .y, .l, .w and .b are the low 128, 256, 32, 16 and 8 bits.
	X86 string
	// AVX512 replaces X86 on that target.
	AVX512 string
	// NEON is Go assembly, where the view .f is a vector's F register. What Go
	// cannot assemble is an encoding, a mnemonic, and then Rd, Rn and Rm.
	NEON string
	// WASM pushes each lone argument, and leaves the result on the stack. There m
	// pushes the base of the address, and o is its offset.
	WASM string
}

// With returns op with n in place of #.
func (op Op) With(n int) Op {
	fill := strings.NewReplacer("#", fmt.Sprint(n)).Replace
	return Op{fill(op.X86), fill(op.AVX512), fill(op.NEON), fill(op.WASM)}
}

func (op Op) on(t Target) string {
	switch {
	case t == AVX512 && op.AVX512 != "":
		return op.AVX512
	case t.IsX86():
		return op.X86
	case t == NEON:
		return op.NEON
	}
	return op.WASM
}

// Arg is an argument of an Op: a Vec, Mask or Int, or the Ptr that is its address.
type Arg interface{ addTo(*step) }

type class int

const (
	general class = iota
	vector
	predicate
)

// register is a virtual register, until allocate gives it a number.
type register struct {
	class  class
	number int
}

// step is an Op applied to registers.
type step struct {
	text          string
	result, spare *register
	args          []*register
	tied          int // the argument that the result starts as, or -1
	address       *Ptr
	parameter     operand.Mem
	flow          flow
	loadBytes     int // of a plain load or a broadcast, which x86 can fold into its user
	folded        int // the argument that is read from address instead, or -1
	weave, strand int // see Kernel.Weave
}

// reads lists the registers that s needs.
func (s *step) reads() []*register {
	all := slices.Clone(s.args)
	if s.address != nil {
		all = append(all, s.address.base.reg, s.address.index.reg)
	}
	return slices.DeleteFunc(all, func(r *register) bool { return r == nil })
}

func (k *Kernel) record(op Op, result *register, args ...Arg) *step {
	s := &step{text: op.on(k.Target), result: result, tied: -1, folded: -1}
	if s.text == "" {
		panic(fmt.Sprintf("%s: no %s form of %+v", k.name, k.Target, op))
	}
	if rest, tied := strings.CutPrefix(s.text, "d="); tied {
		s.tied, s.text = int(rest[0]-'a'), strings.TrimPrefix(rest[1:], "; ")
	}
	if slices.Contains(placeholder.FindAllString(s.text, -1), "t") || strings.Contains(s.text, " t.") {
		s.spare = &register{class: vector}
	}
	for _, arg := range args {
		arg.addTo(s)
	}
	k.steps = append(k.steps, s)
	return s
}

// Do records an operation that gives a vector.
func (k *Kernel) Do(op Op, args ...Arg) Vec {
	return Vec{k: k, reg: k.record(op, &register{class: vector}, args...).result}
}

// Compare records an operation that gives a mask.
func (k *Kernel) Compare(op Op, args ...Arg) Mask {
	result := &register{class: vector}
	if k.Target == AVX512 {
		result.class = predicate
	}
	return Mask{k, k.record(op, result, args...).result}
}

func (k *Kernel) integer(op Op, args ...Arg) Int {
	return Int{k, k.record(op, &register{class: general}, args...).result}
}

// Effect records an operation with no result, such as a store.
func (k *Kernel) Effect(op Op, args ...Arg) { k.record(op, nil, args...) }

func (k *Kernel) last() *step { return k.steps[len(k.steps)-1] }

var move = Op{X86: "d=a", NEON: "d=a", WASM: "d=a"}
