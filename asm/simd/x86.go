package simd

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

var x86General = [...]reg.GPPhysical{reg.RAX, reg.RCX, reg.RDX, reg.RBX, reg.RSI, reg.RDI, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13, reg.R14, reg.R15}

var x86Views = map[string]reg.Spec{"x": reg.S128, "y": reg.S256, "l": reg.S32, "w": reg.S16, "b": reg.S8}

// assembleX86 returns the assembly file of AVX2 and AVX-512 kernels. avo checks
// each instruction's form and notes the features that a function needs.
func assembleX86(kernels []*Kernel, constants *pool) ([]byte, error) {
	avo := build.NewContext()
	if len(constants.words) > 0 {
		avo.StaticGlobal("constants")
		avo.DataAttributes(attr.RODATA | attr.NOPTR)
		for i := 0; i < len(constants.words); i += 2 {
			avo.AppendDatum(operand.U64(pair(constants.words[i:])))
		}
	}
	for _, k := range kernels {
		avo.Function(k.name + string(k.Target))
		avo.Signature(k.signature)
		avo.AllocLocal(k.frameBytes)
		if k.frameBytes <= maxNoSplitFrame {
			avo.Attributes(attr.NOSPLIT)
		}
		for _, s := range k.steps {
			for _, instruction := range s.instructions(k.Target) {
				if err := k.addX86(avo, s, instruction); err != nil {
					return nil, fmt.Errorf("%s on %s: %s: %w", k.name, k.Target, instruction, err)
				}
			}
		}
	}
	file, err := avo.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	text, err := printer.NewGoAsm(printer.Config{Name: "asm"}).Print(file)
	_, body, _ := strings.Cut(string(text), "\n\n") // without avo's banner
	return []byte(body), err
}

func (k *Kernel) addX86(avo *build.Context, s *step, instruction string) error {
	if label, ok := strings.CutSuffix(instruction, ":"); ok {
		avo.Label(label)
		return nil
	}
	words := strings.Fields(strings.ReplaceAll(instruction, ",", " "))
	opcode := words[0]
	var operands []reflect.Value
	for _, word := range words[1:] {
		if s.isFolded(word) && s.loadBytes < k.Bytes {
			opcode = withBroadcast(opcode)
		}
		operands = append(operands, reflect.ValueOf(k.x86Operand(s, opcode, word)))
	}
	method := reflect.ValueOf(avo).MethodByName(opcode)
	if !method.IsValid() {
		return fmt.Errorf("avo has no %s", opcode)
	}
	method.Call(operands)
	_, err := avo.Result()
	return err
}

func (s *step) isFolded(word string) bool { return s.folded >= 0 && word == string(rune('A'+s.folded)) }

func (k *Kernel) x86Operand(s *step, opcode, word string) operand.Op {
	switch {
	case opcode[0] == 'J':
		return operand.LabelRef(word)
	case word[0] == '$':
		return x86Immediate(opcode, word[1:])
	case word == "constants":
		return operand.NewDataAddr(operand.NewStaticSymbol(word), 0)
	case word == "frame":
		return operand.NewStackAddr(0)
	case word == "p":
		return s.parameter
	case word == "m" || s.isFolded(word):
		at := operand.Mem{Base: x86General[s.address.base.reg.number], Disp: s.address.offset}
		if index := s.address.index.reg; index != nil {
			at = at.Idx(x86General[index.number], uint8(s.address.scale))
		}
		return at
	}
	r := s.register(word[0])
	_, view, _ := strings.Cut(word, ".")
	spec, narrowed := x86Views[view]
	switch {
	case r.class == predicate:
		return reg.Opmask.Lookup(reg.Index(r.number+1), reg.S64)
	case r.class == general && narrowed:
		return reg.GeneralPurpose.Lookup(x86General[r.number].PhysicalIndex(), spec)
	case r.class == general:
		return x86General[r.number]
	case !narrowed:
		spec = map[Target]reg.Spec{AVX2: reg.S256, AVX512: reg.S512}[k.Target]
	}
	return reg.Vector.Lookup(reg.Index(r.number), spec)
}

func x86Immediate(opcode, digits string) operand.Op {
	n, err := strconv.ParseInt(digits, 0, 64)
	switch {
	case err != nil:
		panic(err)
	case opcode[0] == 'V' || opcode[0] == 'K' || strings.HasPrefix(opcode, "SH"):
		return operand.U8(n)
	case n == int64(int32(n)):
		return operand.I32(n)
	}
	return operand.I64(n)
}

func withBroadcast(opcode string) string {
	if plain, zeroing := strings.CutSuffix(opcode, "_Z"); zeroing {
		return plain + "_BCST_Z"
	}
	return opcode + "_BCST"
}

// broadcastBytes returns the size of the element that an AVX-512 instruction
// can broadcast from memory, or 0.
func broadcastBytes(opcode string) int {
	if _, ok := reflect.TypeFor[*build.Context]().MethodByName(withBroadcast(opcode)); !ok {
		return 0
	}
	if plain := strings.TrimSuffix(opcode, "_Z"); strings.HasSuffix(plain, "PD") || strings.Contains(plain, "Q") {
		return 8
	}
	return 4
}
