package recording

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// sampleType is how one sample is stored.
type sampleType struct {
	number
	complex bool
}

// typeAlias returns SigMF's name for what another tool calls a type, in a flag or
// as an extension. URH's numbers count the bits of I and Q together.
func typeAlias(name string) string {
	switch name {
	case "uc8", "complex16u":
		return "cu8"
	case "cs8", "sc8", "complex16s":
		return "ci8"
	case "cs16", "sc16", "complex32s":
		return "ci16"
	case "complex32u":
		return "cu16"
	case "cs32", "sc32":
		return "ci32"
	case "fc32", "cfile", "complex", "complex64":
		return "cf32"
	case "fc64", "complex128":
		return "cf64"
	case "f32", "f64", "u8":
		return "r" + name
	case "s8", "s16":
		return "ri" + name[1:]
	}
	return name
}

// parseType reads SigMF's 28 names, with _le optional, and other tools' aliases.
func parseType(text string) (sampleType, error) {
	name, order, _ := strings.Cut(strings.ToLower(strings.TrimSpace(text)), "_")
	name = typeAlias(name)
	components := []string{"f32", "f64", "i32", "i16", "i8", "u32", "u16", "u8"}
	if name == "" || name[0] != 'c' && name[0] != 'r' || !slices.Contains(components, name[1:]) ||
		order != "" && order != "le" && order != "be" {
		return sampleType{}, fmt.Errorf("%.40q is not a sample type; use --type with cu8, ci8, ci16, cf32, cf64, or another of SigMF's, such as ri16_be", text)
	}
	bits, _ := strconv.Atoi(name[2:])
	return sampleType{newNumber(name[1], bits/8, order == "be"), name[0] == 'c'}, nil
}

func (t sampleType) String() string {
	name := "r"
	if t.complex {
		name = "c"
	}
	name += string(t.kind) + strconv.Itoa(8*t.bytes)
	switch {
	case t.bytes == 1:
		return name
	case t.bigEndian:
		return name + "_be"
	}
	return name + "_le"
}

func (t sampleType) sampleBytes() int64 {
	if t.complex {
		return 2 * int64(t.bytes)
	}
	return int64(t.bytes)
}

func (t sampleType) info(format string, samples int64) Info {
	if !t.complex {
		t.number = t.evenlySpaced()
	}
	return Info{Format: format, Type: t.String(), Samples: samples, Real: !t.complex, FullScale: t.fullScale()}
}
