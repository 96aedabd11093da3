package compute

import (
	"context"
	"math"
	"slices"

	"github.com/rfprint/rfprint/kernels/cuda"
)

// work estimates some pairs, of which the CPU takes so long for each bin and the
// card sends back so much.
func (ix *HistogramIndex) work(queries Matrix[uint32], rows int, binNanos, resultBytes float64) Work {
	const mixedBinNanos = 0.02
	terms := float64(len(queries.Data)) * float64(rows)
	w := Work{CoreNanos: terms * binNanos, Screened: terms, Bytes: float64(4*len(queries.Data)) + resultBytes}
	if ix.least < ix.most && ix.leastSparse < ix.most {
		w.CoreNanos, w.Terms = terms*mixedBinNanos, terms/2
	}
	return w
}

// divergencesOnGPU is Divergences, if it reports true.
func (ix *HistogramIndex) divergencesOnGPU(ctx context.Context, m *Machine, dst Matrix[float32], first int, queries Matrix[uint32]) (bool, error) {
	pairs := dst.Rows * dst.Cols
	if !m.WantsGPU(ix.work(queries, dst.Rows, 0.008, float64(4*pairs))) || pairs == 0 {
		return false, nil
	}
	return m.OnGPU(ctx, "the KL matrix", func(card *cuda.Card) error {
		return card.Divergences(ctx, dst.Data[:pairs], ix.onGPU, first, queries.Data)
	}, func(*cuda.Card) bool {
		return SpotCheck(pairs, func(i int) bool {
			got, want := float64(dst.Data[i]), Divergence(ix.counts.Row(first+i/dst.Cols), queries.Row(i%dst.Cols))
			return math.Abs(got-want) <= 1e-5*max(1, want) || math.IsNaN(got) && math.IsNaN(want)
		})
	})
}

// SearchOnGPU returns the search that a card does for the k nearest rows. Its logarithms
// round otherwise than the CPU's, so it lists one more, and the CPU settles what is then too close.
func (ix *HistogramIndex) SearchOnGPU(k int) cuda.Search {
	return cuda.Search{Histograms: ix.onGPU, K: k + 1}
}

// Conclude is Nearest, given what SearchOnGPU found. The CPU takes the queries for which it found nothing.
func (ix *HistogramIndex) Conclude(ctx context.Context, m *Machine, dst []int, k int, queries Matrix[uint32], found []cuda.Neighbour) error {
	if done, err := ix.settleOnGPU(ctx, m, dst, k, queries, found); done {
		return err
	}
	return ix.Nearest(ctx, m, dst, k, queries)
}

// nearestOnGPU is Nearest, if it reports true.
func (ix *HistogramIndex) nearestOnGPU(ctx context.Context, m *Machine, dst []int, k int, queries Matrix[uint32]) (bool, error) {
	if !m.WantsGPU(ix.work(queries, ix.counts.Rows, 0.005, float64(16*k*queries.Rows))) || queries.Rows == 0 {
		return false, nil
	}
	return ix.settleOnGPU(ctx, m, dst, k, queries, nil)
}

// settleOnGPU lets the card search, unless it has already.
func (ix *HistogramIndex) settleOnGPU(ctx context.Context, m *Machine, dst []int, k int, queries Matrix[uint32], found []cuda.Neighbour) (bool, error) {
	return m.OnGPU(ctx, "the KL search", func(card *cuda.Card) error {
		if found == nil {
			found = make([]cuda.Neighbour, (k+1)*queries.Rows)
			if err := card.LeastDivergent(ctx, found, k+1, ix.onGPU, queries.Data); err != nil {
				return err
			}
		}
		var doubted []int
		for q := range queries.Rows {
			if !copyIfApart(dst[q*k:][:k], found[q*(k+1):], 4*divergenceRounding(queries.Cols)) {
				doubted = append(doubted, q)
			}
		}
		if len(doubted) == 0 {
			return nil
		}
		settled := make([]int, k*len(doubted))
		err := ix.inBlock.run(ctx, m, histogramBlock, settled, k, queries.Take(doubted))
		for i, q := range doubted {
			copy(dst[q*k:][:k], settled[i*k:])
		}
		return err
	}, func(*cuda.Card) bool {
		want := make([]int, k)
		return SpotCheck(queries.Rows, func(q int) bool {
			ix.search.measureAll(m.Kernels(), new(workspace), want, k, queries.Slice(q, q+1))
			return slices.Equal(dst[q*k:][:k], want)
		})
	})
}

// copyIfApart copies rows while each is more than a margin nearer than the next.
func copyIfApart(rows []int, found []cuda.Neighbour, margin float64) bool {
	for i := range rows {
		if rows[i] = found[i].Row; rows[i] < 0 || found[i+1].Distance-found[i].Distance <= margin {
			return false
		}
	}
	return true
}
