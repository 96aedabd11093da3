package bench

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
)

// measures returns noisy U-shaped histograms of about 20,000 counts in 100 bins,
// none of them empty.
func measures(count int, random *rand.Rand) compute.Matrix[uint32] {
	var shape [100]float64
	for j := range shape {
		x := 0.98 * (2*float64(j)/float64(len(shape)-1) - 1)
		shape[j] = 200 / math.Sqrt(1-x*x)
	}
	counts := compute.NewMatrix[uint32](count, len(shape))
	for i := range counts.Data {
		counts.Data[i] = uint32((random.Float64() + 0.2) * shape[i%len(shape)])
	}
	return counts
}

// comparison times the task that bind returns, on queries against a library of histograms.
func comparison(name string, queries, stored int, bind func(*classify.Library, compute.Matrix[uint32]) (run task, keepAnswers func(folder) error)) Workload {
	return Workload{Name: name, Unit: "pairs", rows: queries, prepare: func(_ context.Context, rows int, _ folder) (job, error) {
		random := rand.New(rand.NewPCG(1, 0))
		counts, x := measures(stored, random), measures(rows, random)
		library, err := classify.NewLibrary(counts)
		if err != nil {
			return job{}, err
		}
		run, keepAnswers := bind(library, x)
		return job{items: rows * stored, run: run, keep: func(f folder) error {
			return errors.Join(saveMatrix(f, "library", counts), saveMatrix(f, "inputs", x), keepAnswers(f))
		}}, nil
	}}
}

func allPairs(name string, queries, stored int) Workload {
	return comparison(name, queries, stored, func(l *classify.Library, queries compute.Matrix[uint32]) (task, func(folder) error) {
		dst := compute.NewMatrix[float32](l.Len(), queries.Rows)
		return func(ctx context.Context, m *compute.Machine) error { return l.Divergences(ctx, m, dst, 0, queries) },
			func(f folder) error { return saveMatrix(f, "answers", dst) }
	})
}

func leastDivergent(name string, queries, stored int) Workload {
	return comparison(name, queries, stored, func(l *classify.Library, queries compute.Matrix[uint32]) (task, func(folder) error) {
		dst := make([]int, queries.Rows)
		return func(ctx context.Context, m *compute.Machine) error { return l.Nearest(ctx, m, dst, queries) },
			func(f folder) error { return saveIndices(f, "answers", dst) }
	})
}
