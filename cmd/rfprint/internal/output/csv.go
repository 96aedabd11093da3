package output

import (
	"io"
	"strings"

	"github.com/rfprint/rfprint/engine/table"
)

type csvEncoder struct {
	lines
	columns    []Column
	onTerminal bool
}

func newCSV(w io.Writer, columns []Column, onTerminal bool) *csvEncoder {
	e := &csvEncoder{lines: lines{w: w}, columns: columns, onTerminal: onTerminal}
	for i, column := range columns {
		if i > 0 {
			e.buffer = append(e.buffer, ',')
		}
		e.buffer = e.appendText(e.buffer, column.Name)
	}
	e.buffer = append(e.buffer, '\n')
	return e
}

func (e *csvEncoder) encode(row []value) error {
	line := e.buffer
	for i := range row {
		if i > 0 {
			line = append(line, ',')
		}
		switch v, kind := &row[i], e.columns[i].Kind; {
		case v.null:
		case kind == Text:
			line = e.appendText(line, v.text)
		case kind == Array:
			line = append(append(append(line, '"'), v.array...), '"')
		default:
			line = appendScalar(line, kind, v)
		}
	}
	e.buffer = line
	return e.endLine()
}

// endsCell has any spreadsheet's separator, not only ours, lest the text after
// one become a cell, and a formula.
var endsCell = [256]bool{',': true, ';': true, '|': true, '\t': true, '"': true, '\r': true, '\n': true}

func needsQuotes(text string) bool {
	for _, c := range []byte(text) {
		if endsCell[c] {
			return true
		}
	}
	return strings.HasPrefix(text, " ")
}

func (e *csvEncoder) appendText(dst []byte, text string) []byte {
	if e.onTerminal {
		text = Harmless(text)
	}
	quoted := needsQuotes(text)
	if quoted {
		dst = append(dst, '"')
	}
	if table.NeedsGuard(text) {
		dst = append(dst, '\'')
	}
	if !quoted {
		return append(dst, text...)
	}
	for _, c := range []byte(text) {
		if dst = append(dst, c); c == '"' {
			dst = append(dst, '"')
		}
	}
	return append(dst, '"')
}
