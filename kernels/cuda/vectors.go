package cuda

import (
	"context"
	"runtime"

	"github.com/rfprint/rfprint/internal/lists"
)

// Vectors are stored rows, with the way from a query's features into their space.
// They stay on a card from their first use, and must not change after it.
type Vectors struct {
	// A feature becomes (x - Centre)·Gain, within ±Limit.
	Centre, Gain []float64
	Limit        float64
	// Axes, if any, are rows over those features, on which a query is then projected.
	Axes []float64
	// Rows have a column for each of the Weights.
	Rows, Weights []float64
	Cosine        bool // otherwise the distance is the squared Euclidean one

	resident resident
}

// storedVectors are the addresses of Vectors on a card.
type storedVectors struct{ centre, gain, axes, rows, weights address }

// eachEmbedded brings pieces of the queries into the space of the rows, for then to use.
func (c *Card) eachEmbedded(ctx context.Context, v *Vectors, queries []float64, resultBytes int, then func(l *lane, s storedVectors, embedded address, from, to int)) error {
	defer runtime.KeepAlive(v)
	at, err := v.resident.on(ctx, c, lists.Bytes(v.Centre), lists.Bytes(v.Gain), lists.Bytes(v.Axes), lists.Bytes(v.Rows), lists.Bytes(v.Weights))
	if err != nil {
		return err
	}
	s, features, columns := storedVectors{at[0], at[1], at[2], at[3], at[4]}, len(v.Centre), len(v.Weights)
	return c.inPieces(ctx, len(queries)/features, eachNeeds(8*(features+columns)+resultBytes), func(l *lane, from, to int) {
		count, x := to-from, l.put(lists.Bytes(queries[from*features:to*features]))
		l.launch("standardize", threads(count*features), x, integer(count*features), integer(features), s.centre, s.gain, double(v.Limit))
		if len(v.Axes) > 0 {
			projected := l.scratch(8 * count * columns)
			l.launch("project", tiles(count, columns), projected, x, integer(count), s.axes, integer(columns), integer(features))
			x = projected
		}
		then(l, s, x, from, to)
	})
}

// Embed writes each query to dst as it lies in the space of the rows, with the bits
// of kernels.Standardize and kernels.Project.
func (c *Card) Embed(ctx context.Context, dst []float64, v *Vectors, queries []float64) error {
	return c.eachEmbedded(ctx, v, queries, 0, func(l *lane, _ storedVectors, embedded address, from, to int) {
		l.download(lists.Bytes(dst[from*len(v.Weights):to*len(v.Weights)]), embedded)
	})
}

// Nearest writes the k nearest rows of each query to dst, nearest first. The
// distances have the bits of compute.Metric's.
func (c *Card) Nearest(ctx context.Context, dst []Neighbour, k int, v *Vectors, queries []float64) error {
	columns := len(v.Weights)
	rows := len(v.Rows) / columns
	return c.eachEmbedded(ctx, v, queries, k*neighbourBytes, func(l *lane, s storedVectors, embedded address, from, to int) {
		shape := search{k, to - from, rows, columns}
		if !v.Cosine {
			l.rank(dst[from*k:], "rankEuclidean", shape, embedded, s.rows, s.weights)
			return
		}
		norms := func(x address, count int) address {
			norms := l.scratch(8 * count)
			l.launch("norms", threads(count), norms, x, integer(count), integer(columns), s.weights)
			return norms
		}
		l.rank(dst[from*k:], "rankCosine", shape, embedded, s.rows, s.weights, norms(embedded, to-from), norms(s.rows, rows))
	})
}
