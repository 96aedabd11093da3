package kernels

import (
	"context"
	"math"
	"slices"
	"unsafe"

	"github.com/rfprint/rfprint/kernels/cuda"
)

// These give a row of the table its GPU form, which gpu_test.go runs.

func (in *inputs) countOnCard(counts []uint32, x []float32, rows int, isReal bool) {
	data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), 4*len(x))
	in.onCard = func(ctx context.Context, card *cuda.Card) error {
		bursts := cuda.Bursts{Real: isReal, Data: data}
		for row := range rows + 1 {
			bursts.Starts = append(bursts.Starts, row*len(x)/rows)
		}
		return card.Fingerprint(ctx, cuda.Fingerprints{Bins: len(counts) / rows, Counts: counts}, bursts)
	}
}

func (in *inputs) embedOnCard(dst, x, centre, gain, axes []float64) {
	in.onCard = func(ctx context.Context, card *cuda.Card) error {
		return card.Embed(ctx, dst, &cuda.Vectors{Centre: centre, Gain: gain, Limit: math.Inf(1), Axes: axes, Weights: ones(len(dst))}, x)
	}
}

func (in *inputs) measureOnCard(dst, x, rows, weights []float64) {
	in.onCard = func(ctx context.Context, card *cuda.Card) error {
		found := make([]cuda.Neighbour, len(dst))
		err := card.Nearest(ctx, found, len(dst), &cuda.Vectors{Centre: make([]float64, len(x)), Gain: ones(len(x)), Limit: math.Inf(1), Rows: rows, Weights: weights}, x)
		for row := range dst {
			dst[row] = math.NaN()
			if i := slices.IndexFunc(found, func(n cuda.Neighbour) bool { return n.Row == row }); i >= 0 {
				dst[row] = found[i].Distance
			}
		}
		return err
	}
}

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }
