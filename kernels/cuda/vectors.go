package cuda

import (
	"context"
	"runtime"

	"github.com/rfprint/rfprint/internal/lists"
)

// Vectors are stored rows, with the way from a query's features into their space.
// They stay on a card from their first use, as far as they fit, and must not change after it.
type Vectors struct {
	// Used are the columns of a burst's fingerprint that are the features.
	Used []int
	// A feature becomes (x - Centre)·Gain, within ±Limit.
	Centre, Gain []float64
	Limit        float64
	// Axes, if any, are rows over those features, on which a query is then projected.
	Axes []float64
	// Rows have a column for each of the Weights.
	Rows, Weights []float64
	Cosine        bool // otherwise the distance is the squared Euclidean one

	resident resident[storedVectors]
}

// metric is a distance between vectors on a card.
type metric struct {
	weights address
	columns int
	cosine  bool
}

func (m metric) place(l *lane, memory func(bytes int) address, values address, count int) points {
	p := newPoints(memory, values, count, m.columns)
	l.launch("placeVectors", threads(count*warpThreads), p.coordinates, p.marks, values, integer(count), integer(m.columns), m.weights, flag(m.cosine))
	return p
}

// storedVectors are Vectors on a card.
type storedVectors struct {
	metric
	library                  library
	used, centre, gain, axes address
	features                 int
	limit                    float64
}

func (v *Vectors) on(ctx context.Context, c *Card) (*storedVectors, error) {
	return v.resident.on(c, func(s *storedVectors, memory *store) error {
		s.features, s.limit = len(v.Centre), v.Limit
		err := c.run(ctx, func(l *lane) {
			put := func(x []float64) address { return memory.put(l, lists.Bytes(x)) }
			s.used, s.centre, s.gain, s.axes = memory.put(l, lists.Bytes(v.Used)), put(v.Centre), put(v.Gain), put(v.Axes)
			s.metric = metric{put(v.Weights), len(v.Weights), v.Cosine}
		})
		if err != nil {
			return err
		}
		s.library = library{rows: lists.Bytes(v.Rows), rowBytes: 8 * s.columns, columns: s.columns, place: s.place}
		return s.library.keep(ctx, memory)
	})
}

func (s *storedVectors) queryBytes(k int) int {
	return 8*(s.features+s.columns) + rankingBytes(k, s.library.slabRows, s.columns)
}

// embed brings rows of features into the space of the vectors. It overwrites them.
func (s *storedVectors) embed(l *lane, x address, count int) address {
	l.launch("standardize", threads(count*s.features), x, integer(count*s.features), integer(s.features), s.centre, s.gain, double(s.limit))
	if s.axes == 0 {
		return x
	}
	projected := l.scratch(8 * count * s.columns)
	l.launch("project", tiles(count, s.columns), projected, x, integer(count), s.axes, integer(s.columns), integer(s.features))
	return projected
}

func (s *storedVectors) search(l *lane, dst []Neighbour, k int, features address, count int) {
	queries := s.place(l, l.scratch, s.embed(l, features, count), count)
	r := l.newRanking(k, queries, s.library.slabRows)
	s.library.eachSlab(l, 0, s.library.len(), func(first int, rows points) {
		r.screen(rows)
		r.rank("rankVectors", first, rows, queries.values, rows.values, s.weights, flag(s.cosine))
	})
	r.download(dst)
}

func (s *storedVectors) searchBursts(l *lane, dst []Neighbour, k int, m measured) {
	x := l.scratch(8 * m.count * s.features)
	l.launch("assemble", threads(m.count*s.features), x, integer(m.count), s.used, integer(s.features),
		l.put(lists.Bytes(m.given)), integer(len(m.given)/m.count), m.rfdna, integer(m.width), m.counts, integer(m.bins), m.spans, flag(m.real))
	s.search(l, dst, k, x, m.count)
}

// eachPiece uploads pieces of the queries, for queue to use.
func (v *Vectors) eachPiece(ctx context.Context, c *Card, queries []float64, k int, queue func(l *lane, s *storedVectors, features address, from, to int)) error {
	defer runtime.KeepAlive(v)
	s, err := v.on(ctx, c)
	if err != nil {
		return err
	}
	return c.inPieces(ctx, len(queries)/s.features, eachNeeds(s.queryBytes(k)), func(l *lane, from, to int) {
		queue(l, s, l.put(lists.Bytes(queries[from*s.features:to*s.features])), from, to)
	})
}

// Embed writes each query to dst as it lies in the space of the rows, with the bits
// of kernels.Standardize and kernels.Project.
func (c *Card) Embed(ctx context.Context, dst []float64, v *Vectors, queries []float64) error {
	return v.eachPiece(ctx, c, queries, 0, func(l *lane, s *storedVectors, features address, from, to int) {
		l.download(lists.Bytes(dst[from*s.columns:to*s.columns]), s.embed(l, features, to-from))
	})
}

// Nearest writes the k nearest rows of each query to dst, nearest first. The
// distances have the bits of compute.Metric's.
func (c *Card) Nearest(ctx context.Context, dst []Neighbour, k int, v *Vectors, queries []float64) error {
	return v.eachPiece(ctx, c, queries, k, func(l *lane, s *storedVectors, features address, from, to int) {
		s.search(l, dst[from*k:], k, features, to-from)
	})
}
