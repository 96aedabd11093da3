package compute

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// Index finds the stored vectors nearest to a query. It is safe for concurrent use.
type Index struct {
	search                search[float64]
	inBlock               blockSearch[float64]
	narrow                search[float32]
	narrowInBlock         blockSearch[float32]
	metric                Metric
	rows                  Matrix[float64]
	weights, offset, gain []float64
}

// NewIndex indexes finite rows, at least one, under a weight of 0 or more for each
// column. The rows may not change afterwards, nor be so large that a distance overflows.
func NewIndex(metric Metric, rows Matrix[float64], weights []float64) *Index {
	return newIndex(metric, rows, weights, make([]float64, rows.Cols), slices.Repeat([]float64{1}, rows.Cols))
}

// NewScaledIndex is a Euclidean index that takes each query x as (x - offset)·gain,
// without a pass of its own for that. No gain is 0.
func NewScaledIndex(rows Matrix[float64], weights, offset, gain []float64) *Index {
	return newIndex(Euclidean, rows, weights, offset, gain)
}

func newIndex(metric Metric, rows Matrix[float64], weights, offset, gain []float64) *Index {
	onLines := func(x []float64) []float64 { return append(kernels.Aligned[float64](len(x))[:0], x...) }
	ix := &Index{metric: metric, rows: rows, weights: onLines(weights), offset: onLines(offset), gain: onLines(gain)}
	divided := divide(rows, ix.weights, func() Matrix[float64] { return ix.points(defaultMachine().tier, new([]float64), rows) })
	ix.search = search[float64]{rows: rows.Rows, divide: divided, between: ix.between,
		newScorer: func(rows []int) scorer[float64] { return ix.newVectorScreen(rows).wide() }}
	ix.narrow = search[float32]{rows: rows.Rows, divide: divided, between: ix.narrowBetween,
		newScorer: func(rows []int) scorer[float32] { return ix.newVectorScreen(rows).narrow() }}
	ix.inBlock, ix.narrowInBlock = ix.search.nearest, ix.narrow.nearest
	return ix
}

func (ix *Index) between(t kernels.Tier, _ *workspace, query []float64, row int) float64 {
	var d [1]float64
	ix.Distances(t, d[:], Matrix[float64]{Rows: 1, Cols: len(query), Data: query}, []int{row})
	return d[0]
}

func (ix *Index) narrowBetween(t kernels.Tier, w *workspace, query []float32, row int) float64 {
	return ix.between(t, w, Widen(&w.wide, Matrix[float32]{Rows: 1, Cols: len(query), Data: query}).Data, row)
}

// Distances writes to dst the distance of each of a few queries from the row that partners names.
func (ix *Index) Distances(t kernels.Tier, dst []float64, queries Matrix[float64], partners []int) {
	if ix.metric == Euclidean {
		t.PairedDistances(dst, queries.Data, ix.offset, ix.gain, ix.rows.Data, ix.weights, partners)
		return
	}
	for i, partner := range partners {
		dst[i] = ix.metric.Between(t, queries.Row(i), ix.rows.Row(partner), ix.weights)
	}
}

// points returns x, or under the cosine its rows at norm 1.
func (ix *Index) points(t kernels.Tier, buffer *[]float64, x Matrix[float64]) Matrix[float64] {
	if ix.metric == Euclidean {
		return x
	}
	units := Matrix[float64]{Rows: x.Rows, Cols: x.Cols, Data: dsp.Resize(buffer, len(x.Data))}
	for i := range x.Rows {
		_, squares, _ := WeightedProducts(t, x.Row(i), x.Row(i), ix.weights)
		floats.ScaleTo(units.Row(i), 1/math.Sqrt(squares), x.Row(i))
	}
	return units
}

// vectorScreen is a screen, with the centre and the scale that turn a raw query into its u.
type vectorScreen struct {
	*screen
	index         *Index
	centre, scale []float64
}

// newVectorScreen turns the points of some rows into their screen's vectors. With c their mean, those are
// w = √weights·(point - c) and u = √weights·(query - c). The bias is |w|²/2, or
// under the cosine -⟨√weights·c, w⟩.
func (ix *Index) newVectorScreen(rows []int) vectorScreen {
	points := ix.points(defaultMachine().tier, new([]float64), ix.rows.Take(rows))
	n := points.Cols
	rawCentre, scale := kernels.Aligned[float64](kernels.Padded(n)), kernels.Aligned[float64](kernels.Padded(n))
	centre := make([]float64, n)
	meanRow(centre, points)
	for j, weight := range ix.weights { // c moves to a point that a raw query can take
		rawCentre[j], scale[j] = centre[j]/ix.gain[j]+ix.offset[j], math.Sqrt(weight)
		centre[j] = (rawCentre[j] - ix.offset[j]) * ix.gain[j]
	}
	scaledCentre, biases := floats.MulTo(make([]float64, n), centre, scale[:n]), make([]float64, len(rows))
	for i := range biases {
		w := points.Row(i)
		floats.Sub(w, centre)
		floats.Mul(w, scale[:n])
		if biases[i] = floats.Dot(w, w) / 2; ix.metric == Cosine {
			biases[i] = -floats.Dot(scaledCentre, w)
		}
	}
	rounding := noise{query: 0x1p-50 * floats.Norm(scaledCentre, 2), relative: float64(n+16) * 0x1p-52, absolute: 1e-300}
	if ix.metric == Cosine {
		rounding.absolute = 4 * rounding.relative
	}
	s := newScreen(points, biases, rounding)
	if ix.metric == Euclidean {
		s.perDistance /= 2
	}
	floats.Scale(1/s.radius, scale)
	floats.Mul(scale[:n], ix.gain)
	return vectorScreen{s, ix, rawCentre, scale}
}

func (v vectorScreen) wide() scorer[float64] {
	return scorer[float64]{v.perDistance, func(t kernels.Tier, w *workspace, queries Matrix[float64], _ int) {
		t.Offsets(&w.vectors, v.index.points(t, &w.units, queries).Data, queries.Cols, v.centre, v.scale)
		v.score(t, w, &w.scored)
	}}
}

func (v vectorScreen) narrow() scorer[float32] {
	wide, frame := v.wide(), kernels.NewFrame(v.centre, v.scale)
	return scorer[float32]{v.perDistance, func(t kernels.Tier, w *workspace, queries Matrix[float32], place int) {
		if v.index.metric == Cosine {
			wide.score(t, w, Widen(&w.wide, queries), place)
			return
		}
		t.NarrowOffsets(&w.vectors, queries.Data, queries.Cols, frame)
		v.score(t, w, &w.scored)
	}}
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
// that no row fills, such as all those of a query with a NaN or an infinity, get -1.
func (ix *Index) Nearest(ctx context.Context, m *Machine, dst []int, k int, queries Matrix[float64]) error {
	return ix.inBlock.run(ctx, m, vectorBlock, dst, k, queries)
}

// NearestFloat32 is Nearest for the same values in half the memory.
func (ix *Index) NearestFloat32(ctx context.Context, m *Machine, dst []int, k int, queries Matrix[float32]) error {
	return ix.narrowInBlock.run(ctx, m, vectorBlock, dst, k, queries)
}
