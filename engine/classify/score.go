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
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// blockRows is how many rows one worker scores at a time.
const blockRows = 22 * kernels.TileRows

// workspace is the memory for one block of rows.
type workspace struct {
	gathered, scaled, projected, matched []float64
	nearest                              []int
	wide                                 []float64
	matches                              []Match

	// For one row that is measured in full.
	weights, distances, known, gapAxes, gapMeans []float64
	order, gaps                                  []int
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func sizedMatrix(buffer *[]float64, rows, cols int) compute.Matrix[float64] {
	return compute.Matrix[float64]{Rows: rows, Cols: cols, Data: dsp.Resize(buffer, rows*cols)}
}

func (c *classifier) check(x compute.Matrix[float64], results int) error {
	if features := len(c.scaling.centre); x.Cols != features {
		return fmt.Errorf("the rows have %d features, but the classifier was trained on %d", x.Cols, features)
	}
	return checkRoom(results, x.Rows)
}

func checkRoom(results, rows int) error {
	if results < rows {
		return fmt.Errorf("there is room for %d results, but there are %d rows", results, rows)
	}
	return nil
}

func (c *classifier) Nearest(ctx context.Context, m *compute.Machine, dst []Match, x compute.Matrix[float64]) error {
	if err := c.check(x, len(dst)); err != nil {
		return err
	}
	if done, err := c.nearestOnGPU(ctx, m, dst, x); done {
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

// farthestUnclipped is a distance under which no scaled value that counts was clipped.
const farthestUnclipped = largestScaled * largestScaled * kernels.LeastRelevance / 100

// fewValues is a size of stored vectors that stays in the cache. Then it is the rows
// that must be fetched, and they go through all the steps a few at a time.
const fewValues = 1 << 22

func (c *classifier) nearestInBlock(ctx context.Context, m *compute.Machine, dst []Match, x compute.Matrix[float64]) error {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	step := x.Rows
	if len(c.vectors.Data) <= fewValues {
		step = kernels.TileRows
	}
	for from := 0; from < x.Rows; from += step {
		if err := c.match(ctx, m, w, dst[from:], x.Slice(from, min(from+step, x.Rows))); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (c *classifier) match(ctx context.Context, m *compute.Machine, w *workspace, dst []Match, x compute.Matrix[float64]) error {
	t, k, used := m.Kernels(), c.Neighbours, c.scaling.gather(&w.gathered, x)
	nearest, distances := dsp.Resize(&w.nearest, k*x.Rows), dsp.Resize(&w.matched, x.Rows)
	if c.index != nil {
		queries := used
		if !c.indexScales() {
			queries = sizedMatrix(&w.projected, x.Rows, c.vectors.Cols)
			for i := range x.Rows {
				c.prepare(t, w, queries.Row(i), used.Row(i))
			}
		}
		if err := c.index.Nearest(ctx, m, nearest, k, queries); err != nil {
			return err
		}
		for i := range x.Rows {
			nearest[i] = c.vote(nearest[i*k : (i+1)*k])
		}
		c.index.Distances(t, distances, queries, nearest[:x.Rows])
	}
	for i, d := range distances {
		if c.index != nil && d < farthestUnclipped { // a missing value makes it NaN
			dst[i] = Match{c.labels[nearest[i]], d}
		} else {
			dst[i] = c.measureAll(t, w, used.Row(i))
		}
	}
	return nil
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
	used := c.scaling.gather(&w.gathered, x)
	for i := range x.Rows {
		row, match := dst.Row(i), c.measureAll(t, w, used.Row(i))
		if match.Class < 0 {
			fill(row, math.NaN())
			continue
		}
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

// prepare writes a row's used features to query, in the space of the vectors, and
// counts those that are missing. Under MDA it leaves them in w.scaled too.
func (c *classifier) prepare(t kernels.Tier, w *workspace, query, used []float64) (missing int) {
	if c.fisher == nil {
		return c.scaling.apply(t, query, used)
	}
	missing = c.scaling.apply(t, dsp.Resize(&w.scaled, len(used)), used)
	c.fisher.apply(t, query, w.scaled)
	return missing
}

// measureAll writes a row's distance from every vector to w.distances, and returns
// the match.
func (c *classifier) measureAll(t kernels.Tier, w *workspace, used []float64) Match {
	query := dsp.Resize(&w.projected, c.vectors.Cols)
	missing := c.prepare(t, w, query, used)
	if missing == len(used) {
		return Match{Class: -1, Distance: math.NaN()}
	}
	distances := dsp.Resize(&w.distances, c.vectors.Rows)
	switch {
	case missing == 0:
		measureEach(t, c.distance, distances, query, c.vectors, c.weights)
	case c.fisher == nil:
		measureEach(t, c.distance, distances, query, c.vectors, withoutMissing(dsp.Resize(&w.weights, len(query)), c.weights, query))
	default:
		c.measureWithMissing(t, w, distances, w.scaled)
	}
	winner := c.vote(leastOf(dsp.Resize(&w.order, c.Neighbours+1), distances))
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
// A row that the index could not place, which is then measured in full, gets any vector.
func (c *classifier) vote(neighbours []int) int {
	if len(neighbours) == 1 || neighbours[len(neighbours)-1] < 0 {
		return max(neighbours[0], 0)
	}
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
