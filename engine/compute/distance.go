package compute

import (
	"math"

	"github.com/rfprint/rfprint/kernels"
)

// Metric is a distance between vectors, with one weight for each column. It
// gives the same bits on every tier, so ties fall the same way everywhere.
type Metric uint8

// The metrics.
const (
	Euclidean Metric = iota // Σ weights·(x - w)²
	Cosine                  // 1 minus the weighted cosine, from 0 to 2
)

// Between returns the distance from x to w.
func (m Metric) Between(t kernels.Tier, x, w, weights []float64) float64 {
	if m == Cosine {
		xw, xx, ww := WeightedProducts(t, x, w, weights)
		return max(0, 1-xw/(math.Sqrt(xx)*math.Sqrt(ww)))
	}
	var d [1]float64
	t.SquaredDistances(d[:], x, w, weights)
	return d[0]
}

// ToEach writes to dst the distance from x to each of the rows.
func (m Metric) ToEach(t kernels.Tier, dst, x []float64, rows Matrix[float64], weights []float64) {
	if m == Euclidean {
		t.SquaredDistances(dst[:rows.Rows], x, rows.Data, weights)
		return
	}
	for i := range rows.Rows {
		dst[i] = m.Between(t, x, rows.Row(i), weights)
	}
}

// leastSquaredNorm keeps the cosine of a zero vector finite.
const leastSquaredNorm = 1e-12

// WeightedProducts returns Σ weights·x·w, and the squared norms Σ weights·x² and
// Σ weights·w², which are floored at 1e-12.
func WeightedProducts(t kernels.Tier, x, w, weights []float64) (xw, xx, ww float64) {
	xw, xx, ww = t.WeightedProducts(x, w, weights)
	return xw, max(xx, leastSquaredNorm), max(ww, leastSquaredNorm)
}
