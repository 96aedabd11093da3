package cuda

import (
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/rfprint/rfprint/internal/lists"
)

// Histograms are stored rows of counts, none of them all zeros. They stay on a card
// from their first use, as far as they fit, and must not change after it.
type Histograms struct {
	Bins   int
	Counts []uint32

	resident resident[storedHistograms]
}

const tallyBytes = 40 // as in divergence.cu

// centre is the stored rows' mean frequency in one bin, as in divergence.cu.
type centre struct{ root, log float64 }

// storedHistograms are Histograms on a card.
type storedHistograms struct {
	library                  library
	bins                     int
	centres                  address
	least, most, leastSparse float64 // of the rows' totals
}

func (h *Histograms) on(ctx context.Context, c *Card) (*storedHistograms, error) {
	return h.resident.on(c, func(s *storedHistograms, memory *store) error {
		s.bins, s.library = h.Bins, library{rows: lists.Bytes(h.Counts), rowBytes: 4 * h.Bins, columns: h.Bins, place: s.placeRows}
		centres := s.survey(h.Counts)
		if err := c.run(ctx, func(l *lane) { s.centres = memory.put(l, lists.Bytes(centres)) }); err != nil {
			return err
		}
		return s.library.keep(ctx, memory)
	})
}

// survey notes the range of the totals, and returns the centre.
func (s *storedHistograms) survey(counts []uint32) []centre {
	s.least, s.leastSparse = math.Inf(1), math.Inf(1)
	sums := make([]float64, s.bins)
	for row := range slices.Chunk(counts, s.bins) {
		var total, mass float64
		for _, count := range row {
			total, mass = total+float64(count), mass+float64(max(count, 1))
		}
		if s.least, s.most = min(s.least, total), max(s.most, total); mass > total {
			s.leastSparse = min(s.leastSparse, total)
		}
		for j, count := range row {
			sums[j] += float64(max(count, 1)) / mass
		}
	}
	return lists.Map(sums, func(sum float64) centre {
		mean := sum / float64(s.library.len())
		return centre{math.Sqrt(mean), math.Log(mean)}
	})
}

// place launches one of the kernels that make points of histograms.
func (s *storedHistograms) place(l *lane, kernel string, memory func(bytes int) address, counts address, count int, more ...address) points {
	p := newPoints(memory, counts, count, s.bins)
	p.tallies = memory(count * tallyBytes)
	l.launch(kernel, threads(count*warpThreads), append([]address{p.coordinates, p.marks, counts, integer(count), integer(s.bins), p.tallies, s.centres}, more...)...)
	return p
}

func (s *storedHistograms) placeRows(l *lane, memory func(bytes int) address, counts address, count int) points {
	return s.place(l, "placeStoredHistograms", memory, counts, count)
}

func (s *storedHistograms) placeQueries(l *lane, counts address, count int) points {
	logs := l.scratch(8 * count * s.bins)
	p := s.place(l, "placeQueryHistograms", l.scratch, counts, count, logs, double(s.least), double(s.most), double(s.leastSparse))
	p.logs = logs
	return p
}

func (s *storedHistograms) queryBytes(k int) int {
	return 12*s.bins + rankingBytes(k, s.library.slabRows, s.bins)
}

func (s *storedHistograms) search(l *lane, dst []Neighbour, k int, counts address, count int) {
	q := s.placeQueries(l, counts, count)
	r := l.newRanking(k, q, s.library.slabRows)
	s.library.eachSlab(l, 0, s.library.len(), func(first int, rows points) {
		r.screen(rows)
		l.launch("screenInseparable", grid{groups(count, tileQueries), groups(rows.count, groupRows)},
			r.leads, integer(count), integer(rows.count), integer(s.bins), q.logs, q.tallies, rows.values, rows.tallies)
		r.rank("rankDivergent", first, rows, q.logs, q.tallies, rows.values, rows.tallies)
	})
	r.download(dst)
}

func (s *storedHistograms) searchBursts(l *lane, dst []Neighbour, k int, m measured) {
	s.search(l, dst, k, m.counts, m.count)
}

// band returns the matrix of some stored rows by the queries.
func (s *storedHistograms) band(l *lane, top, height int, q points) address {
	matrix := l.scratch(4 * height * q.count)
	s.library.eachSlab(l, top, top+height, func(first int, rows points) {
		part, queries, count, bins := matrix+address(4*(first-top)*q.count), integer(q.count), integer(rows.count), integer(s.bins)
		l.launch("tightDivergences", screens(q.count, rows.count), part, queries, count, bins, q.coordinates, q.marks, rows.coordinates, rows.marks, q.tallies)
		l.launch("looseDivergences", tiles(q.count, rows.count), part, queries, count, bins, q.marks, rows.marks, q.logs, q.tallies, rows.values, rows.tallies)
	})
	return matrix
}

// Divergences fills dst, stored rows from first on by queries, with
// compute.Divergence(row, query) to within 1e-5.
func (c *Card) Divergences(ctx context.Context, dst []float32, h *Histograms, first int, queries []uint32) error {
	const bandRows = 1024 // so that a piece has room for many queries
	defer runtime.KeepAlive(h)
	s, err := h.on(ctx, c)
	width := len(queries) / h.Bins
	for top := 0; top*width < len(dst) && err == nil; top += bandRows {
		height := min(bandRows, len(dst)/width-top)
		err = c.inPieces(ctx, width, eachNeeds(s.queryBytes(0)+4*height), func(l *lane, from, to int) {
			q := s.placeQueries(l, l.put(lists.Bytes(queries[from*h.Bins:to*h.Bins])), to-from)
			l.downloadRows(lists.Bytes(dst[top*width+from:]), s.band(l, first+top, height, q), height, 4*(to-from), 4*width)
		})
	}
	return err
}

// LeastDivergent writes the k stored rows of least divergence from each query to
// dst, least first. The divergences differ from compute.Divergence's by float64 rounding.
func (c *Card) LeastDivergent(ctx context.Context, dst []Neighbour, k int, h *Histograms, queries []uint32) error {
	defer runtime.KeepAlive(h)
	s, err := h.on(ctx, c)
	if err != nil {
		return err
	}
	return c.inPieces(ctx, len(queries)/h.Bins, eachNeeds(s.queryBytes(k)), func(l *lane, from, to int) {
		s.search(l, dst[from*k:], k, l.put(lists.Bytes(queries[from*h.Bins:to*h.Bins])), to-from)
	})
}
