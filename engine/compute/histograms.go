package compute

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
	"github.com/rfprint/rfprint/kernels/cuda"
)

// HistogramIndex compares stored histograms with queries by Divergence(stored,
// query). It is safe for concurrent use.
//
// What fills an empty bin depends on both histograms of a pair. Where it is the
// same for all of a query's pairs, as when the totals are equal, the query is
// separable: its divergences are one product. The rest are searched by refilled.go,
// and their matrix comes from mixed.go.
type HistogramIndex struct {
	counts          Matrix[uint32]
	totals, empties []float64 // of each row
	least, most     float64   // of the totals
	leastSparse     float64   // the least total of a row with an empty bin

	inBlock                blockSearch[uint32]
	search, refilledSearch search[uint32]
	few                    func() *fewRows
	tight                  func() *tightLibrary
	onGPU                  *cuda.Histograms
}

// NewHistogramIndex indexes histograms, at least one, none of which may be all
// zeros or change afterwards.
func NewHistogramIndex(counts Matrix[uint32]) *HistogramIndex {
	ix := &HistogramIndex{counts: counts, leastSparse: math.Inf(1), onGPU: &cuda.Histograms{Bins: counts.Cols, Counts: counts.Data}}
	for i := range counts.Rows {
		total, empty := tally(counts.Row(i))
		ix.totals, ix.empties = append(ix.totals, total), append(ix.empties, empty)
		if empty > 0 {
			ix.leastSparse = min(ix.leastSparse, total)
		}
	}
	ix.inBlock = ix.nearestInBlock
	ix.least, ix.most = slices.Min(ix.totals), slices.Max(ix.totals)
	divided := divide(counts, slices.Repeat([]float64{1}, counts.Cols), ix.roots)
	ix.search = search[uint32]{rows: counts.Rows, divide: divided, between: ix.between, newScorer: ix.newSeparableScorer,
		prepare: func(t kernels.Tier, w *workspace, queries Matrix[uint32]) { ix.separable(t, w, queries) }}
	ix.refilledSearch = search[uint32]{rows: counts.Rows, divide: divided, between: ix.between, newScorer: ix.newRefilledScorer, prepare: fillWithOnes}
	ix.few, ix.tight = sync.OnceValue(ix.newFewRows), sync.OnceValue(ix.newTightLibrary)
	return ix
}

// separates reports whether a query is separable, and small enough for the kernels.
func (ix *HistogramIndex) separates(total float64, sparse bool) bool {
	oneFill := !sparse || total >= ix.most || ix.least == ix.most
	return oneFill && total > 0 && total < kernels.MostCount && total <= ix.leastSparse
}

// fill returns the count that a separable query's empty bins get.
func (ix *HistogramIndex) fill(total float64) float64 { return min(1, total/ix.most) }

// separable reports whether all the queries are. If so, it leaves in w the count
// that fills each one's empty bins, and the inverse of its total after that.
func (ix *HistogramIndex) separable(t kernels.Tier, w *workspace, queries Matrix[uint32]) bool {
	w.countTotals(t, queries)
	for q := range w.totals {
		total, empty := float64(w.totals[q]), float64(queries.Cols)-float64(w.occupied[q])
		if !ix.separates(total, empty > 0) {
			return false
		}
		fill := ix.fill(total)
		w.fills[q], w.overMasses[q] = float32(fill), 1/float32(total+empty*fill)
	}
	return true
}

// countTotals sets w.totals and w.occupied, and makes room for each query's fill and mass.
func (w *workspace) countTotals(t kernels.Tier, queries Matrix[uint32]) {
	dsp.Resize(&w.fills, queries.Rows)
	dsp.Resize(&w.overMasses, queries.Rows)
	t.CountTotals(dsp.Resize(&w.totals, queries.Rows), dsp.Resize(&w.occupied, queries.Rows), queries.Data, queries.Cols)
}

// frequencies returns those of some rows as separable queries see them.
func (ix *HistogramIndex) frequencies(rows []int) Matrix[float64] {
	p := NewMatrix[float64](len(rows), ix.counts.Cols)
	for i, row := range rows {
		dst, overMass := p.Row(i), 1/(ix.totals[row]+ix.empties[row])
		for j, count := range ix.counts.Row(row) {
			dst[j] = float64(max(count, 1)) * overMass
		}
	}
	return p
}

// centred is histograms about their mean r. Row P has the vector w = (P - r)/√r,
// and a query Q has u = √r·ln(Q/r), so D(P‖Q) = D(P‖r) - ⟨u, w⟩ - ⟨u, √r⟩.
type centred struct {
	vectors        Matrix[float64]
	divergences    []float64 // of each row from r
	roots, logMean []float64 // of r
	overCentre     []float32 // 1/r, padded
}

func (ix *HistogramIndex) centre(rows []int) centred {
	n := ix.counts.Cols
	c := centred{vectors: ix.frequencies(rows), roots: make([]float64, n), logMean: make([]float64, n), overCentre: kernels.Aligned[float32](kernels.Padded(n))}
	mean, logs := make([]float64, n), smallLogs()
	meanRow(mean, c.vectors)
	for j := range c.overCentre {
		c.overCentre[j] = 1
	}
	for j, r := range mean {
		c.roots[j], c.overCentre[j], c.logMean[j] = math.Sqrt(r), float32(1/r), math.Log(r)
	}
	for i, row := range rows {
		p, divergence := c.vectors.Row(i), -math.Log(ix.totals[row]+ix.empties[row])
		for j, count := range ix.counts.Row(row) {
			divergence += p[j] * (logs.of(count) - c.logMean[j])
			p[j] = (p[j] - mean[j]) / c.roots[j]
		}
		c.divergences = append(c.divergences, divergence)
	}
	return c
}

// scale returns √r/radius, padded.
func (c centred) scale(radius float64) []float32 {
	scale := kernels.Aligned[float32](len(c.overCentre))
	for j, root := range c.roots {
		scale[j] = float32(root / radius)
	}
	return scale
}

// embedHistograms sets w.vectors to u of separable queries, which start at this
// place in their block.
func embedHistograms(t kernels.Tier, w *workspace, queries Matrix[uint32], place int, overCentre, scale []float32) {
	t.LogRatios(&w.vectors, queries.Data, queries.Cols, w.fills[place:][:queries.Rows], w.overMasses[place:], overCentre, scale)
}

// roots returns those of the frequencies. Between them, squared distance goes with divergence.
func (ix *HistogramIndex) roots() Matrix[float64] {
	roots := ix.frequencies(lists.Sequence(ix.counts.Rows))
	for i, p := range roots.Data {
		roots.Data[i] = math.Sqrt(p)
	}
	return roots
}

func (ix *HistogramIndex) between(_ kernels.Tier, _ *workspace, query []uint32, row int) float64 {
	return Divergence(ix.counts.Row(row), query)
}

// logRounding bounds the norm of the error in a query's u.
const logRounding = 1.5e-6

func (ix *HistogramIndex) newSeparableScorer(rows []int) scorer[uint32] {
	c := ix.centre(rows)
	s := newScreen(c.vectors, c.divergences, noise{query: logRounding, absolute: divergenceRounding(ix.counts.Cols)})
	overCentre, scale := c.overCentre, c.scale(s.radius)
	return scorer[uint32]{s.perDistance, func(t kernels.Tier, w *workspace, queries Matrix[uint32], place int) {
		embedHistograms(t, w, queries, place, overCentre, scale)
		s.score(t, w, &w.scored)
	}}
}

// divergenceRounding bounds the error of a divergence that is summed in float64.
func divergenceRounding(bins int) float64 { return 1e-14 * float64(bins+100) }

// histogramBlock is how many queries are prepared at a time, at most a kernels.Chunk.
const histogramBlock = 1024

// Nearest writes the k nearest rows of each query to dst, nearest first. They are
// exactly those that Divergence gives, with ties going to the lower row. Places
// that no row fills, such as all those of a query with no counts, get -1.
func (ix *HistogramIndex) Nearest(ctx context.Context, m *Machine, dst []int, k int, queries Matrix[uint32]) error {
	if done, err := ix.nearestOnGPU(ctx, m, dst, k, queries); done {
		return err
	}
	return ix.inBlock.run(ctx, m, histogramBlock, dst, k, queries)
}

func (ix *HistogramIndex) nearestInBlock(t kernels.Tier, w *workspace, dst []int, k int, queries Matrix[uint32]) {
	if queries.Rows == 0 {
		return
	}
	total, empty := tally(queries.Row(0))
	hopeful := ix.separates(total, empty > 0)
	if hopeful && k == 1 {
		done := ix.nearestOfFew(t, w, dst, queries, ix.fill(total))
		if done == queries.Rows {
			return
		}
		dst, queries = dst[done:], queries.Slice(done, queries.Rows)
	}
	if hopeful && ix.separable(t, w, queries) {
		ix.search.nearest(t, w, dst, k, queries)
		return
	}
	fillWithOnes(t, w, queries)
	ix.refilledSearch.nearest(t, w, dst, k, queries)
}
