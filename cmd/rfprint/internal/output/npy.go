package output

import (
	"errors"
	"io"
	"math"
	"slices"

	"github.com/rfprint/rfprint/internal/npy"
)

// npyEncoder writes the float columns as a 2-D array, with NaN for null.
type npyEncoder[T float32 | float64] struct {
	rows   *npy.RowWriter[T]
	places []int
	row    []T
}

func newNPY(w io.Writer, columns []Column) (encoder, error) {
	var places []int
	for i, column := range columns {
		if column.Kind.isFloat() {
			places = append(places, i)
		}
	}
	if places == nil {
		return nil, errors.New("these rows make no array of numbers; write .csv, .jsonl or .parquet")
	}
	if slices.ContainsFunc(columns, func(c Column) bool { return c.Kind == Float }) {
		return newNPYOf[float64](w, places)
	}
	return newNPYOf[float32](w, places)
}

func newNPYOf[T float32 | float64](w io.Writer, places []int) (encoder, error) {
	rows, err := npy.NewRowWriter[T](w, len(places))
	return &npyEncoder[T]{rows: rows, places: places, row: make([]T, len(places))}, err
}

func (e *npyEncoder[T]) encode(row []value) error {
	for i, place := range e.places {
		if e.row[i] = T(row[place].float); row[place].null {
			e.row[i] = T(math.NaN())
		}
	}
	return e.rows.Write(e.row)
}

func (e *npyEncoder[T]) flush() error  { return nil }
func (e *npyEncoder[T]) finish() error { return e.rows.Close() }
