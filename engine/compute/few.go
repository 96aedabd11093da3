package compute

import (
	"math"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// newFewRows returns nil for a library too large for it. Less a constant for each
// query, D(P‖Q) is Σ P ln P - Σ P ln(count).
func (ix *HistogramIndex) newFewRows() *kernels.FewRows {
	if ix.counts.Rows > kernels.MaxFewRows {
		return nil
	}
	weights, biases := ix.frequencies(upTo(ix.counts.Rows)), make([]float64, ix.counts.Rows)
	for i, p := range weights.Data {
		biases[i/weights.Cols] += p * math.Log(p)
		weights.Data[i] = -p
	}
	return kernels.NewFewRows(weights.Data, biases)
}

// nearestOfFew finds the nearest row of each query in one pass, on the guess that
// the queries are separable and share the first one's fill. It returns how many
// it did: none if the guess was wrong, and otherwise all that fill whole vectors.
func (ix *HistogramIndex) nearestOfFew(t kernels.Tier, w *workspace, dst []int, queries Matrix[uint32]) int {
	whole := queries.Rows / kernels.Padded(1) * kernels.Padded(1)
	if whole == 0 || ix.few() == nil {
		return 0
	}
	total, _ := tally(queries.Row(0))
	winners, fill := dsp.Resize(&w.winners, whole), ix.fill(max(total, 1))
	census := t.LeastOfFew(winners, queries.Data, ix.few(), float32(fill), divergenceRounding(queries.Cols))
	least, most, sparse := float64(census.LeastTotal), float64(census.MostTotal), census.LeastCount == 0
	if census.LeastCount < 0 || !ix.separates(least, sparse) || !ix.separates(most, sparse) || sparse && ix.fill(least) != ix.fill(most) {
		return 0
	}
	for q, winner := range winners {
		if dst[q] = int(winner); winner < 0 {
			ix.measureAll(w, dst[q:], 1, queries.Slice(q, q+1))
		}
	}
	return whole
}

// measureAll is the brute force.
func (ix *HistogramIndex) measureAll(w *workspace, dst []int, k int, queries Matrix[uint32]) {
	w.rankings.reset(queries.Rows, k)
	for q := range queries.Rows {
		for row := range ix.counts.Rows {
			w.rankings.offer(q, neighbour{Divergence(ix.counts.Row(row), queries.Row(q)), row})
		}
	}
	w.rankings.writeRows(dst)
}
