package table

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
)

// Reader streams the columns that a model names, in flat memory.
type Reader struct {
	sheet  *Sheet
	places []int
	last   int
	batch  compute.Matrix[float64]
}

// NewReader streams these columns, in this order. The name is for messages.
func NewReader(name string, from io.Reader, columns []string, warn func(string)) (*Reader, error) {
	sheet, err := NewSheet(name, from, Options{Columns: columns, Warn: warn})
	if err != nil {
		return nil, err
	}
	places, err := sheet.header.pick(columns)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	last := slices.Max(append([]int{-1}, places...))
	return &Reader{sheet: sheet, places: places, last: last, batch: compute.Matrix[float64]{Cols: len(columns)}}, nil
}

// Read returns up to maxRows more rows, which are good until the next call. It
// returns io.EOF when none is left.
func (r *Reader) Read(maxRows int) (compute.Matrix[float64], error) {
	r.batch.Rows, r.batch.Data = 0, r.batch.Data[:0]
	for r.batch.Rows < maxRows {
		err := r.sheet.Next()
		if errors.Is(err, io.EOF) && r.batch.Rows > 0 {
			break
		}
		if err == nil {
			err = r.addRow()
		}
		if err != nil {
			return compute.Matrix[float64]{}, err
		}
	}
	return r.batch, nil
}

func (r *Reader) addRow() error {
	rows := r.sheet.rows
	if rows.width() <= r.last {
		return r.sheet.shortRow()
	}
	for _, column := range r.places {
		value, k := rows.number(column)
		if k >= text {
			return r.sheet.badCell(column, k)
		}
		r.batch.Data = append(r.batch.Data, value)
	}
	r.batch.Rows++
	return nil
}
