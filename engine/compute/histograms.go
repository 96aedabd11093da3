package compute

import (
	"context"
	"math"
)

// HistogramIndex compares stored histograms with queries by Divergence(stored, query).
type HistogramIndex struct{ rows Matrix[uint32] }

// NewHistogramIndex indexes histograms, none of which may be all zeros.
func NewHistogramIndex(counts Matrix[uint32]) *HistogramIndex { return &HistogramIndex{counts} }

// Nearest writes the k nearest rows of each query to dst, nearest first.
func (ix *HistogramIndex) Nearest(ctx context.Context, _ *Machine, dst []int, k int, queries Matrix[uint32]) error {
	for q := range queries.Rows {
		last, lastRow := -1.0, -1
		for rank := range k {
			best, bestRow := math.Inf(1), -1
			for i := range ix.rows.Rows {
				d := Divergence(ix.rows.Row(i), queries.Row(q))
				if d < best && (d > last || d == last && i > lastRow) {
					best, bestRow = d, i
				}
			}
			dst[q*k+rank], last, lastRow = bestRow, best, bestRow
		}
	}
	return ctx.Err()
}

// Divergences fills dst with stored rows from first on, against every query.
func (ix *HistogramIndex) Divergences(ctx context.Context, _ *Machine, dst Matrix[float32], first int, queries Matrix[uint32]) error {
	for i := range dst.Rows {
		for q := range queries.Rows {
			dst.Row(i)[q] = float32(Divergence(ix.rows.Row(first+i), queries.Row(q)))
		}
	}
	return ctx.Err()
}
