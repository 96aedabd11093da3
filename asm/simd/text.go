package simd

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// placeholder matches the letters of an Op, and the view .f.
var placeholder = regexp.MustCompile(`\b[a-dA-Cmopt]\b(\.f\b)?`)

// register returns what a letter of an Op stands for.
func (s *step) register(letter byte) *register {
	switch letter {
	case 'd':
		return s.result
	case 't':
		return s.spare
	}
	return s.args[letter|0x20-'a']
}

// instructions lists those of s, after the copy that a tied result may need.
func (s *step) instructions(t Target) []string {
	var all []string
	if s.tied >= 0 && s.args[s.tied].number != s.result.number {
		moves := [...]Op{
			general:   {X86: "MOVQ %c, d", NEON: "MOVD %c, d", WASM: "%c"},
			vector:    {X86: "VMOVAPS %c, d", NEON: "VMOV %c.B16, d.B16", WASM: "%c"},
			predicate: {X86: "KMOVQ %c, d"},
		}
		all = append(all, fmt.Sprintf(moves[s.result.class].on(t), 'a'+s.tied))
	}
	if s.text != "" {
		all = append(all, strings.Split(s.text, "; ")...)
	}
	return all
}

func (r *register) String() string { return fmt.Sprintf("%c%d", "RV"[r.class], r.number) }

// spell fills in the letters of a NEON or WebAssembly instruction.
func (s *step) spell(instruction string) string {
	return placeholder.ReplaceAllStringFunc(instruction, func(letter string) string {
		switch {
		case letter == "m":
			return fmt.Sprintf("%d(%v)", s.address.offset, s.address.base.reg)
		case letter == "o":
			return fmt.Sprint("$", s.address.offset)
		case letter == "p":
			return s.parameter.Asm()
		case strings.HasSuffix(letter, ".f"):
			return fmt.Sprint("F", s.register(letter[0]).number)
		}
		return s.register(letter[0]).String()
	})
}

func (s *step) neon() (lines []string) {
	for _, instruction := range s.instructions(NEON) {
		encoding, rest, _ := strings.Cut(instruction, " ")
		word, err := strconv.ParseUint(encoding, 0, 32)
		if err != nil {
			lines = append(lines, s.spell(instruction))
			continue
		}
		for i, letter := range placeholder.FindAllString(rest, -1) {
			word |= uint64(s.register(letter[0]).number) << [...]int{0, 5, 16}[i]
		}
		lines = append(lines, fmt.Sprintf("WORD $0x%08x // %s", word, s.spell(rest)))
	}
	return lines
}

func (s *step) wasm() []string {
	all := s.instructions(WASM)
	if len(all) == 0 {
		return nil
	}
	for i, instruction := range all {
		switch {
		case instruction == "m":
			all[i] = fmt.Sprintf("Get %v; I32WrapI64", s.address.base.reg)
		case len(instruction) == 1:
			all[i] = "Get " + s.spell(instruction)
		default:
			all[i] = s.spell(instruction)
		}
	}
	if s.result != nil {
		all = append(all, "Set "+s.result.String())
	}
	return []string{strings.Join(all, "; ")}
}

// maxNoSplitFrame is well inside the room that a function may use unchecked.
const maxNoSplitFrame = 256

// assembleText returns the assembly file of NEON or WebAssembly kernels.
func assembleText(kernels []*Kernel, constants *pool) []byte {
	var out bytes.Buffer
	out.WriteString("#include \"textflag.h\"\n")
	for _, k := range kernels {
		flag, lines := "NOSPLIT", (*step).neon
		if k.frameBytes > maxNoSplitFrame {
			flag = "0"
		}
		if k.Target == WASM {
			lines = (*step).wasm
		}
		fmt.Fprintf(&out, "\nTEXT ·%s%s(SB), %s, $%d-%d\n", k.name, k.Target, flag, k.frameBytes, k.signature.Bytes())
		for _, s := range k.steps {
			for _, line := range lines(s) {
				if !strings.HasSuffix(line, ":") {
					out.WriteByte('\t')
				}
				fmt.Fprintln(&out, line)
			}
		}
	}
	if len(constants.words) > 0 {
		out.WriteByte('\n')
		for i := 0; i < len(constants.words); i += 2 {
			fmt.Fprintf(&out, "DATA constants<>+%d(SB)/8, $0x%016x\n", 4*i, pair(constants.words[i:]))
		}
		fmt.Fprintf(&out, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 4*len(constants.words))
	}
	return out.Bytes()
}
