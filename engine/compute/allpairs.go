package compute

import (
	"context"
	"math"
	"slices"

	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
)

// A centred product in float32 is within 1e-5 while its vectors are this small.
const (
	mostTightBins        = 256
	mostTightRowSquare   = 1
	mostTightQuerySquare = 2
)

// tightLibrary is stored histograms that all lie near their mean. See centred.
type tightLibrary struct {
	rows              kernels.Rows[float32]
	overCentre, roots []float32
}

// newTightLibrary returns nil if the histograms are too diverse.
func (ix *HistogramIndex) newTightLibrary() *tightLibrary {
	if ix.counts.Cols > mostTightBins {
		return nil
	}
	c := ix.centre(lists.Sequence(ix.counts.Rows))
	l := &tightLibrary{overCentre: c.overCentre, roots: c.scale(1)}
	l.rows.Reset(ix.counts.Rows, ix.counts.Cols)
	negated := make([]float32, ix.counts.Cols)
	for i, divergence := range c.divergences {
		var square float64
		for j, v := range c.vectors.Row(i) {
			negated[j], square = -float32(v), square+v*v
		}
		if square > mostTightRowSquare {
			return nil
		}
		l.rows.Set(i, negated, float32(divergence))
	}
	return l
}

// bandRows is how many stored rows meet a block of queries once it is prepared.
const bandRows = 4096

// Divergences fills dst with stored rows from first on, against every query. A
// value is within 1e-5 of Divergence, and NaN for a query with no counts.
func (ix *HistogramIndex) Divergences(ctx context.Context, m *Machine, dst Matrix[float32], first int, queries Matrix[uint32]) error {
	if done, err := ix.divergencesOnGPU(ctx, m, dst, first, queries); done {
		return err
	}
	bands, blocks := (dst.Rows+bandRows-1)/bandRows, (queries.Rows+histogramBlock-1)/histogramBlock
	return m.Each(ctx, bands*blocks, func(_, i int) error {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		top, left := i/blocks*bandRows, i%blocks*histogramBlock
		b := block{
			results: dst.Data[top*dst.Cols+left:], stride: dst.Cols,
			from: first + top, to: first + min(top+bandRows, dst.Rows),
			queries: queries.Slice(left, min(left+histogramBlock, queries.Rows)),
		}
		if t := m.Kernels(); !ix.separable(t, w, b.queries) || !ix.fillTight(t, w, b) {
			ix.fillMixed(t, w, b)
		}
		return nil
	})
}

// block is a rectangle of the all-pairs matrix.
type block struct {
	results  []float32
	stride   int
	from, to int // the stored rows
	queries  Matrix[uint32]
}

// fillTight reports false, with nothing written, if float32 would not do.
func (ix *HistogramIndex) fillTight(t kernels.Tier, w *workspace, b block) bool {
	l, count := ix.tight(), b.queries.Rows
	if l == nil {
		return false
	}
	w.tight.Reset(count, b.queries.Cols, 0)
	for from := 0; from < count; from += kernels.TileRows {
		embedHistograms(t, w, b.queries.Slice(from, min(from+kernels.TileRows, count)), from, l.overCentre, l.roots)
		if slices.Max(w.vectors.Squares) > mostTightQuerySquare {
			return false
		}
		for q := range w.vectors.Squares {
			u := w.vectors.Row(q)
			w.tight.Set(from+q, u, -float32(t.Dot(u, l.roots)))
		}
	}
	rows, run := l.rows.Slice(b.from, b.to), kernels.ProductWidth(1)
	whole := count / run * run
	t.ProductFloat32(b.results, b.stride, rows, w.tight.Slice(0, whole))
	if whole < count { // a product writes whole tiles, so the last goes by way of a buffer
		ragged := aligned(&w.scores, (b.to-b.from)*run)
		t.ProductFloat32(ragged, run, rows, w.tight.Slice(whole, whole+run))
		for i := range b.to - b.from {
			copy(b.results[i*b.stride+whole:][:count-whole], ragged[i*run:])
		}
	}
	return true
}

func (ix *HistogramIndex) fillMixed(t kernels.Tier, w *workspace, b block) {
	ix.eachMixed(t, &w.mixed, b.from, b.to, b.queries, func(row int, queries []int, divergences []float32) {
		results := b.results[(row-b.from)*b.stride:]
		for i, q := range queries {
			results[q] = divergences[i]
		}
	})
	for q, total := range w.mixed.totals {
		for i := 0; total == 0 && i < b.to-b.from; i++ {
			b.results[i*b.stride+q] = float32(math.NaN())
		}
	}
}
