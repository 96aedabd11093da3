package compute

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/kernels"
)

// refilled scores a part against histograms of any totals. It takes up to three
// products as if every empty bin held a count of 1, and kernels.Refill, whose
// letters are used here, corrects each pair for its true fill.
//
// A screen's scores are off by a constant for each query, so each screen ends in
// rows of zeros, which measure it.
type refilled struct {
	count             int
	filled, gaps      *screen // of (P - r)/√r, and of -Z/(n·√r)
	rows              kernels.RefilledRows
	overCentre, roots []float32

	mostTotal, leastSparse                     float32 // see HistogramIndex
	mostEmptyShare, mostDivergence, mostGapLog float32 // of z/n, and of the rows' other sizes
}

func (ix *HistogramIndex) newRefilledScorer(rows []int) scorer[uint32] {
	c, padded := ix.centre(rows), kernels.Padded(len(rows)+1)
	column := func(padding float32) []float32 {
		return append(kernels.Aligned[float32](padded)[:0], slices.Repeat([]float32{padding}, padded)...)
	}
	r := &refilled{
		count: len(rows), overCentre: c.overCentre, roots: c.scale(1), leastSparse: math.MaxFloat32,
		rows: kernels.RefilledRows{Totals: column(1), Empties: column(0), Divergences: column(math.MaxFloat32 / 2), GapLogs: column(0)},
	}
	filled, gaps := NewMatrix[float64](padded, ix.counts.Cols), NewMatrix[float64](padded, ix.counts.Cols)
	copy(filled.Data, c.vectors.Data)
	for i, row := range rows {
		n, z := ix.totals[row], ix.empties[row]
		gapLog := z * math.Log(n+z) / n
		for j, count := range ix.counts.Row(row) {
			if count == 0 {
				gaps.Row(i)[j], gapLog = -1/(n*c.roots[j]), gapLog+c.logMean[j]/n
				r.leastSparse = min(r.leastSparse, float32(n))
			}
		}
		r.rows.Totals[i], r.rows.Empties[i], r.rows.Divergences[i], r.rows.GapLogs[i] = float32(n), float32(z), float32(c.divergences[i]), float32(gapLog)
		r.mostTotal, r.mostEmptyShare = max(r.mostTotal, float32(n)), max(r.mostEmptyShare, float32(z/n))
		r.mostDivergence, r.mostGapLog = max(r.mostDivergence, r.rows.Divergences[i]), max(r.mostGapLog, float32(math.Abs(gapLog)))
	}
	noBiases := make([]float64, padded)
	r.filled, r.gaps = newScreen(filled, noBiases, noise{}), newScreen(gaps, noBiases, noise{})
	return scorer[uint32]{1, r.score}
}

// fillWithOnes sets w as HistogramIndex.separable does, for a fill of 1.
func fillWithOnes(t kernels.Tier, w *workspace, queries Matrix[uint32]) {
	w.countTotals(t, queries)
	for q, total := range w.totals {
		if total >= kernels.MostCount {
			exact, _ := tally(queries.Row(q))
			if total = float32(exact); slices.Max(queries.Row(q)) > math.MaxInt32 {
				total = 0 // which leaves it to float64
			}
		}
		w.totals[q], w.fills[q], w.overMasses[q] = total, 1, 1/(total+float32(queries.Cols)-w.occupied[q])
	}
}

// reading returns what gives query q's -⟨u, w⟩, and twice the most that it is off by.
func (s *screen) reading(of *scored, q, zeroRow int) (kernels.Gauge, float32) {
	unit := float32(1/(s.perDistance*s.radius)) / of.gains[q]
	return kernels.Gauge{Zero: of.scores[q*s.width+zeroRow], Unit: unit}, of.slacks[q]*unit + 2*logRounding*float32(s.radius)
}

func (r *refilled) score(t kernels.Tier, w *workspace, queries Matrix[uint32], place int) {
	totals, occupied, bins := w.totals[place:][:queries.Rows], w.occupied[place:], float32(queries.Cols)
	var anyGaps, anyMissed bool
	var norms, fromCentre [kernels.TileRows]float32
	embedHistograms(t, w, queries, place, r.overCentre, r.roots)
	for q, m := range totals {
		anyGaps, anyMissed = anyGaps || m > r.leastSparse, anyMissed || m < r.mostTotal && occupied[q] < bins
		norms[q] = float32(math.Sqrt(float64(w.vectors.Squares[q])))
		if m > r.leastSparse {
			fromCentre[q] = -float32(t.Dot(w.vectors.Row(q), r.roots))
		}
	}
	r.filled.score(t, w, &w.scored)
	gaps, missed := &w.scored, &w.scored // any scores will do where the unit is 0
	if anyGaps {
		gaps = &w.gaps
		r.gaps.score(t, w, gaps)
	}
	if anyMissed {
		missed = &w.missed
		t.EmptyBins(&w.vectors, queries.Data, queries.Cols, r.roots)
		r.filled.score(t, w, missed)
	}

	for q, m := range totals {
		query := kernels.Refilling{Total: m, OverTotal: 1 / m, Empties: bins - occupied[q], OverMass: w.overMasses[place+q], FromCentre: fromCentre[q]}
		var slack, more float32
		query.Filled, slack = r.filled.reading(&w.scored, q, r.count)
		// size bounds the terms that float32 rounds outside the products.
		size := r.mostDivergence + r.mostEmptyShare*(1+norms[q]) + r.mostGapLog + query.Empties*query.OverMass
		if m > r.leastSparse {
			query.Gaps, more = r.gaps.reading(gaps, q, r.count)
			slack, size = slack*(1+r.mostEmptyShare)+more, size*(1+r.mostEmptyShare)
		}
		if m < r.mostTotal && query.Empties > 0 {
			query.Missed, more = r.filled.reading(missed, q, r.count)
			query.Missed.Unit, query.MissedShare = -query.Missed.Unit, w.vectors.Squares[q]
			mostLog := logOrMore(r.mostTotal * query.OverTotal)
			slack, size = slack+mostLog*more, size+(1+mostLog)*query.MissedShare
		}
		at := q * r.filled.width
		t.Refill(w.scores[at:], gaps.scores[at:], missed.scores[at:], &r.rows, &query)
		w.gains[q], w.slacks[q] = 1, slack+1e-6+(6e-6+1e-8*bins)*size
		if m == 0 {
			w.slacks[q] = float32(math.NaN())
		}
	}
}

// logOrMore is at least ln x, for x from 1 on. Read as an integer, a float is within 0.09 of its binary logarithm.
func logOrMore(x float32) float32 { return (float32(math.Float32bits(x))*0x1p-23 - 126.91) * math.Ln2 }
