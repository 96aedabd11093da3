package simd

import "fmt"

// flow says how a step changes the order of execution.
type flow int

const (
	straight flow = iota
	branch
	loopStart
	loopEnd
)

// Cond is a comparison of integers. It reads its registers whenever it is tested.
type Cond struct {
	relation relation
	left     Int
	right    Int // or, if unset, constant
	constant int
}

// relation numbers its values so that ^1 negates one.
type relation int

const (
	less relation = iota
	atLeast
	equal
	unequal
)

var relations = [...]struct{ x86, neon, wasm string }{
	less: {"JLT", "BLT", "I64LtS"}, atLeast: {"JGE", "BGE", "I64GeS"},
	equal: {"JEQ", "BEQ", "I64Eq"}, unequal: {"JNE", "BNE", "I64Ne"},
}

// Less is n < m.
func (n Int) Less(m Int) Cond { return Cond{relation: less, left: n, right: m} }

// Equal is n == m.
func (n Int) Equal(m Int) Cond { return Cond{relation: equal, left: n, right: m} }

// AtLeast is n >= c.
func (n Int) AtLeast(c int) Cond { return Cond{relation: atLeast, left: n, constant: c} }

// Is is n == c.
func (n Int) Is(c int) Cond { return Cond{relation: equal, left: n, constant: c} }

// Not is the opposite of c.
func (c Cond) Not() Cond {
	c.relation ^= 1
	return c
}

// jump records a jump to label if taken holds. WebAssembly has no labels: there
// it tests wasmCond, and passes that to wasmUse.
func (k *Kernel) jump(taken Cond, label string, wasmCond Cond, wasmUse string) *step {
	test, args := Op{X86: "CMPQ a, $#", NEON: "CMP $#, a", WASM: "a; I64Const $#"}.With(taken.constant), []Arg{taken.left}
	if taken.right.reg != nil {
		test, args = Op{X86: "CMPQ a, b", NEON: "CMP b, a", WASM: "a; b"}, append(args, taken.right)
	}
	s := k.record(Op{
		X86:  test.X86 + "; " + relations[taken.relation].x86 + " " + label,
		NEON: test.NEON + "; " + relations[taken.relation].neon + " " + label,
		WASM: test.WASM + "; " + relations[wasmCond.relation].wasm + "; " + wasmUse,
	}, nil, args...)
	s.flow = branch
	return s
}

func (k *Kernel) newLabel(name string) string {
	k.labels++
	return fmt.Sprint(name, k.labels)
}

func (k *Kernel) mark(f flow, native, wasm string) {
	k.record(Op{X86: native, NEON: native, WASM: wasm}, nil).flow = f
}

// If runs then if c holds. Registers that it makes do not outlive it: use Set.
func (k *Kernel) If(c Cond, then func()) {
	end := k.newLabel("end")
	k.jump(c.Not(), end, c, "If")
	then()
	k.mark(branch, end+":", "End")
}

// IfElse runs then if c holds, and otherwise otherwise.
func (k *Kernel) IfElse(c Cond, then, otherwise func()) {
	other, end := k.newLabel("else"), k.newLabel("end")
	k.jump(c.Not(), other, c, "If")
	then()
	k.mark(branch, "JMP "+end+"; "+other+":", "Else")
	otherwise()
	k.mark(branch, end+":", "End")
}

// DoWhile runs body, and again for as long as c holds.
func (k *Kernel) DoWhile(c Cond, body func()) {
	top := k.newLabel("loop")
	k.mark(loopStart, top+":", "Loop")
	body()
	k.jump(c, top, c, "BrIf $0; End").flow = loopEnd
}

// While runs body for as long as c holds.
func (k *Kernel) While(c Cond, body func()) { k.If(c, func() { k.DoWhile(c, body) }) }

// Repeat runs body n times.
func (k *Kernel) Repeat(n Int, body func()) {
	left := n.Copy()
	k.While(left.AtLeast(1), func() {
		body()
		left.Advance(-1)
	})
}

// Return leaves the function. The end of a kernel needs none.
func (k *Kernel) Return() {
	k.record(Op{X86: "VZEROUPPER; RET", NEON: "RET", WASM: "RET"}, nil).flow = branch
}

// Weave records n strands and deals out their instructions in turn, so that one
// strand's long chain of results waits beside the others'. Strands may share
// registers, but must not branch, or read what another strand stores.
func (k *Kernel) Weave(n int, strand func(i int)) {
	k.weaves++
	weave := k.weaves
	for i := range n {
		start := len(k.steps)
		strand(i)
		for _, s := range k.steps[start:] {
			if s.flow != straight {
				panic(k.name + ": a strand branches")
			}
			s.weave, s.strand = weave, i
		}
	}
}
