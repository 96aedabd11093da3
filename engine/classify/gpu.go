package classify

import (
	"context"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/kernels/cuda"
)

// screenedTermNanos is what an index takes on one core, for each column of each stored vector.
const screenedTermNanos = 0.004

func (c *classifier) vectorsForGPU() *cuda.Vectors {
	metric, builtIn := metricOf(c.distance)
	if !builtIn {
		return nil
	}
	v := &cuda.Vectors{
		Used: c.scaling.used, Centre: c.scaling.offset, Gain: c.scaling.gain, Limit: largestScaled,
		Rows: c.vectors.Data, Weights: c.weights, Cosine: metric == compute.Cosine,
	}
	if c.fisher != nil {
		v.Axes = c.fisher.axes.Data
	}
	return v
}

// Chained is a Classifier whose search can follow fingerprints on a GPU, so that they
// need not go up again.
type Chained interface {
	// SearchOnGPU returns that search, which is zero if no card can do it.
	SearchOnGPU() cuda.Search
	// Conclude is Nearest, given what the search found. The CPU takes the rows for which it found nothing.
	Conclude(ctx context.Context, m *compute.Machine, dst []Match, x compute.Matrix[float64], found []cuda.Neighbour) error
}

var _ Chained = (*classifier)(nil)

func (c *classifier) SearchOnGPU() cuda.Search {
	if c.onGPU == nil {
		return cuda.Search{}
	}
	return cuda.Search{Vectors: c.onGPU, K: c.Neighbours}
}

func (c *classifier) Conclude(ctx context.Context, m *compute.Machine, dst []Match, x compute.Matrix[float64], found []cuda.Neighbour) error {
	if done, err := c.matchOnGPU(ctx, m, "chained search", dst, x, found); done {
		return err
	}
	return c.Nearest(ctx, m, dst, x)
}

// SearchOnGPU is as in [Chained].
func (l *Library) SearchOnGPU() cuda.Search { return l.index.SearchOnGPU(1) }

// Conclude is Nearest, given what SearchOnGPU found.
func (l *Library) Conclude(ctx context.Context, m *compute.Machine, dst []int, queries compute.Matrix[uint32], found []cuda.Neighbour) error {
	return l.index.Conclude(ctx, m, dst, 1, queries, found)
}

func (c *classifier) wantsGPU(m *compute.Machine, rows int) bool {
	const projectedTermNanos = 0.05
	if c.onGPU == nil || rows == 0 {
		return false
	}
	searched, projected := float64(rows)*float64(len(c.onGPU.Rows)), float64(rows)*float64(len(c.onGPU.Axes))
	return m.WantsGPU(compute.Work{
		CoreNanos: searched*screenedTermNanos + projected*projectedTermNanos,
		Screened:  searched, Terms: projected, Bytes: 8 * float64(rows) * float64(len(c.scaling.centre)),
	})
}

// nearestOnGPU is Nearest, if it reports true.
func (c *classifier) nearestOnGPU(ctx context.Context, m *compute.Machine, dst []Match, x compute.Matrix[float64]) (bool, error) {
	if !cuda.Built || !c.wantsGPU(m, x.Rows) {
		return false, nil
	}
	return c.matchOnGPU(ctx, m, "search", dst, x, nil)
}

// matchOnGPU lets the card search, unless it has already. The CPU takes the rows with missing values.
func (c *classifier) matchOnGPU(ctx context.Context, m *compute.Machine, kind string, dst []Match, x compute.Matrix[float64], found []cuda.Neighbour) (bool, error) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	t, k := m.Kernels(), c.Neighbours
	onCPU := func(i int) Match { return c.measureAll(t, w, c.scaling.gather(&w.gathered, x.Slice(i, i+1)).Data) }
	return m.OnGPU(ctx, "the "+c.Distance+" "+kind+" of "+string(c.Method), func(card *cuda.Card) error {
		if found == nil {
			found = make([]cuda.Neighbour, k*x.Rows)
			if err := card.Nearest(ctx, found, k, c.onGPU, c.scaling.gather(&w.gathered, x).Data); err != nil {
				return err
			}
		}
		nearest := make([]int, k)
		for i := range x.Rows {
			neighbours := found[i*k:][:k]
			if neighbours[k-1].Row < 0 {
				dst[i] = onCPU(i)
				continue
			}
			for j, n := range neighbours {
				nearest[j] = n.Row
			}
			winner := neighbours[slices.Index(nearest, c.vote(nearest))]
			dst[i] = Match{c.labels[winner.Row], winner.Distance}
		}
		return nil
	}, func(*cuda.Card) bool {
		return compute.SpotCheck(x.Rows, func(i int) bool {
			want := onCPU(i)
			return dst[i] == want || dst[i].Class == want.Class && math.IsNaN(want.Distance)
		})
	})
}
