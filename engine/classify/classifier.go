package classify

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/kernels"
)

// Match is the class nearest to a row. Class is -1, and Distance is NaN, if the
// row has no value at all.
type Match struct {
	Class    int
	Distance float64
}

// Classifier measures how far rows of features lie from each class. It is safe
// for concurrent use.
type Classifier interface {
	// Nearest writes each row's match to dst. Of equal distances the lower class wins.
	Nearest(ctx context.Context, m *compute.Machine, dst []Match, x compute.Matrix[float64]) error
	// Distances fills dst, rows by classes. A row's least is the one that Nearest
	// gives, so under KNN a class that was outvoted is put just beyond the winner.
	Distances(ctx context.Context, m *compute.Machine, dst, x compute.Matrix[float64]) error
	// Relevances returns each feature's share in telling classes apart. They sum to 1.
	Relevances() []float64
	// State returns what Restore needs. It shares memory with the classifier.
	State() State
}

// classifier serves every method: scale a row, project it under MDA, and find
// the nearest stored vectors.
type classifier struct {
	Settings
	distance   Distance
	scaling    scaling
	fisher     *projection             // nil unless the method is MDA
	vectors    compute.Matrix[float64] // prototypes, projected means or training rows, by class
	labels     []int                   // the class of each vector
	weights    []float64               // for each column of vectors
	relevances []float64
	index      *compute.Index // nil under a user's own distance
	metric     compute.Metric // of the index
}

// setVectors stores vectors whose columns are the scaled features.
func (c *classifier) setVectors(vectors compute.Matrix[float64], labels []int, weights, variances []float64) {
	all := Examples{X: vectors, Y: labels, Classes: c.Classes}
	byClass := all.take(slices.Concat(all.members()...))
	c.vectors, c.labels, c.weights = byClass.X, byClass.Y, weights
	// Relevances are reported as for features of unit variance.
	c.relevances = c.scaling.shares(floats.MulTo(make([]float64, len(weights)), weights, variances))
}

func (c *classifier) buildIndex() {
	if metric, indexed := metricOf(c.distance); indexed {
		c.index, c.metric = compute.NewIndex(metric, c.vectors, c.weights), metric
	}
}

func (c *classifier) Relevances() []float64 { return slices.Clone(c.relevances) }

// blockRows is how many rows one worker scores at a time.
const blockRows = 256

// workspace is the memory for one block of rows.
type workspace struct {
	gathered, scaled, projected, weights, gaps, distances []float64
	missing, nearest, order                               []int
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// sized returns *buffer with length n, growing it if need be.
func sized[T int | float64](buffer *[]T, n int) []T {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}

func (c *classifier) check(x compute.Matrix[float64], results int) error {
	if features := len(c.scaling.centre); x.Cols != features {
		return fmt.Errorf("the rows have %d features, but the classifier was trained on %d", x.Cols, features)
	}
	if results < x.Rows {
		return fmt.Errorf("there is room for %d results, but there are %d rows", results, x.Rows)
	}
	return nil
}

func (c *classifier) Nearest(ctx context.Context, m *compute.Machine, dst []Match, x compute.Matrix[float64]) error {
	if err := c.check(x, len(dst)); err != nil {
		return err
	}
	if x.Rows <= blockRows { // spares the closure's allocation
		return c.nearestInBlock(ctx, m, dst, x)
	}
	serial := m.Serial()
	return m.Batches(ctx, x.Rows, blockRows, func(_, from, to int) error {
		return c.nearestInBlock(ctx, serial, dst[from:to], x.Slice(from, to))
	})
}

func (c *classifier) nearestInBlock(ctx context.Context, m *compute.Machine, dst []Match, x compute.Matrix[float64]) error {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	t := m.Kernels()
	scaled, queries := c.prepare(t, w, x)
	k := c.Neighbours
	nearest := sized(&w.nearest, k*x.Rows)
	if c.index != nil {
		if err := c.index.Nearest(ctx, m, nearest, k, queries); err != nil {
			return err
		}
	}
	for i, missing := range w.missing {
		switch {
		case missing == scaled.Cols:
			dst[i] = Match{Class: -1, Distance: math.NaN()}
		case missing > 0 || c.index == nil:
			dst[i] = c.measureAll(t, w, scaled.Row(i), queries.Row(i), missing)
		default:
			winner := c.vote(nearest[i*k : (i+1)*k])
			dst[i] = Match{c.labels[winner], c.metric.Between(t, queries.Row(i), c.vectors.Row(winner), c.weights)}
		}
	}
	return ctx.Err()
}

func (c *classifier) Distances(ctx context.Context, m *compute.Machine, dst, x compute.Matrix[float64]) error {
	if err := c.check(x, dst.Rows); err != nil {
		return err
	}
	if dst.Cols != c.Classes {
		return fmt.Errorf("there is room for %d distances in a row, but there are %d classes", dst.Cols, c.Classes)
	}
	return m.Batches(ctx, x.Rows, blockRows, func(_, from, to int) error {
		c.distancesInBlock(m.Kernels(), dst.Slice(from, to), x.Slice(from, to))
		return nil
	})
}

func (c *classifier) distancesInBlock(t kernels.Tier, dst, x compute.Matrix[float64]) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	scaled, queries := c.prepare(t, w, x)
	for i, missing := range w.missing {
		row := dst.Row(i)
		if missing == scaled.Cols {
			fill(row, math.NaN())
			continue
		}
		match := c.measureAll(t, w, scaled.Row(i), queries.Row(i), missing)
		fill(row, math.Inf(1))
		for v, d := range w.distances {
			class := c.labels[v]
			if c.Neighbours > 1 && class != match.Class && d <= match.Distance {
				d = math.Nextafter(match.Distance, math.Inf(1))
			}
			row[class] = min(row[class], d)
		}
	}
}

func fill(x []float64, value float64) {
	for i := range x {
		x[i] = value
	}
}

// prepare returns the scaled rows, and the same in the space of the vectors. It
// counts each row's missing values into w.missing.
func (c *classifier) prepare(t kernels.Tier, w *workspace, x compute.Matrix[float64]) (scaled, queries compute.Matrix[float64]) {
	width := len(c.scaling.used)
	scaled = compute.Matrix[float64]{Rows: x.Rows, Cols: width, Data: sized(&w.scaled, x.Rows*width)}
	for i := range sized(&w.missing, x.Rows) {
		w.missing[i] = c.scaling.apply(t, scaled.Row(i), x.Row(i), &w.gathered)
	}
	if c.fisher == nil {
		return scaled, scaled
	}
	queries = compute.Matrix[float64]{Rows: x.Rows, Cols: c.vectors.Cols, Data: sized(&w.projected, x.Rows*c.vectors.Cols)}
	for i := range x.Rows {
		c.fisher.apply(t, queries.Row(i), scaled.Row(i))
	}
	return scaled, queries
}

// measureAll writes the distance of every vector to w.distances, and returns the
// match. It overwrites the row's missing values.
func (c *classifier) measureAll(t kernels.Tier, w *workspace, scaled, query []float64, missing int) Match {
	weights := c.weights
	if missing > 0 && c.fisher == nil {
		weights = withoutMissing(sized(&w.weights, len(weights)), weights, query)
	}
	distances := sized(&w.distances, c.vectors.Rows)
	if missing > 0 && c.fisher != nil {
		for v := range distances {
			c.fisher.applyAsClass(t, query, scaled, v, sized(&w.gaps, len(scaled)))
			measureEach(t, c.distance, distances[v:], query, c.vectors.Slice(v, v+1), weights)
		}
	} else {
		measureEach(t, c.distance, distances, query, c.vectors, weights)
	}
	winner := c.vote(leastOf(sized(&w.order, c.Neighbours+1), distances))
	return Match{c.labels[winner], distances[winner]}
}

// withoutMissing zeroes the missing values of x, and shares their weight among
// the others.
func withoutMissing(dst, weights, x []float64) []float64 {
	for j, v := range x {
		dst[j] = weights[j]
		if math.IsNaN(v) {
			x[j], dst[j] = 0, 0
		}
	}
	floats.Scale(1/cmp.Or(floats.Sum(dst), 1), dst)
	return dst
}

// leastOf returns the places of the len(room)-1 least distances, least first.
func leastOf(room []int, distances []float64) []int {
	least := room[:0]
	for i, d := range distances {
		at := len(least)
		for at > 0 && d < distances[least[at-1]] {
			at--
		}
		if at < len(room)-1 {
			least = slices.Insert(least, at, i)
			least = least[:min(len(least), len(room)-1)]
		}
	}
	return least
}

// vote returns the nearest member of the commonest class among the neighbours,
// which are in order of distance. A tie goes to the class with the nearest member.
func (c *classifier) vote(neighbours []int) int {
	winner, most := 0, 0
	for i, candidate := range neighbours {
		votes := 0
		for _, other := range neighbours[i:] {
			if c.labels[other] == c.labels[candidate] {
				votes++
			}
		}
		if votes > most {
			winner, most = candidate, votes
		}
	}
	return winner
}
