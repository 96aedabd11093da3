package compute

import "github.com/rfprint/rfprint/engine/internal/dsp"

// Element is a type that a Matrix can hold.
type Element interface {
	~float32 | ~float64 | ~uint32 | ~complex64
}

// Matrix is a dense table stored row after row.
type Matrix[T Element] struct {
	Rows, Cols int
	Data       []T
}

// NewMatrix returns a matrix of zeros.
func NewMatrix[T Element](rows, cols int) Matrix[T] {
	data := make([]T, rows*cols)
	preferHugePages(data)
	return Matrix[T]{Rows: rows, Cols: cols, Data: data}
}

// Row returns row i, sharing the matrix's memory.
func (m Matrix[T]) Row(i int) []T { return m.Data[i*m.Cols : (i+1)*m.Cols : (i+1)*m.Cols] }

// Slice returns rows from up to to, sharing the matrix's memory.
func (m Matrix[T]) Slice(from, to int) Matrix[T] {
	return Matrix[T]{Rows: to - from, Cols: m.Cols, Data: m.Data[from*m.Cols : to*m.Cols]}
}

// Take returns a copy of the given rows, in the given order.
func (m Matrix[T]) Take(rows []int) Matrix[T] {
	taken := NewMatrix[T](len(rows), m.Cols)
	for i, row := range rows {
		copy(taken.Row(i), m.Row(row))
	}
	return taken
}

// Append adds a row of Cols values.
func (m *Matrix[T]) Append(row []T) {
	m.Data = append(m.Data, row[:m.Cols]...)
	m.Rows++
}

// Widen returns x in float64, in a buffer that grows as it must.
func Widen(buffer *[]float64, x Matrix[float32]) Matrix[float64] {
	wide := dsp.Resize(buffer, len(x.Data))
	for i, v := range x.Data {
		wide[i] = float64(v)
	}
	return Matrix[float64]{Rows: x.Rows, Cols: x.Cols, Data: wide}
}
