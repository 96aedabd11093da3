package model

import (
	"context"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels/cuda"
)

// library is KLD as a classifier: one pooled histogram for each device.
type library struct {
	*classify.Library
	counts compute.Matrix[uint32]
}

var _ classify.Chained = (*library)(nil)

func trainLibrary(examples []example, devices int) (classify.Classifier, error) {
	sums := compute.NewMatrix[float64](devices, len(examples[0].values()))
	for _, e := range examples {
		dsp.AddCounts(sums.Row(e.device), e.values())
	}
	return newLibrary(sums)
}

func newLibrary(sums compute.Matrix[float64]) (classify.Classifier, error) {
	counts := asCounts(sums)
	stored, err := classify.NewLibrary(counts)
	return &library{stored, counts}, err
}

// asCounts leaves a row empty if it is no histogram, and scales one down if its total would overflow.
func asCounts(x compute.Matrix[float64]) compute.Matrix[uint32] {
	counts := compute.NewMatrix[uint32](x.Rows, x.Cols)
	for i := range x.Rows {
		var total float64
		for _, v := range x.Row(i) {
			total += v
		}
		if !(total > 0) || slices.ContainsFunc(x.Row(i), func(v float64) bool { return v < 0 || v != math.Trunc(v) }) {
			continue
		}
		scale := min(math.MaxInt32/total, 1)
		for j, v := range x.Row(i) {
			counts.Row(i)[j] = uint32(v * scale)
		}
	}
	return counts
}

func (l *library) Nearest(ctx context.Context, m *compute.Machine, dst []classify.Match, x compute.Matrix[float64]) error {
	return l.match(dst, x, func(nearest []int, queries compute.Matrix[uint32]) error {
		return l.Library.Nearest(ctx, m, nearest, queries)
	})
}

func (l *library) Conclude(ctx context.Context, m *compute.Machine, dst []classify.Match, x compute.Matrix[float64], found []cuda.Neighbour) error {
	return l.match(dst, x, func(nearest []int, queries compute.Matrix[uint32]) error {
		return l.Library.Conclude(ctx, m, nearest, queries, found)
	})
}

func (l *library) match(dst []classify.Match, x compute.Matrix[float64], search func(nearest []int, queries compute.Matrix[uint32]) error) error {
	queries, nearest := asCounts(x), make([]int, x.Rows)
	if err := search(nearest, queries); err != nil {
		return err
	}
	for i, device := range nearest {
		if dst[i] = (classify.Match{Class: device, Distance: math.NaN()}); device >= 0 {
			dst[i].Distance = classify.Divergence(l.counts.Row(device), queries.Row(i))
		}
	}
	return nil
}

func (l *library) Distances(ctx context.Context, m *compute.Machine, dst, x compute.Matrix[float64]) error {
	queries := asCounts(x)
	return m.Each(ctx, x.Rows, func(_, i int) error {
		for device := range dst.Row(i) {
			dst.Row(i)[device] = classify.Divergence(l.counts.Row(device), queries.Row(i))
		}
		return nil
	})
}

// Relevances returns each bin's share of the chi-squared distance between the devices and their mean.
func (l *library) Relevances() []float64 {
	shares, relevances := l.State().Arrays["counts"], make([]float64, l.counts.Cols)
	whole := layout{histogram: lists.Sequence(shares.Cols)}
	for device := range shares.Rows {
		whole.normalise(shares.Row(device))
	}
	var total float64
	for j := range relevances {
		var sum, squares float64
		for device := range shares.Rows {
			sum, squares = sum+shares.Row(device)[j], squares+shares.Row(device)[j]*shares.Row(device)[j]
		}
		// The small part of each keeps the shares defined for one device.
		relevances[j] = max(squares/max(sum, 1e-300)-sum/float64(shares.Rows), 0) + 1e-12
		total += relevances[j]
	}
	return lists.Map(relevances, func(r float64) float64 { return r / total })
}

func (l *library) State() classify.State {
	counts := compute.Matrix[float64]{Rows: l.counts.Rows, Cols: l.counts.Cols, Data: lists.Map(l.counts.Data, func(c uint32) float64 { return float64(c) })}
	return classify.State{
		Settings: classify.Settings{Method: KLD, Classes: counts.Rows, Neighbours: 1},
		Arrays:   map[string]compute.Matrix[float64]{"counts": counts},
	}
}
