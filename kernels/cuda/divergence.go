package cuda

import (
	"context"
	"runtime"

	"github.com/rfprint/rfprint/internal/lists"
)

// Histograms are stored rows of counts, none of them all zeros. They stay on a card
// from their first use, and must not change after it.
type Histograms struct {
	Bins   int
	Counts []uint32

	resident resident
}

const tallyBytes = 32 // as in divergence.cu

// tally sums up some histograms, and writes their logarithms unless logs is 0.
func (l *lane) tally(logs, counts address, histograms, bins int) address {
	tallies := l.scratch(histograms * tallyBytes)
	l.launch("tally", threads(histograms*warpThreads), tallies, logs, counts, integer(histograms), integer(bins))
	return tallies
}

// eachAgainst prepares pieces of the queries and some stored rows. It gives then the
// last four arguments of a kernel of divergence.cu.
func (c *Card) eachAgainst(ctx context.Context, h *Histograms, firstRow, rows int, queries []uint32, resultBytes int, then func(l *lane, sides []address, from, to int)) error {
	defer runtime.KeepAlive(h)
	at, err := h.resident.on(ctx, c, lists.Bytes(h.Counts))
	if err != nil {
		return err
	}
	stored := at[0] + address(4*firstRow*h.Bins)
	return c.inPieces(ctx, len(queries)/h.Bins, eachNeeds(12*h.Bins+tallyBytes+resultBytes), func(l *lane, from, to int) {
		counts, logs := l.put(lists.Bytes(queries[from*h.Bins:to*h.Bins])), l.scratch(8*(to-from)*h.Bins)
		then(l, []address{logs, l.tally(logs, counts, to-from, h.Bins), stored, l.tally(0, stored, rows, h.Bins)}, from, to)
	})
}

// Divergences fills dst, stored rows from first on by queries, with
// compute.Divergence(row, query). It works in float64, and rounds once.
func (c *Card) Divergences(ctx context.Context, dst []float32, h *Histograms, first int, queries []uint32) error {
	const bandRows = 1024 // so that a piece has room for many queries
	width := len(queries) / h.Bins
	for top := 0; top*width < len(dst); top += bandRows {
		rows := min(bandRows, len(dst)/width-top)
		err := c.eachAgainst(ctx, h, first+top, rows, queries, 4*rows, func(l *lane, sides []address, from, to int) {
			matrix := l.scratch(4 * rows * (to - from))
			l.launch("divergences", tiles(to-from, rows), append([]address{matrix, integer(to - from), integer(rows), integer(h.Bins)}, sides...)...)
			l.downloadRows(lists.Bytes(dst[top*width+from:]), matrix, rows, 4*(to-from), 4*width)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// LeastDivergent writes the k stored rows of least divergence from each query to
// dst, least first. The divergences differ from compute.Divergence's by float64 rounding.
func (c *Card) LeastDivergent(ctx context.Context, dst []Neighbour, k int, h *Histograms, queries []uint32) error {
	rows := len(h.Counts) / h.Bins
	return c.eachAgainst(ctx, h, 0, rows, queries, k*neighbourBytes, func(l *lane, sides []address, from, to int) {
		l.rank(dst[from*k:], "rankDivergent", search{k, to - from, rows, h.Bins}, sides...)
	})
}
