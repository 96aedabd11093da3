package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/rfprint/rfprint/internal/bulkjson"
)

const maxNameBytes = 1 << 10

// objects is the rows of a JSON Lines file. Nested values become columns of
// their own: {"f":[1,2],"a":{"b":3}} has f_0, f_1 and a_b.
type objects struct {
	frames *frames
	parser bulkjson.Parser
	header *header
	places map[string]int // of each name, exactly as written
	cells  []member
	row    int

	name     []byte // of the value being placed
	previous int    // the column placed last; the next is nearly always the one after
	mended   []byte
}

// member is a cell, which counts only in the row that set it.
type member struct {
	value bulkjson.Value
	row   int
}

// newObjects learns the columns from the first rows, and adds any later ones to h as they come.
func newObjects(r io.Reader, head []byte, h *header) *objects {
	o := &objects{frames: newFrames(bytes.NewReader(head), head), header: h, places: map[string]int{}}
	for range sampleRows {
		if o.next() != nil {
			break // reading the rows in earnest will report it
		}
	}
	o.frames = newFrames(r, head)
	return o
}

func (o *objects) next() error {
	text, err := o.frames.next()
	if err != nil {
		return err
	}
	value, err := o.parser.Parse(text)
	if err != nil {
		o.mended = appendWithNulls(o.mended[:0], text)
		if value, err = o.parser.Parse(o.mended); err != nil {
			return err
		}
	}
	if value.Kind() != bulkjson.Object {
		return errors.New("each row must be a JSON object")
	}
	o.row, o.previous, o.name = o.row+1, -1, o.name[:0]
	return o.placeMembers(value)
}

func (o *objects) placeMembers(parent bulkjson.Value) error {
	if len(o.name) > 0 {
		o.name = append(o.name, '_')
	}
	prefix, index := len(o.name), int64(0)
	for name, value := range parent.All() {
		o.name = append(o.name[:prefix], name...)
		if parent.Kind() == bulkjson.Array {
			o.name, index = strconv.AppendInt(o.name, index, 10), index+1
		}
		var err error
		if value.Kind() == bulkjson.Array || value.Kind() == bulkjson.Object {
			err = o.placeMembers(value)
		} else {
			err = o.place(value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *objects) place(value bulkjson.Value) error {
	column := o.previous + 1
	if column >= len(o.cells) || o.header.names[column] != string(o.name) {
		var known bool
		if column, known = o.places[string(o.name)]; !known {
			switch {
			case len(o.cells) == maxColumns:
				return errManyColumns
			case len(o.name) > maxNameBytes:
				return fmt.Errorf("a key is longer than %d bytes", maxNameBytes)
			}
			column = o.header.add(string(o.name))
			o.places[o.header.names[column]], o.cells = column, append(o.cells, member{})
		}
	}
	o.cells[column], o.previous = member{value, o.row}, column
	return nil
}

func (o *objects) line() int { return o.frames.line }

// width is every column, since a key that is absent is a missing value.
func (o *objects) width() int { return maxColumns }

func (o *objects) value(column int) bulkjson.Value {
	if cell := o.cells[column]; cell.row == o.row {
		return cell.value
	}
	return bulkjson.Value{}
}

func (o *objects) text(column int) string {
	if value := o.value(column); value.Kind() != bulkjson.String {
		return value.String()
	}
	return view(o.value(column).Bytes())
}

func (o *objects) number(column int) (float64, kind) {
	switch value := o.value(column); value.Kind() {
	case bulkjson.Number:
		return value.Float(), number
	case bulkjson.String:
		return notation{decimal: '.'}.parse(view(value.Bytes()))
	case bulkjson.Null:
		return math.NaN(), missing
	}
	return math.NaN(), text
}
