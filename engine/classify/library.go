package classify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
)

// Divergence returns the Kullback-Leibler divergence D(p‖q) in nats, from the
// counts of two histograms with the same bins. As in the natural-measure paper
// (equations 10 to 14), an empty bin on either side gets the frequency 1/N, N
// being the larger total, and both sides are renormalised. It is NaN if either
// has no counts.
func Divergence(p, q []uint32) float64 { return compute.Divergence(p, q) }

// Library is a set of stored histograms, of any mix of sizes. It compares them
// with queries by Divergence(stored, query), and is safe for concurrent use.
type Library struct {
	counts compute.Matrix[uint32]
	index  *compute.HistogramIndex
}

// NewLibrary keeps counts, one histogram a row, which must not change afterwards.
func NewLibrary(counts compute.Matrix[uint32]) (*Library, error) {
	if counts.Rows == 0 || counts.Cols == 0 {
		return nil, errors.New("the library has no histograms")
	}
	for i := range counts.Rows {
		if slices.Max(counts.Row(i)) == 0 {
			return nil, fmt.Errorf("histogram %d of the library has no counts; leave it out", i)
		}
	}
	return &Library{counts: counts, index: compute.NewHistogramIndex(counts)}, nil
}

// Len returns the number of stored histograms.
func (l *Library) Len() int { return l.counts.Rows }

// Nearest writes to dst the stored row of least divergence from each query. It
// is TopK with k = 1.
func (l *Library) Nearest(ctx context.Context, m *compute.Machine, dst []int, queries compute.Matrix[uint32]) error {
	return l.TopK(ctx, m, dst, 1, queries)
}

// TopK writes to dst, for each query in turn, the k stored rows of least
// divergence, least first. They are exactly those of Divergence, with ties going
// to the lower row. A query with no counts gets -1.
func (l *Library) TopK(ctx context.Context, m *compute.Machine, dst []int, k int, queries compute.Matrix[uint32]) error {
	switch {
	case queries.Cols != l.counts.Cols:
		return l.errBins(queries)
	case k < 1 || k > l.Len():
		return fmt.Errorf("cannot list the %d nearest of %d histograms", k, l.Len())
	case len(dst) < k*queries.Rows:
		return fmt.Errorf("there is room for %d results, but %d are needed", len(dst), k*queries.Rows)
	}
	return l.index.Nearest(ctx, m, dst, k, queries)
}

// Divergences fills a block of the all-pairs matrix: row i and column j of dst
// get D(stored[first+i]‖queries[j]), within 1e-5·max(1, D). A query with no
// counts gets NaN.
func (l *Library) Divergences(ctx context.Context, m *compute.Machine, dst compute.Matrix[float32], first int, queries compute.Matrix[uint32]) error {
	switch {
	case queries.Cols != l.counts.Cols:
		return l.errBins(queries)
	case first < 0 || first+dst.Rows > l.Len() || dst.Cols != queries.Rows:
		return fmt.Errorf("a block of %d by %d from row %d does not fit a matrix of %d by %d", dst.Rows, dst.Cols, first, l.Len(), queries.Rows)
	}
	return l.index.Divergences(ctx, m, dst, first, queries)
}

func (l *Library) errBins(queries compute.Matrix[uint32]) error {
	return fmt.Errorf("the queries have %d bins, but the library has %d", queries.Cols, l.counts.Cols)
}
