package compute

import (
	"context"
	"math"
)

// Metric is a distance between vectors that an Index can search by.
type Metric uint8

// The metrics.
const (
	Euclidean Metric = iota // see SquaredEuclidean
	Cosine                  // see CosineDistance
)

// Index finds the stored vectors nearest to a query.
type Index struct {
	metric  Metric
	rows    Matrix[float64]
	weights []float64
}

// NewIndex indexes finite rows under one weight for each column.
func NewIndex(metric Metric, rows Matrix[float64], weights []float64) *Index {
	return &Index{metric, rows, weights}
}

// Nearest writes the k nearest rows of each query to dst, nearest first.
func (ix *Index) Nearest(ctx context.Context, _ *Machine, dst []int, k int, queries Matrix[float64]) error {
	between := SquaredEuclidean
	if ix.metric == Cosine {
		between = CosineDistance
	}
	for q := range queries.Rows {
		last, lastRow := -1.0, -1
		for rank := range k {
			best, bestRow := math.Inf(1), -1
			for i := range ix.rows.Rows {
				d := between(queries.Row(q), ix.rows.Row(i), ix.weights)
				if d < best && (d > last || d == last && i > lastRow) {
					best, bestRow = d, i
				}
			}
			dst[q*k+rank], last, lastRow = bestRow, best, bestRow
		}
	}
	return ctx.Err()
}
