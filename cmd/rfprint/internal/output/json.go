package output

import (
	"io"
	"math"
	"unicode/utf8"
)

type jsonEncoder struct {
	lines
	columns []Column
	keys    [][]byte // each with the comma before it and the colon after
}

func newJSON(w io.Writer, columns []Column) *jsonEncoder {
	e := &jsonEncoder{lines: lines{w: w}, columns: columns, keys: make([][]byte, len(columns))}
	for i, column := range columns {
		if i > 0 {
			e.keys[i] = []byte{','}
		}
		e.keys[i] = append(appendJSONText(e.keys[i], column.Name), ':')
	}
	return e
}

func (e *jsonEncoder) encode(row []value) error {
	line := append(e.buffer, '{')
	for i := range row {
		line = append(line, e.keys[i]...)
		switch v, kind := &row[i], e.columns[i].Kind; {
		case v.null:
			line = append(line, "null"...)
		case kind == Text:
			line = appendJSONText(line, v.text)
		case kind == Array:
			line = append(line, v.array...)
		case kind == Float:
			line = appendJSONFloat(line, v.float, 64)
		case kind == Float32:
			line = appendJSONFloat(line, float64(float32(v.float)), 32)
		default:
			line = appendScalar(line, kind, v)
		}
	}
	e.buffer = append(line, '}')
	return e.endLine()
}

// appendJSONFloat writes null for the values that JSON lacks.
func appendJSONFloat(dst []byte, x float64, bits int) []byte {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return append(dst, "null"...)
	}
	return appendFloat(dst, x, bits)
}

func appendJSONArray(dst []byte, x []float64, bits int) []byte {
	dst = append(dst, '[')
	for i, one := range x {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendJSONFloat(dst, one, bits)
	}
	return append(dst, ']')
}

// appendJSONText escapes more than encoding/json does, since JSON is read on
// terminals too. Bytes that are not UTF-8 become U+FFFD.
func appendJSONText(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r >= ' ' && r <= '~':
			dst = append(dst, byte(r))
		case isControl(r):
			dst = append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return append(dst, '"')
}
