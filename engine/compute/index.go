package compute

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/kernels"
)

// Index finds the stored vectors nearest to a query. It is safe for concurrent use.
type Index struct {
	search  search[float64]
	metric  Metric
	weights []float64
}

// NewIndex indexes finite rows, at least one, under a weight of 0 or more for each
// column. Neither may change afterwards.
func NewIndex(metric Metric, rows Matrix[float64], weights []float64) *Index {
	ix := &Index{metric: metric, weights: weights}
	ix.search.between = func(t kernels.Tier, query []float64, row int) float64 {
		return metric.Between(t, query, rows.Row(row), weights)
	}
	points := ix.points(defaultMachine().tier, new([]float64), rows)
	distinct, twin := distinctRows(rows)
	ix.search.twin = twin
	for _, members := range partition(points, weights, distinct) {
		ix.search.parts = append(ix.search.parts, ix.newPart(points.Take(members), members))
	}
	return ix
}

// points returns x, or under the cosine its rows at norm 1.
func (ix *Index) points(t kernels.Tier, buffer *[]float64, x Matrix[float64]) Matrix[float64] {
	if ix.metric == Euclidean {
		return x
	}
	units := Matrix[float64]{Rows: x.Rows, Cols: x.Cols, Data: sized(buffer, len(x.Data))}
	for i := range x.Rows {
		_, squares, _ := WeightedProducts(t, x.Row(i), x.Row(i), ix.weights)
		floats.ScaleTo(units.Row(i), 1/math.Sqrt(squares), x.Row(i))
	}
	return units
}

// newPart turns points into their screen's vectors. With c their mean, those are
// w = √weights·(point - c) and u = √weights·(query - c). The bias is |w|²/2, or
// under the cosine -⟨√weights·c, w⟩.
func (ix *Index) newPart(points Matrix[float64], rows []int) part[float64] {
	n := points.Cols
	centre, scale := kernels.Aligned[float64](kernels.Padded(n)), kernels.Aligned[float64](kernels.Padded(n))
	meanRow(centre[:n], points)
	for j, weight := range ix.weights {
		scale[j] = math.Sqrt(weight)
	}
	scaledCentre, biases := floats.MulTo(make([]float64, n), centre[:n], scale[:n]), make([]float64, len(rows))
	for i := range biases {
		w := points.Row(i)
		floats.Sub(w, centre[:n])
		floats.Mul(w, scale[:n])
		if biases[i] = floats.Dot(w, w) / 2; ix.metric == Cosine {
			biases[i] = -floats.Dot(scaledCentre, w)
		}
	}
	rounding := noise{relative: float64(n+16) * 0x1p-52, absolute: 1e-300}
	if ix.metric == Cosine {
		rounding.absolute = 4 * rounding.relative
	}
	p := part[float64]{screen: newScreen(points, biases, rounding), rows: rows}
	floats.Scale(1/p.radius, scale)
	p.embed = func(t kernels.Tier, w *workspace, queries Matrix[float64], _ int) {
		t.Offsets(&w.vectors, ix.points(t, &w.units, queries).Data, n, centre, scale)
	}
	return p
}

func meanRow(dst []float64, x Matrix[float64]) {
	for i := range x.Rows {
		floats.AddScaled(dst, 1/float64(x.Rows), x.Row(i))
	}
}

// vectorBlock is how many queries meet one part while it is in the cache.
const vectorBlock = 22 * kernels.TileRows

// Nearest writes the k nearest rows of each query to dst, nearest first. They are
// exactly those that the metric gives, with ties going to the lower row. Places
// that no row fills, such as all those of a query with a NaN, get -1.
func (ix *Index) Nearest(ctx context.Context, m *Machine, dst []int, k int, queries Matrix[float64]) error {
	return searchInBlocks(ctx, m, ix, vectorBlock, dst, k, queries)
}

func (ix *Index) nearestInBlock(t kernels.Tier, w *workspace, dst []int, k int, queries Matrix[float64]) {
	ix.search.nearest(t, w, dst, k, queries)
}
