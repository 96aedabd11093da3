package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/npy"
)

// sender is all that tells whose a burst may be.
type sender struct{ folder, device string }

// pooler adds up histograms, size to a row, and starts a new row for a new sender.
type pooler struct {
	engine.Counts
	size, filled int
	last         sender
}

// add takes a histogram, or NaN values for a burst that has none.
func (p *pooler) add(from sender, counts []float64) error {
	if p.Rows == 0 || p.filled == p.size || from != p.last {
		p.Rows, p.Cols, p.Data = p.Rows+1, len(counts), append(p.Data, make([]uint32, len(counts))...)
		p.filled, p.last = 0, from
	}
	p.filled++
	row, missing := p.Row(p.Rows-1), 0
	for j, count := range counts {
		switch sum := float64(row[j]) + count; {
		case math.IsNaN(count):
			missing++
		case count < 0 || count != math.Trunc(count) || sum > math.MaxUint32:
			return fmt.Errorf("%v is not a count; --counts takes whole numbers from 0 to %d, not shares or samples", count, uint32(math.MaxUint32))
		default:
			row[j] = uint32(sum)
		}
	}
	if missing > 0 && missing < len(counts) {
		return errors.New("some of its bins are missing; write 0 for an empty bin")
	}
	return nil
}

// readCounts reads two sets of histograms. Two tables' bins match by name.
func (a *app) readCounts(ctx context.Context, paths []string, f compareFlags) (sets [2]engine.Counts, err error) {
	var bins []string
	for i, path := range paths {
		t, err := consume(ctx, path, func(r io.Reader) (*table.Table, error) { return a.parseCounts(path, bufio.NewReader(r)) })
		if err == nil && bins != nil && len(bins) == len(t.Columns) {
			t, err = t.Select(bins)
		}
		if err != nil {
			return sets, err
		}
		p := pooler{size: f.pool}
		for row := range t.Values.Rows {
			var from sender
			if t.Labels != nil {
				from.device = t.Labels[row]
			}
			if err := p.add(from, t.Values.Row(row)); err != nil {
				return sets, fmt.Errorf("%s: row %d: %w", path, row, err)
			}
		}
		sets[i], bins = p.Counts, t.Columns
	}
	return sets, nil
}

func (a *app) parseCounts(name string, r *bufio.Reader) (*table.Table, error) {
	if magic, _ := r.Peek(len(npy.Magic)); string(magic) != npy.Magic {
		return table.Parse(name, r, table.Options{Warn: a.warn})
	}
	values, err := readMatrix(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &table.Table{Name: name, Values: values}, nil
}

// readMatrix reads a .npy file of real numbers. A 1-D array is one row.
func readMatrix(r io.Reader) (x compute.Matrix[float64], err error) {
	h, err := npy.ReadHeader(r)
	if err != nil {
		return x, err
	}
	read, known := map[npy.DType]func(io.Reader, npy.Header) ([]float64, error){
		npy.TypeOf[int8](): readAs[int8], npy.TypeOf[int16](): readAs[int16], npy.TypeOf[int32](): readAs[int32], npy.TypeOf[int64](): readAs[int64],
		npy.TypeOf[uint8](): readAs[uint8], npy.TypeOf[uint16](): readAs[uint16], npy.TypeOf[uint32](): readAs[uint32], npy.TypeOf[uint64](): readAs[uint64],
		npy.TypeOf[float32](): readAs[float32], npy.TypeOf[float64](): readAs[float64],
	}[h.DType]
	switch {
	case !known:
		return x, fmt.Errorf("its type %s does not hold counts; leave out --counts for samples, or save it with astype(int)", h.DType)
	case len(h.Shape) < 1 || len(h.Shape) > 2 || h.Items() == 0:
		return x, fmt.Errorf("its shape is %v; --counts takes one histogram a row", h.Shape)
	}
	byColumn := h.Fortran
	h.Fortran = false
	items, err := read(r, h)
	if err != nil {
		return x, err
	}
	x.Cols = int(h.Shape[len(h.Shape)-1])
	if x.Rows, x.Data = len(items)/x.Cols, items; byColumn {
		x.Data = make([]float64, len(items))
		for i, item := range items {
			x.Row(i % x.Rows)[i/x.Rows] = item
		}
	}
	return x, nil
}

func readAs[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64](r io.Reader, h npy.Header) ([]float64, error) {
	_, items, err := npy.ReadItems[T](r, h, table.MaxCells*int64(h.Bytes))
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = float64(item)
	}
	return values, err
}
