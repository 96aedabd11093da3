package classify

import (
	"context"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
)

// cardRows is how many rows are widened at a time for a GPU.
const cardRows = 1 << 13

// Label writes to dst the class that c.Nearest gives each row. For a large batch in
// float32 whose distances are not wanted, it reads half the memory. Only a row
// over 1e15 deviations from the training data, which Nearest clips, may get another class.
func Label(ctx context.Context, m *compute.Machine, c Classifier, dst []int, x compute.Matrix[float32]) error {
	if err := checkRoom(len(dst), x.Rows); err != nil {
		return err
	}
	label := func(ctx context.Context, m *compute.Machine, dst []int, x compute.Matrix[float32]) error {
		return labelWidened(ctx, m, c, dst, x)
	}
	size := blockRows
	switch own, builtIn := c.(*classifier); {
	case builtIn && own.wantsGPU(m, x.Rows):
		size = cardRows
	case builtIn && own.searchesAsGiven(x.Cols):
		label = own.labelByIndex
	}
	serial := m.Serial()
	return m.Batches(ctx, x.Rows, size, func(_, from, to int) error { return label(ctx, serial, dst[from:to], x.Slice(from, to)) })
}

// searchesAsGiven reports whether the index alone names rows of so many features.
func (c *classifier) searchesAsGiven(features int) bool {
	return c.indexScales() && c.Neighbours == 1 && features == len(c.scaling.centre) && features == len(c.scaling.used)
}

func (c *classifier) labelByIndex(ctx context.Context, m *compute.Machine, dst []int, x compute.Matrix[float32]) error {
	if err := c.index.NearestFloat32(ctx, m, dst, 1, x); err != nil {
		return err
	}
	for i, vector := range dst {
		if vector >= 0 {
			dst[i] = c.labels[vector]
		} else if err := labelWidened(ctx, m, c, dst[i:], x.Slice(i, i+1)); err != nil {
			return err
		}
	}
	return nil
}

func labelWidened(ctx context.Context, m *compute.Machine, c Classifier, dst []int, x compute.Matrix[float32]) error {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	matches := dsp.Resize(&w.matches, x.Rows)
	if err := c.Nearest(ctx, m, matches, compute.Widen(&w.wide, x)); err != nil {
		return err
	}
	for i, match := range matches {
		dst[i] = match.Class
	}
	return nil
}
