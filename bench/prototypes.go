package bench

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
)

// The sizes of Bihl et al. (2020).
const (
	features     = 189
	perClass     = 10
	fingerprints = 345
	devices      = 3
)

func normals(rows int, deviation float64, random *rand.Rand) compute.Matrix[float64] {
	x := compute.NewMatrix[float64](rows, features)
	for i := range x.Data {
		x.Data[i] = deviation * random.NormFloat64()
	}
	return x
}

// classifierOf returns GRLVQI's classifier with these prototypes and random relevances.
func classifierOf(prototypes compute.Matrix[float64], random *rand.Rand) (classify.Classifier, error) {
	row := func(x []float64) compute.Matrix[float64] {
		return compute.Matrix[float64]{Rows: 1, Cols: len(x), Data: x}
	}
	relevances, labels := make([]float64, features), make([]float64, prototypes.Rows)
	for j := range relevances {
		relevances[j] = random.ExpFloat64()
	}
	floats.Scale(1/floats.Sum(relevances), relevances)
	for p := range labels {
		labels[p] = float64(p / perClass)
	}
	return classify.Restore(classify.State{
		Settings: classify.Settings{Method: classify.GRLVQI, Distance: classify.Euclidean{}.Name(), Classes: prototypes.Rows / perClass, Neighbours: 1},
		Arrays: map[string]compute.Matrix[float64]{
			"centre": row(make([]float64, features)), "scatter": row(slices.Repeat([]float64{1}, features)),
			"relevances": row(relevances), "weights": row(relevances), "vectors": prototypes, "labels": row(labels),
		},
	})
}

// search is a workload on queries near random prototypes. bind returns its task, and what saves its inputs and answers.
func search(name string, queries, stored int, bind func(classify.Classifier, compute.Matrix[float64]) (task, func(folder) error)) Workload {
	return Workload{Name: name, Unit: "queries", rows: queries, prepare: func(_ context.Context, rows int, _ folder) (job, error) {
		random := rand.New(rand.NewPCG(2, 0))
		prototypes, x := normals(stored, 0.3, random), normals(rows, 1, random)
		for i := range rows {
			floats.Add(x.Row(i), prototypes.Row(random.IntN(stored)))
		}
		c, err := classifierOf(prototypes, random)
		run, keep := bind(c, x)
		return job{items: rows, run: run, keep: func(f folder) error {
			return errors.Join(saveMatrix(f, "prototypes", prototypes), save(f, "relevances", c.Relevances()), keep(f))
		}}, err
	}}
}

// nearest is the peers' own job: the class of each query in float32.
func nearest(queries, stored int) Workload {
	return search(fmt.Sprint("nearest-", stored), queries, stored, func(c classify.Classifier, wide compute.Matrix[float64]) (task, func(folder) error) {
		x, dst := compute.NewMatrix[float32](wide.Rows, wide.Cols), make([]int, wide.Rows)
		for i, v := range wide.Data {
			x.Data[i] = float32(v)
		}
		return func(ctx context.Context, m *compute.Machine) error { return classify.Label(ctx, m, c, dst, x) },
			func(f folder) error { return errors.Join(saveMatrix(f, "inputs", x), saveIndices(f, "answers", dst)) }
	})
}

// matches is what a verdict needs: it reads float64, and also measures the distance.
func matches(queries, stored int) Workload {
	return search(fmt.Sprint("match-", stored), queries, stored, func(c classify.Classifier, x compute.Matrix[float64]) (task, func(folder) error) {
		dst := make([]classify.Match, x.Rows)
		return func(ctx context.Context, m *compute.Machine) error { return c.Nearest(ctx, m, dst, x) },
			func(f folder) error { return errors.Join(saveMatrix(f, "inputs", x), saveClasses(f, dst)) }
	})
}

func saveClasses(f folder, matches []classify.Match) error {
	classes := make([]int, len(matches))
	for i, match := range matches {
		classes[i] = match.Class
	}
	return saveIndices(f, "answers", classes)
}

// examples returns classes that differ in 30 of their features. Row i is of class i%3.
func examples(rows int, centres compute.Matrix[float64], random *rand.Rand) classify.Examples {
	e := classify.Examples{X: normals(rows, 1, random), Classes: devices}
	for i := range rows {
		e.Y = append(e.Y, i%devices)
		floats.Add(e.X.Row(i)[:30], centres.Row(i % devices)[:30])
	}
	return e
}

// training is online GRLVQI. A row is an epoch, and the answers are for unseen examples.
func training() Workload {
	return Workload{Name: "train", Unit: "steps", rows: 1000, serial: true, prepare: func(ctx context.Context, epochs int, _ folder) (job, error) {
		random := rand.New(rand.NewPCG(3, 0))
		centres := normals(devices, 0.7, random)
		e, unseen := examples(fingerprints, centres, random), examples(3000, centres, random)
		var c classify.Classifier
		return job{
			items: epochs * fingerprints,
			run: func(ctx context.Context, m *compute.Machine) (err error) {
				c, err = classify.Train(ctx, m, e, classify.Options{Prototypes: perClass, Epochs: epochs, Batch: 1})
				return err
			},
			keep: func(f folder) error {
				matches := make([]classify.Match, unseen.X.Rows)
				return errors.Join(c.Nearest(ctx, nil, matches, unseen.X),
					saveMatrix(f, "inputs", e.X), saveMatrix(f, "unseen", unseen.X), saveClasses(f, matches))
			},
		}, nil
	}}
}
