package classify

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// batchLearner trains in float64 under any Distance. It sums the gradients of a
// batch, all taken before the step.
type batchLearner struct {
	*trainer
	codebook
	machine *compute.Machine

	step          compute.Matrix[float64] // summed for each prototype
	load          []float64               // of each prototype's step, at a rate of 1
	moved         []int                   // the prototypes with a load
	relevanceStep []float64

	own, byPrototype, byRelevance []float64
	batchRivals, winners          []int
	distances                     compute.Matrix[float64] // a row for each thread
}

func newBatchLearner(t *trainer, m *compute.Machine, book codebook) *batchLearner {
	prototypes, features := book.prototypes.Rows, book.prototypes.Cols
	return &batchLearner{
		trainer: t, codebook: book, machine: m,
		step:          compute.NewMatrix[float64](prototypes, features),
		load:          make([]float64, prototypes),
		relevanceStep: make([]float64, features),
		distances:     compute.NewMatrix[float64](m.Threads(), prototypes),
		own:           make([]float64, t.perClass),
		byPrototype:   make([]float64, features),
		byRelevance:   make([]float64, features),
	}
}

func (l *batchLearner) result() codebook { return l.codebook }

func (l *batchLearner) place(prototype, row int) {
	copy(l.prototypes.Row(prototype), l.examples.X.Row(row))
}

func (l *batchLearner) learn(ctx context.Context, rows []int, pace float64) error {
	if err := l.findRivals(ctx, rows); err != nil {
		return err
	}
	winners := dsp.Resize(&l.winners, len(rows))
	for i, row := range rows {
		x, first := l.examples.X.Row(row), l.examples.Y[row]*l.perClass
		measureEach(l.machine.Kernels(), l.distance, l.own, x, l.prototypes.Slice(first, first+l.perClass), l.relevances)
		v := l.judge(row, l.own, l.between(x, l.batchRivals[i]))
		l.accumulate(x, v.winner, v.ownSlope, true)
		l.accumulate(x, l.batchRivals[i], v.rivalSlope, v.repel)
		winners[i] = v.winner
	}
	l.movePrototypes(pace * l.prototypeRate)
	l.endStep(winners, pace)
	return nil
}

// endStep moves the relevances, and remembers the winners, which it reorders.
func (l *batchLearner) endStep(winners []int, pace float64) {
	l.moveRelevances(pace * l.relevanceRate)
	slices.Sort(winners)
	for from, to := 0, 1; to <= len(winners); to++ {
		if to == len(winners) || winners[to]/l.perClass != winners[from]/l.perClass {
			l.remember(winners[from]/l.perClass*l.perClass, winners[from:to]...)
			from = to
		}
	}
}

func (l *batchLearner) between(x []float64, prototype int) float64 {
	return l.distance.Between(x, l.prototypes.Row(prototype), l.relevances)
}

// findRivals sets each row's nearest prototype of another class.
func (l *batchLearner) findRivals(ctx context.Context, rows []int) error {
	rivals := dsp.Resize(&l.batchRivals, len(rows))
	if l.rivals != nil {
		for i, row := range rows {
			rivals[i] = l.rivals[row]
		}
		return nil
	}
	return l.machine.Batches(ctx, len(rows), 32, func(worker, from, to int) error {
		for i := from; i < to; i++ {
			rivals[i] = l.rivalOf(rows[i], l.distances.Row(worker))
		}
		return nil
	})
}

func (l *batchLearner) rivalOf(row int, distances []float64) int {
	first := l.examples.Y[row] * l.perClass
	measureEach(l.machine.Kernels(), l.distance, distances, l.examples.X.Row(row), l.prototypes, l.relevances)
	fill(distances[first:first+l.perClass], math.Inf(1))
	return floats.MinIdx(distances)
}

// accumulate adds the gradients of slope times the distance from x to a prototype.
func (l *batchLearner) accumulate(x []float64, prototype int, slope float64, move bool) {
	if slope == 0 {
		return
	}
	w := l.prototypes.Row(prototype)
	l.distance.Gradients(l.byPrototype, l.byRelevance, x, w, l.relevances)
	floats.AddScaled(l.relevanceStep, slope, l.byRelevance)
	if !move {
		return
	}
	gain, pull := stepShape(l.distance, w, l.relevances)
	if l.nominal {
		gain, pull = 1, pull/gain
	} else { // without its relevance, one rate serves any number of features
		floats.Div(l.byPrototype, l.relevances)
	}
	floats.AddScaled(l.step.Row(prototype), slope*gain, l.byPrototype)
	if l.load[prototype] == 0 {
		l.moved = append(l.moved, prototype)
	}
	l.load[prototype] += pull * math.Abs(slope)
}

func (l *batchLearner) movePrototypes(rate float64) {
	for _, p := range l.moved {
		floats.AddScaled(l.prototypes.Row(p), -rate*guarded(rate*l.load[p]), l.step.Row(p))
		clear(l.step.Row(p))
		l.load[p] = 0
	}
	l.moved = l.moved[:0]
}

func (l *batchLearner) moveRelevances(rate float64) {
	for j, step := range l.relevanceStep {
		relevance := l.relevances[j]
		if l.nominal {
			relevance -= rate * step
		} else {
			relevance = kernels.Grown(relevance, -rate*step)
		}
		l.relevances[j] = max(relevance, kernels.LeastRelevance)
	}
	floats.Scale(1/floats.Sum(l.relevances), l.relevances)
	clear(l.relevanceStep)
}
