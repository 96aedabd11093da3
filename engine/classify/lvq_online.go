package classify

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/kernels"
)

// onlineLearner is batchLearner for one row at a time under the Euclidean
// distance, in float32 kernels. Its rows and columns are padded with zeros.
type onlineLearner struct {
	*trainer
	tier kernels.Tier
	book codebook

	rows, prototypes compute.Matrix[float32]
	relevances       []float32
	overTotal        float32 // of the relevances, which the next step normalises
	distances        []float32
	own              []float64
}

func newOnlineLearner(t *trainer, tier kernels.Tier, book codebook) *onlineLearner {
	count := book.prototypes.Rows
	return &onlineLearner{
		trainer: t, tier: tier, book: book,
		rows:       narrowed(t.examples.X, t.examples.X.Rows),
		prototypes: narrowed(book.prototypes, kernels.Padded(count)),
		relevances: narrowed(oneRow(book.relevances), 1).Data,
		overTotal:  1,
		distances:  kernels.Aligned[float32](kernels.Padded(count)),
		own:        make([]float64, t.perClass),
	}
}

func narrowed(x compute.Matrix[float64], rows int) compute.Matrix[float32] {
	cols := kernels.Padded(x.Cols)
	padded := compute.Matrix[float32]{Rows: rows, Cols: cols, Data: kernels.Aligned[float32](rows * cols)}
	for i := range x.Rows {
		convert(padded.Row(i)[:x.Cols], x.Row(i))
	}
	return padded
}

func convert[To, From float32 | float64](dst []To, src []From) {
	for i := range dst {
		dst[i] = To(src[i])
	}
}

func (l *onlineLearner) result() codebook {
	for p := range l.book.prototypes.Rows {
		convert(l.book.prototypes.Row(p), l.prototypes.Row(p))
	}
	convert(l.book.relevances, l.relevances)
	floats.Scale(1/floats.Sum(l.book.relevances), l.book.relevances)
	return l.book
}

func (l *onlineLearner) place(prototype, row int) { copy(l.prototypes.Row(prototype), l.rows.Row(row)) }

func (l *onlineLearner) learn(_ context.Context, rows []int, pace float64) error {
	x, first := l.rows.Row(rows[0]), l.examples.Y[rows[0]]*l.perClass
	l.tier.PrototypeDistances(l.distances, x, l.prototypes.Data, l.relevances)
	distances, own, overTotal := l.distances[:l.book.prototypes.Rows], l.own, l.overTotal
	for k, d := range distances[first:][:len(own)] {
		own[k], distances[first+k] = float64(d*overTotal), float32(math.Inf(1))
	}
	rival := placeOfLeast(distances)
	v := l.judge(rows[0], own, float64(distances[rival]*overTotal))

	reach, growth := 2*pace*l.prototypeRate, -pace*l.relevanceRate
	share := func(slope float64) float32 { return float32(reach * slope * guarded(math.Abs(reach*slope))) }
	var move kernels.Move // set field by field: a literal is copied, and that stalls
	move.Pull, move.Gain, move.Nominal = share(v.ownSlope), overTotal, l.nominal
	move.OwnGrowth, move.RivalGrowth = float32(growth*v.ownSlope), float32(growth*v.rivalSlope)
	if v.repel {
		move.Push = share(v.rivalSlope)
	}
	l.remember(first, v.winner)
	l.overTotal = 1 / l.tier.MovePrototypes(x, l.prototypes.Row(v.winner), l.prototypes.Row(rival), l.relevances, &move)
	return nil
}

// placeOfLeast takes distances, whose bits are in their own order, and so needs no branch.
func placeOfLeast(distances []float32) int {
	key := func(i int) uint64 { return uint64(math.Float32bits(distances[i]))<<32 | uint64(i) }
	least := key(len(distances) - 1)
	for i := 0; i < len(distances)-1; i += 2 {
		least = min(least, min(key(i), key(i+1)))
	}
	return int(uint32(least))
}
