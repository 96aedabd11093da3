package compute

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
)

// fewRows is a library small enough to search in one pass over the queries. Less a
// constant for each separable query, D(P‖Q) is Σ P ln P - Σ P ln(count).
type fewRows struct {
	weights, biases []float64
	narrow          *kernels.FewRows
}

// newFewRows returns nil for a library too large for it.
func (ix *HistogramIndex) newFewRows() *fewRows {
	if ix.counts.Rows > kernels.MaxFewRows {
		return nil
	}
	weights, biases := ix.frequencies(lists.Sequence(ix.counts.Rows)).Data, make([]float64, ix.counts.Rows)
	for i, p := range weights {
		biases[i/ix.counts.Cols] += p * math.Log(p)
		weights[i] = -p
	}
	return &fewRows{weights, biases, kernels.NewFewRows(weights, biases)}
}

// nearestOfFew finds the nearest row of each query, on the guess that the queries
// are separable and share a fill. It returns how many it did: none if the guess was
// wrong, and otherwise all that fill whole vectors.
func (ix *HistogramIndex) nearestOfFew(t kernels.Tier, w *workspace, dst []int, queries Matrix[uint32], fill float64) int {
	whole := queries.Rows / kernels.Padded(1) * kernels.Padded(1)
	if whole == 0 || ix.few() == nil {
		return 0
	}
	if w.doubted = w.doubted[:0]; w.scratch == nil {
		w.scratch = new(kernels.Scratch)
	}
	census := t.LeastOfFew(w.scratch, dst[:whole], queries.Data, ix.few().narrow, float32(fill), divergenceRounding(queries.Cols),
		func(q int) { w.doubted = append(w.doubted, q) })
	least, most, sparse := float64(census.LeastTotal), float64(census.MostTotal), census.LeastCount == 0
	if census.LeastCount < 0 || !ix.separates(least, sparse) || !ix.separates(most, sparse) || sparse && ix.fill(least) != ix.fill(most) {
		return 0
	}
	for _, q := range w.doubted {
		dst[q] = ix.settle(t, w, queries.Row(q), fill)
	}
	return whole
}

// settle takes the same product in float64, and Divergence only of the rows that it leaves in doubt.
func (ix *HistogramIndex) settle(t kernels.Tier, w *workspace, query []uint32, fill float64) int {
	logCounts, logs, logFills := dsp.Resize(&w.wide, len(query)), smallLogs(), [2]float64{math.Log(fill)}
	for j, count := range query {
		logCounts[j] = logs.of(count) + logFills[occupied(count)]
	}
	scores := dsp.Resize(&w.fewScores, ix.counts.Rows)
	t.Project(scores, logCounts, ix.few().weights)
	floats.Add(scores, ix.few().biases)
	best := floats.MinIdx(scores)
	limit := scores[best] + 4*divergenceRounding(len(query))
	for row, score := range scores {
		if row != best && score <= limit &&
			(neighbour{ix.between(t, w, query, row), row}).before(neighbour{ix.between(t, w, query, best), best}) {
			best = row
		}
	}
	return best
}
