package compute

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
)

// bells returns a source of histograms of some bell shapes, with totals from least to most.
func bells(r *rand.Rand, shapes int) func(count int, least, most float64) Matrix[uint32] {
	all := NewMatrix[float64](shapes, 100)
	for i := range shapes {
		middle, width := 40+20*r.Float64(), 8+6*r.Float64()
		for j := range all.Cols {
			away := (float64(j) - middle) / width
			all.Row(i)[j] = math.Exp(-away*away/2+0.2*r.NormFloat64()) / (width * math.Sqrt(2*math.Pi))
		}
	}
	return func(count int, least, most float64) Matrix[uint32] {
		made := NewMatrix[uint32](count, all.Cols)
		for i := range count {
			total := least * math.Pow(most/least, r.Float64())
			for j, share := range all.Row(r.IntN(shapes)) {
				made.Row(i)[j] = uint32(max(0, math.Round(total*share+math.Sqrt(total*share)*r.NormFloat64())))
			}
		}
		return made
	}
}

// The margin shows that the bound is not merely lucky.
func TestRefilledScoresAreWellWithinTheirSlack(t *testing.T) {
	var worst float64
	for seed := range trials(600) {
		stored, queries := histogramTrial(seed + 1000)
		if r := rand.New(rand.NewPCG(seed, 6)); seed%3 == 0 {
			next, least := bells(r, oneOf(r, 1, 5)), oneOf(r, 50, 1e4, 1e6, 1e8)
			stored, queries = next(40, least, least*oneOf(r, 1.01, 4, 30)), next(12, least/2, least*2)
		}
		queries = queries.Slice(0, min(queries.Rows, kernels.TileRows))
		scorer := NewHistogramIndex(stored).newRefilledScorer(lists.Sequence(stored.Rows))
		for _, tier := range kernels.Available() {
			w := new(workspace)
			fillWithOnes(tier, w, queries)
			scorer.score(tier, w, queries, 0)
			for q, slack := range w.slacks {
				low, high := math.Inf(1), math.Inf(-1)
				for row, score := range w.scores[q*len(w.scores)/queries.Rows:][:stored.Rows] {
					off := float64(score) - Divergence(stored.Row(row), queries.Row(q))
					low, high = min(low, off), max(high, off)
				}
				if slack > math.MaxFloat32 || slack != slack {
					continue
				}
				if worst = max(worst, (high-low)/float64(slack)); !(worst < 0.9) {
					t.Fatalf("seed %d on %v: query %d is off by %g to %g, with a slack of %g", seed, tier, q, low, high, slack)
				}
			}
		}
	}
	t.Logf("the largest error is %.2g of its slack", worst)
}

// BenchmarkLibraries times the kinds of library that are hard for a screen, on one thread.
func BenchmarkLibraries(b *testing.B) {
	m, dst := &Machine{tier: kernels.Best(), threads: 1}, make([]int, 4096)
	run := func(name string, rows int, search func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := search(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows*len(dst)), "ns/pair")
		})
	}
	for _, c := range []struct {
		name            string
		rows, shapes    int
		stored, queries [2]float64
		floor           uint32
	}{
		{"pooled", 1024, 1024, [2]float64{5e3, 5e4}, [2]float64{960, 960}, 0},
		{"unequal", 1024, 30, [2]float64{300, 3e4}, [2]float64{300, 3e4}, 0},
		{"unequal-alike", 1024, 1, [2]float64{1e4, 4e4}, [2]float64{1e4, 4e4}, 0},
		{"unequal-large", 1024, 4, [2]float64{5e5, 2e6}, [2]float64{5e5, 2e6}, 0},
		{"unequal-64", 64, 8, [2]float64{300, 3e4}, [2]float64{300, 3e4}, 0},
		{"unequal-4", 4, 4, [2]float64{5e3, 5e4}, [2]float64{960, 960}, 0},
		{"2-clusters", 1024, 2, [2]float64{1e7, 1e7}, [2]float64{1e7, 1e7}, 1},
		{"10-clusters", 1024, 10, [2]float64{1e7, 1e7}, [2]float64{1e7, 1e7}, 1},
		{"30-clusters", 1024, 30, [2]float64{1e7, 1e7}, [2]float64{1e7, 1e7}, 1},
		{"100-clusters", 1024, 100, [2]float64{1e7, 1e7}, [2]float64{1e7, 1e7}, 1},
	} {
		next := bells(rand.New(rand.NewPCG(1, 4)), c.shapes)
		stored, queries := next(c.rows, c.stored[0], c.stored[1]), next(len(dst), c.queries[0], c.queries[1])
		for _, counts := range [][]uint32{stored.Data, queries.Data} {
			for i := range counts {
				counts[i] += c.floor
			}
		}
		ix := NewHistogramIndex(stored)
		run("divergence/"+c.name, c.rows, func() error { return ix.Nearest(b.Context(), m, dst, 1, queries) })
	}
	for name, clusters := range map[string]int{"2-clusters": 2, "10-clusters": 10, "30-clusters": 30, "100-clusters": 100} {
		r := rand.New(rand.NewPCG(1, 5))
		centres, x, weights := NewMatrix[float64](clusters, 100), NewMatrix[float64](1024+len(dst), 100), make([]float64, 100)
		for i := range centres.Data {
			centres.Data[i], weights[i%100] = r.NormFloat64(), 1
		}
		for i := range x.Rows {
			for j, v := range centres.Row(r.IntN(clusters)) {
				x.Row(i)[j] = v + 1e-3*r.NormFloat64()
			}
		}
		ix := NewIndex(Euclidean, x.Slice(0, 1024), weights)
		run("euclidean/"+name, 1024, func() error { return ix.Nearest(b.Context(), m, dst, 1, x.Slice(1024, x.Rows)) })
	}
}
