package output

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// alignedEncoder holds back one page of rows at a time, and widens the columns
// to fit it. Columns never narrow, so a long table settles after a page or two.
type alignedEncoder struct {
	lines
	columns []Column
	widths  []int
	page    []byte // the held cells' text, end to end
	cells   []heldCell
}

type heldCell struct{ bytes, width int }

const (
	pageBytes = 64 << 10
	columnGap = 2
	// One outsize cell sticks out, rather than pad every later row.
	widestColumn = 160
)

func newAligned(w io.Writer, columns []Column) *alignedEncoder {
	e := &alignedEncoder{lines: lines{w: w}, columns: columns, widths: make([]int, len(columns))}
	for i, column := range columns {
		e.hold(i, appendHarmless(e.page, column.Name))
	}
	return e
}

// hold takes the page with one more cell on its end.
func (e *alignedEncoder) hold(column int, page []byte) {
	text := page[len(e.page):]
	width := len(text)
	if slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf }) {
		width = displayWidth(text)
	}
	e.page, e.cells = page, append(e.cells, heldCell{len(text), width})
	e.widths[column] = max(e.widths[column], min(width, widestColumn))
}

func displayWidth(text []byte) (width int) {
	for state := -1; len(text) > 0; {
		var w int
		_, text, w, state = uniseg.FirstGraphemeCluster(text, state)
		width += w
	}
	return width
}

func (e *alignedEncoder) encode(row []value) error {
	for i := range row {
		e.hold(i, appendReadable(e.page, &e.columns[i], &row[i]))
	}
	if len(e.page)+len(e.cells) < pageBytes {
		return nil
	}
	return e.flush()
}

func appendReadable(dst []byte, column *Column, v *value) []byte {
	switch size := math.Abs(v.float); {
	case v.null:
		return append(dst, cmp.Or(column.Null, "-")...)
	case column.Kind == Text:
		return appendHarmless(dst, v.text)
	case column.Kind == Array:
		return append(dst, v.array...)
	case !column.Kind.isFloat():
		return appendScalar(dst, column.Kind, v)
	case column.Decimals > 0 && size < 1e15:
		return strconv.AppendFloat(dst, v.float, 'f', column.Decimals, 64)
	case size >= 1e5 && size < 1e15:
		return strconv.AppendFloat(dst, v.float, 'f', 0, 64)
	}
	return strconv.AppendFloat(dst, v.float, 'g', 6, 64)
}

func (e *alignedEncoder) flush() error {
	text := e.page
	for row := range slices.Chunk(e.cells, max(1, len(e.columns))) {
		for i, cell := range row {
			before, after := 0, max(0, e.widths[i]-cell.width)
			if kind := e.columns[i].Kind; kind == Int || kind.isFloat() {
				before, after = after, before
			}
			e.buffer = appendSpaces(append(appendSpaces(e.buffer, before), text[:cell.bytes]...), after+columnGap)
			text = text[cell.bytes:]
		}
		e.buffer = bytes.TrimRight(e.buffer, " ")
		if err := e.endLine(); err != nil {
			return err
		}
	}
	e.page, e.cells = e.page[:0], e.cells[:0]
	return e.lines.flush()
}

func (e *alignedEncoder) finish() error { return e.flush() }

func appendSpaces(dst []byte, n int) []byte {
	for range n {
		dst = append(dst, ' ')
	}
	return dst
}
