package engine

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
)

// Counts are histograms, one a row. A row of zeros stands for a burst that has none.
type Counts = compute.Matrix[uint32]

// Compare gives emit the matrix of Kullback-Leibler divergences, a block of whole
// rows at a time, so that it may be larger than memory. Row i and column j hold
// D(a[i]‖b[j]) in nats, or NaN if either has no counts. A block is good until emit returns.
func Compare(ctx context.Context, m *Machine, a, b Counts, emit func(firstRow int, block compute.Matrix[float32]) error) error {
	// Every block prepares all of b again, so it takes enough rows to repay that while memory allows.
	const leastValues, mostValues, leastRows, repayingRows = 1 << 22, 1 << 26, 16, 256
	library, rows, err := libraryOf(a, b)
	if err != nil {
		return err
	}
	columns := max(b.Rows, 1)
	step := min(max(leastValues/columns, min(repayingRows, mostValues/columns), leastRows), a.Rows)
	block, none := compute.NewMatrix[float32](step, b.Rows), slices.Repeat([]float32{float32(math.NaN())}, b.Rows)
	for row, stored := 0, 0; row < a.Rows; {
		// A block is a run of rows that have counts, or one row that has none.
		run, next := 0, compute.Matrix[float32]{Rows: 1, Cols: b.Rows, Data: none}
		for run < step && stored+run < len(rows) && rows[stored+run] == row+run {
			run++
		}
		if run > 0 {
			next = block.Slice(0, run)
			if err := library.Divergences(ctx, m, next, stored, b); err != nil {
				return err
			}
		}
		if err := emit(row, next); err != nil {
			return err
		}
		row, stored = row+next.Rows, stored+run
	}
	return nil
}

// Nearest gives emit, for each row j of b, the k rows of a with the least
// D(a[i]‖b[j]): exactly, least first, and without making the matrix. There are
// fewer if a has fewer, and none if b[j] has no counts.
func Nearest(ctx context.Context, m *Machine, a, b Counts, k int, emit func(j int, nearest []int) error) error {
	const blockValues = 1 << 20
	library, rows, err := libraryOf(a, b)
	if err != nil {
		return err
	}
	k = min(max(k, 1), len(rows))
	step := min(max(blockValues/k, 1), b.Rows)
	found := make([]int, step*k)
	for first := 0; first < b.Rows; first += step {
		queries := b.Slice(first, min(first+step, b.Rows))
		if err := library.TopK(ctx, m, found[:queries.Rows*k], k, queries); err != nil {
			return err
		}
		for j := range queries.Rows {
			nearest := slices.DeleteFunc(found[j*k:][:k], func(i int) bool { return i < 0 })
			for rank, i := range nearest {
				nearest[rank] = rows[i]
			}
			if err := emit(first+j, nearest); err != nil {
				return err
			}
		}
	}
	return nil
}

// libraryOf stores the rows of a that have counts, and lists them.
func libraryOf(a, b Counts) (library *classify.Library, rows []int, err error) {
	if a.Cols != b.Cols {
		return nil, nil, fmt.Errorf("histograms of %d and of %d bins cannot be compared; count both with the same --bins", a.Cols, b.Cols)
	}
	for i := range a.Rows {
		if slices.ContainsFunc(a.Row(i), func(count uint32) bool { return count > 0 }) {
			rows = append(rows, i)
		}
	}
	if len(rows) == 0 {
		return nil, nil, fmt.Errorf("none of the first set's %d histograms has any counts", a.Rows)
	}
	if len(rows) < a.Rows {
		a = a.Take(rows)
	}
	library, err = classify.NewLibrary(a)
	return library, rows, err
}
