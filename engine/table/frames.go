package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"
)

// isRemark reports whether a line is a comment, or a fence that was pasted along with the data.
func isRemark(line string) bool {
	return strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "// ") || strings.HasPrefix(line, "```")
}

// skipRemarks returns text from its first line that is neither blank nor a remark.
func skipRemarks(text []byte) []byte {
	for text = bytes.TrimSpace(text); isRemark(view(text)); {
		advance, _, _ := scanLine(text, true)
		text = bytes.TrimSpace(text[advance:])
	}
	return text
}

// isJSON reports whether text starts as an object, or an array of them, does.
func isJSON(head []byte) bool {
	head = skipRemarks(head)
	if inside, isArray := bytes.CutPrefix(head, []byte("[")); isArray {
		head = bytes.TrimSpace(inside)
	}
	return bytes.HasPrefix(head, []byte("{"))
}

// frames cuts JSON into objects: one a line, or else by their braces, which
// also takes an array of objects and indented ones.
type frames struct {
	*bufio.Scanner
	line     int // where the current object starts
	nextLine int
}

func newFrames(r io.Reader, head []byte) *frames {
	f := &frames{Scanner: bufio.NewScanner(r), nextLine: 1}
	f.Buffer(make([]byte, min(2*len(head), 64<<10)), maxRowBytes)
	_, first, _ := scanLine(skipRemarks(head), true)
	if first = bytes.TrimSpace(first); first[0] == '{' && objectEnd(first) == len(first) {
		f.Split(f.byLine)
	} else {
		f.Split(f.byBraces)
	}
	return f
}

// next returns the next object's text, good until the next call.
func (f *frames) next() ([]byte, error) {
	for f.Scan() {
		if object := bytes.TrimSpace(f.Bytes()); len(object) > 0 && !isRemark(view(object)) {
			return object, nil
		}
	}
	f.line = f.nextLine
	return nil, endOf(f.Scanner)
}

func (f *frames) byLine(data []byte, atEOF bool) (int, []byte, error) {
	advance, line, err := scanLine(data, atEOF)
	if advance > 0 {
		f.line, f.nextLine = f.nextLine, f.nextLine+1
	}
	return advance, bytes.TrimPrefix(line, []byte("\ufeff")), err
}

func (f *frames) byBraces(data []byte, atEOF bool) (int, []byte, error) {
	end := len(data) - len(bytes.TrimLeft(data, " \t\r\n,[]"))
	object := data[:0]
	if end == 0 && len(data) > 0 {
		if data[0] != '{' {
			return 0, nil, errors.New("each row must be a JSON object")
		}
		if end = objectEnd(data); end == 0 && atEOF {
			return 0, nil, errors.New("an object is never closed; was the file cut short?")
		}
		object = data[:end]
	}
	if end == 0 {
		return 0, nil, nil
	}
	f.line, f.nextLine = f.nextLine, f.nextLine+bytes.Count(data[:end], []byte("\n"))
	return end, object, nil
}

// objectEnd returns the length of the object that text starts with, or 0 if it does not close.
func objectEnd(text []byte) int {
	depth := 0
	for i := range outsideStrings(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// outsideStrings yields the place of each byte that is in no JSON string.
func outsideStrings(text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, inside := 0, false; i < len(text); i++ {
			switch {
			case text[i] == '"':
				inside = !inside
			case inside && text[i] == '\\':
				i++
			case !inside && !yield(i):
				return
			}
		}
	}
}

// appendWithNulls copies JSON, with null for the NaN and Infinity that Python writes.
func appendWithNulls(dst, text []byte) []byte {
	copied := 0
	for i := range outsideStrings(text) {
		if c := text[i]; i < copied || c != 'N' && c != 'I' && c != '-' {
			continue
		}
		for _, word := range [...]string{"NaN", "Infinity", "-Infinity"} {
			if bytes.HasPrefix(text[i:], []byte(word)) {
				dst, copied = append(append(dst, text[copied:i]...), "null"...), i+len(word)
			}
		}
	}
	return append(dst, text[copied:]...)
}
