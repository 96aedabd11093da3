package compute

import (
	"cmp"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// This file takes divergences of histograms of any sizes, by products in float64.
//
// A stored row has the total n, the frequencies P, and the mask Z of its empty
// bins. A query has m, Q and Y, and ln Q counts as 0 where Y is 1. Once empty bins
// hold 1/max(n, m), and before either side is renormalised, Σ p ln(p/q) is
//
//	n ≥ m:  Σ F ln F - ⟨F, ln Q⟩ + ⟨F ln n, Y⟩,           with F = P + Z/n
//	n < m:  Σ P ln P - ⟨P, ln Q - Y ln m⟩ - ⟨Z, ln(mQ)/m⟩
//
// Both sides are taken in order of total, so that most tiles need only one form.
// The last product of the first form joins its neighbour if every n is the same,
// and that of the second vanishes if no stored bin is empty.

// The forms, by whether the stored histogram is the larger.
const (
	larger = iota
	smaller
	forms
)

// A tile of so many stored rows and queries stays in the cache.
const (
	mixedRows    = 8 * kernels.TileRows
	mixedColumns = 64
)

type mixedWorkspace struct {
	totals              []float64 // of each query
	order               []int     // the queries that have counts, by total
	overTotals, empties []float32 // in that order
	stored              []int     // the stored rows, by total
	values              []float64
	rows                [forms]kernels.Rows[float64]
	columns             [forms]kernels.Panels[float64]
	sums                [forms][]float32
	divergences         []float32
}

func (ix *HistogramIndex) depth(form int) int {
	if form == larger && ix.least == ix.most || form == smaller && math.IsInf(ix.leastSparse, 1) {
		return ix.counts.Cols
	}
	return 2 * ix.counts.Cols
}

// eachMixed hands over the divergences of each stored row, from up to to, from
// each query that has counts, a few queries at a time.
func (ix *HistogramIndex) eachMixed(t kernels.Tier, w *mixedWorkspace, from, to int, queries Matrix[uint32], take func(row int, queries []int, divergences []float32)) {
	ix.setColumns(w, queries)
	stored := dsp.Resize(&w.stored, to-from)
	for i := range stored {
		stored[i] = from + i
	}
	slices.SortFunc(stored, func(a, b int) int { return cmp.Compare(ix.totals[a], ix.totals[b]) })
	divergences := aligned(&w.divergences, mixedColumns)
	for rows := range slices.Chunk(stored, mixedRows) {
		var ready [forms]bool
		for left := 0; left < len(w.order); left += mixedColumns {
			columns := w.order[left:min(left+mixedColumns, len(w.order))]
			var sums [forms][]float32
			for form, needed := range formsNeeded(ix.totals[rows[0]], ix.totals[rows[len(rows)-1]], w.totals[columns[0]], w.totals[columns[len(columns)-1]]) {
				if sums[form] = aligned(&w.sums[form], mixedRows*mixedColumns); !needed {
					continue
				}
				if !ready[form] {
					ix.setRows(w, form, rows)
					ready[form] = true
				}
				t.ProductFloat64(sums[form], mixedColumns, w.rows[form], w.columns[form].Slice(left, left+kernels.ProductWidth(len(columns))))
			}
			for i, row := range rows {
				at := i * mixedColumns
				t.Renormalize(divergences[:len(columns)], sums[larger][at:], sums[smaller][at:],
					w.overTotals[left:], w.empties[left:], float32(1/ix.totals[row]), float32(ix.empties[row]))
				take(row, columns, divergences[:len(columns)])
			}
		}
	}
}

// formsNeeded compares totals as the kernel does, by their inverses in float32.
// Where that cannot tell two apart, neither can the result.
func formsNeeded(leastStored, mostStored, leastQuery, mostQuery float64) [forms]bool {
	under := func(stored, query float64) bool { return float32(1/query) < float32(1/stored) }
	return [forms]bool{larger: !under(mostStored, leastQuery), smaller: under(leastStored, mostQuery)}
}

func (ix *HistogramIndex) setColumns(w *mixedWorkspace, queries Matrix[uint32]) {
	w.order = w.order[:0]
	for q := range dsp.Resize(&w.totals, queries.Rows) {
		if w.totals[q], _ = tally(queries.Row(q)); w.totals[q] > 0 {
			w.order = append(w.order, q)
		}
	}
	if len(w.order) == 0 {
		return
	}
	slices.SortFunc(w.order, func(a, b int) int { return cmp.Compare(w.totals[a], w.totals[b]) })
	overTotals, empties := dsp.Resize(&w.overTotals, len(w.order)), dsp.Resize(&w.empties, len(w.order))
	for j, q := range w.order {
		_, empty := tally(queries.Row(q))
		overTotals[j], empties[j] = float32(1/w.totals[q]), float32(empty)
	}
	values := dsp.Resize(&w.values, 2*queries.Cols)
	for form, needed := range formsNeeded(ix.least, ix.most, w.totals[w.order[0]], w.totals[w.order[len(w.order)-1]]) {
		if !needed {
			continue
		}
		w.columns[form].Reset(len(w.order), ix.depth(form), 0)
		for j, q := range w.order {
			ix.queryValues(values, form, queries.Row(q), w.totals[q])
			w.columns[form].Set(j, values, 0)
		}
	}
}

// queryValues writes a query's side of a form's two products.
func (ix *HistogramIndex) queryValues(dst []float64, form int, counts []uint32, total float64) {
	first, second := dst[:len(counts)], dst[len(counts):][:len(counts)]
	logs, logTotal := smallLogs(), math.Log(total)
	if form == smaller {
		for j, count := range counts {
			logCount := logs.of(count)
			first[j], second[j] = logTotal-logCount, -logCount*(1/total)
		}
		return
	}
	// An empty bin takes the logarithm of the largest stored total, which the
	// second product corrects for each row.
	logTotals := [2]float64{math.Log(ix.most), logTotal}
	for j, count := range counts {
		first[j], second[j] = logTotals[occupied(count)]-logs.of(count), float64(int(1-occupied(count)))
	}
}

func (ix *HistogramIndex) setRows(w *mixedWorkspace, form int, rows []int) {
	n, logs := ix.counts.Cols, smallLogs()
	first, second := w.values[:n], w.values[n:][:n]
	w.rows[form].Reset(len(rows), ix.depth(form))
	for i, row := range rows {
		overTotal, logShare := 1/ix.totals[row], math.Log(ix.totals[row]/ix.most)
		var sum, mass float64
		for j, count := range ix.counts.Row(row) {
			if form == larger {
				first[j] = float64(count+uint32(1-occupied(count))) * overTotal
				second[j] = first[j] * logShare
			} else {
				first[j], second[j] = float64(count)*overTotal, float64(int(1-occupied(count)))
			}
			sum, mass = sum+first[j]*logs.of(count), mass+first[j]
		}
		w.rows[form].Set(i, w.values, sum-mass*math.Log(ix.totals[row]))
	}
}
