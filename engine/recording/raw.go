package recording

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"unicode"
)

// rawType returns the type of headerless samples.
func rawType(name string, h Hints) (sampleType, Origin, error) {
	if h.Type != "" {
		t, err := parseType(h.Type)
		return t, FromFlag, err
	}
	if t, ok := typeByName(name); ok {
		return t, FromName, nil
	}
	if extension(name) == dataExtension {
		return sampleType{}, "", errors.New("its .sigmf-meta file is missing; put it back, or pass --type (cu8, ci8, ci16, cf32, ...)")
	}
	return sampleType{}, "", errors.New("the name does not say how samples are stored; pass --type (cu8, ci8, ci16, cf32, ...)")
}

func describeRaw(c content, name string, head []byte, h Hints) (*layout, error) {
	t, origin, err := rawType(name, h)
	if err != nil {
		return nil, err
	}
	p, _ := framed(t, 1, false, h)
	l := p.layout("raw", p.wholeSamples(c.size, h))
	l.info.TypeFrom = origin
	return l, checkStored(c, l, head, h)
}

// checkStored refuses bytes that cannot be samples of the layout's type. The head
// starts at the first sample.
func checkStored(c content, l *layout, head []byte, h Hints) (err error) {
	p := l.packing
	if len(head) == headBytes && len(bytes.Trim(head, "\x00")) == 0 { // padding says nothing
		steps, skipped, _ := p.locate(l.info.Samples / 4 * 2)
		if head, err = c.peek(steps*p.i.step+skipped, headBytes); err != nil {
			return err
		}
	}
	return checkSamples(p.i.number, head, h)
}

func checkSamples(n number, head []byte, h Hints) error {
	if isText(head) {
		if bytes.HasPrefix(head, []byte("version https://git-lfs")) {
			return errors.New("it is text, not samples: a Git LFS pointer; fetch the recording with git lfs pull")
		}
		return fmt.Errorf("it is text, not samples (it starts %.24q); download or export it again", head)
	}
	if n.kind != floating || n.bytes != 4 {
		return nil
	}
	doubt := doubtFloats(n, head)
	if doubt == "" {
		return nil
	}
	if h.Type != "" {
		h.warnf("reading 32-bit floats as --type says, but %s", doubt)
		return nil
	}
	return fmt.Errorf("it is labelled as 32-bit floats, but %s; pass the right --type", doubt)
}

// isText reports whether head reads as words. Quiet 8-bit samples can be all
// printable, but then they hold no space or markup.
func isText(head []byte) bool {
	const leastBytes = 9 // "Not Found"
	strange := 0
	for _, r := range string(head) {
		if r == unicode.ReplacementChar {
			strange++
		} else if unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' {
			return false
		}
	}
	return len(head) >= leastBytes && strange <= len(head)/100 && bytes.ContainsAny(head, " \n<\"") &&
		bytes.ContainsFunc(head, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// doubtFloats says why head does not look like float32 values, or returns "".
//
// Half of a float64 is the tail of its fraction. As a float32 that is zero or of
// any size at all, while the whole is of an ordinary size.
func doubtFloats(single number, head []byte) string {
	double := newNumber(floating, 8, single.bigEndian)
	tailAt := 0
	if single.bigEndian {
		tailAt = 4
	}
	var pairs, ordinary, wildTails, zeroTails, huge, changes int
	var before float64
	for ; len(head) >= 8; head = head[8:] {
		if double.word(head) == 0 {
			continue
		}
		pairs++
		size, tail := math.Abs(double.stored(head)), math.Abs(single.stored(head[tailAt:]))
		ordinary += count(size > 1e-12 && size < 1e12)
		zeroTails += count(tail == 0)
		wildTails += count(tail != 0 && !(tail > 1e-18 && tail < 1e9))
		huge += count(!(tail < 1e20))
		changes += count(size != before)
		before = size
	}
	const leastPairs = 16
	switch {
	case 10*ordinary >= 9*pairs && (4*wildTails > pairs || zeroTails == pairs && changes >= 4*leastPairs):
		return "it looks like 64-bit floats (cf64)"
	case pairs >= leastPairs && 5*huge > pairs:
		return "its values are absurd or NaN, as integers (cu8, ci16) would be"
	}
	return ""
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
