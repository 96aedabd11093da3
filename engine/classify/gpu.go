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
		Centre: c.scaling.offset, Gain: c.scaling.gain, Limit: largestScaled,
		Rows: c.vectors.Data, Weights: c.weights, Cosine: metric == compute.Cosine,
	}
	if c.fisher != nil {
		v.Axes = c.fisher.axes.Data
	}
	return v
}

// nearestOnGPU is Nearest, if it reports true. The CPU takes the rows with missing values.
func (c *classifier) nearestOnGPU(ctx context.Context, m *compute.Machine, dst []Match, x compute.Matrix[float64]) (bool, error) {
	const projectedTermNanos = 0.05
	if c.onGPU == nil || x.Rows == 0 {
		return false, nil
	}
	searched, projected := float64(x.Rows)*float64(len(c.onGPU.Rows)), float64(x.Rows)*float64(len(c.onGPU.Axes))
	if !m.WantsGPU(compute.Work{CoreNanos: searched*screenedTermNanos + projected*projectedTermNanos, Terms: searched + projected, Bytes: float64(8 * len(x.Data))}) {
		return false, nil
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	t, k, used := m.Kernels(), c.Neighbours, c.scaling.gather(&w.gathered, x)
	return m.OnGPU(ctx, "the "+c.Distance+" search of "+string(c.Method), func(card *cuda.Card) error {
		found, nearest := make([]cuda.Neighbour, k*x.Rows), make([]int, k)
		if err := card.Nearest(ctx, found, k, c.onGPU, used.Data); err != nil {
			return err
		}
		for i := range x.Rows {
			neighbours := found[i*k:][:k]
			if neighbours[k-1].Row < 0 {
				dst[i] = c.measureAll(t, w, used.Row(i))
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
			want := c.measureAll(t, w, used.Row(i))
			return dst[i] == want || dst[i].Class == want.Class && math.IsNaN(want.Distance)
		})
	})
}
