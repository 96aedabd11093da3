//go:build gpu

package compute

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rfprint/rfprint/kernels"
	"github.com/rfprint/rfprint/kernels/cuda"
)

func onGPU(t *testing.T, backend string, number int, warn func(string)) *Machine {
	t.Helper()
	m, err := NewWithGPU(backend, 0, GPU{number, warn})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// checkVectorsOn compares a card's search with the CPU's.
func checkVectorsOn(t *testing.T, number int, metric Metric, k int, rows Matrix[float64], weights []float64, queries Matrix[float64]) {
	t.Helper()
	card, err := cuda.Open(number)
	if err != nil {
		t.Fatal(err)
	}
	v := &cuda.Vectors{Centre: make([]float64, rows.Cols), Gain: slices.Repeat([]float64{1}, rows.Cols), Limit: 1e50, Rows: rows.Data, Weights: weights, Cosine: metric == Cosine}
	got, want := make([]cuda.Neighbour, k*queries.Rows), make([]int, k*queries.Rows)
	if err := cmp.Or(card.Nearest(t.Context(), got, k, v, queries.Data), NewIndex(metric, rows, weights).Nearest(t.Context(), nil, want, k, queries)); err != nil {
		t.Fatal(err)
	}
	for i, row := range want {
		if got[i].Row != row || row >= 0 && got[i].Distance != metric.Between(kernels.Go, queries.Row(i/k), rows.Row(row), weights) {
			t.Fatalf("neighbour %d of query %d is %+v, want row %d", i%k, i/k, got[i], row)
		}
	}
}

func TestGPUVectorSearchHasTheBitsOfTheCPU(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 1))
			metric, cols, k := Metric(seed%2), oneOf(r, 1, 7, 16, 33, 189), oneOf(r, 1, 1, 2, 20)
			rowCount, queryCount := oneOf(r, 1, 30, 65, 130), oneOf(r, 1, 17, 41)
			switch seed % 30 {
			case 0, 1: // more groups than a warp holds
				cols, rowCount, queryCount = 3, 2200, 5
			case 2, 3: // more queries than a tile holds
				cols, queryCount = 7, 140
			}
			next, weights := awkwardVectors(r, cols), make([]float64, cols)
			for j := range weights {
				weights[j] = r.Float64() * float64(min(r.IntN(12), 1))
			}
			rows, queries := next(rowCount), next(queryCount)
			queries.Row(r.IntN(queries.Rows))[0] = oneOf(r, 0, math.NaN(), 1e40)
			checkVectorsOn(t, 0, metric, k, rows, weights, queries)
		})
	}
}

// checkHistogramsOn compares a search with the CPU's, and the matrix with the paper's equations.
func checkHistogramsOn(t *testing.T, m *Machine, stored, queries Matrix[uint32], k int) {
	t.Helper()
	ix, first := NewHistogramIndex(stored), stored.Rows/3
	got, want, matrix := make([]int, k*queries.Rows), make([]int, k*queries.Rows), NewMatrix[float32](stored.Rows-first, queries.Rows)
	if err := cmp.Or(ix.Nearest(t.Context(), m, got, k, queries), ix.Nearest(t.Context(), nil, want, k, queries), ix.Divergences(t.Context(), m, matrix, first, queries)); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the %d nearest rows are %v, want %v", k, got, want)
	}
	for i, d := range matrix.Data {
		want := paperDivergence(stored.Row(first+i/queries.Rows), queries.Row(i%queries.Rows))
		if math.IsNaN(float64(d)) != math.IsNaN(want) || math.Abs(float64(d)-want) > 1e-5 {
			t.Fatalf("pair %d has the divergence %v, want %v", i, d, want)
		}
	}
}

func TestGPUDivergencesOfAnySizes(t *testing.T) {
	const seeds = 30
	m := onGPU(t, CUDA, 0, nil)
	for seed := range uint64(seeds) {
		stored, queries := histogramTrial(1 + seed)
		checkHistogramsOn(t, m, stored, queries.Slice(0, min(queries.Rows, 70)), 1+int(seed%3)*2)
	}
	if m.GPURuns() != 2*seeds {
		t.Errorf("the card did %d of %d calls", m.GPURuns(), 2*seeds)
	}
}

func TestGPUMatrixOfSeveralBands(t *testing.T) {
	next := awkwardHistograms(rand.New(rand.NewPCG(1, 1)), 5)
	checkHistogramsOn(t, onGPU(t, CUDA, 0, nil), next(1700, 0), next(3, 0), 1)
}
