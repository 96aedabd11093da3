package classify

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/rfprint/rfprint/engine/compute"
)

// tuningIterations is as many as Bihl et al. (2020) ran.
const tuningIterations = 28

// tunable is a setting that the tuner may move, and the most that it may be.
type tunable struct {
	of      func(*recipe) *float64
	ceiling float64
}

// times returns r with the setting multiplied by e^logFactor.
func (t tunable) times(r recipe, logFactor float64) recipe {
	*t.of(&r) = min(*t.of(&r)*math.Exp(logFactor), t.ceiling)
	return r
}

func (r recipe) tunables() []tunable {
	all := []tunable{
		{func(r *recipe) *float64 { return &r.prototypeRate }, 1},
		{func(r *recipe) *float64 { return &r.relevanceRate }, 1},
		{func(r *recipe) *float64 { return &r.conscience }, 20},
		{func(r *recipe) *float64 { return &r.frequencyRate }, 1},
	}
	switch {
	case r.relevanceRate == 0:
		return all[:1]
	case r.conscience == 0:
		return all[:2]
	}
	return all
}

// tune is GRLVQI-SD: Kiefer-Wolfowitz ascent of held-out accuracy, on the
// logarithms of the rates. Both sides of a difference share a split and a seed.
func tune(ctx context.Context, m *compute.Machine, e Examples, r recipe) (recipe, error) {
	random := rand.New(rand.NewPCG(r.seed, 1))
	settings, serial := r.tunables(), m.Serial()
	accuracies := make([]float64, 2*len(settings))
	for k := 1.0; k <= tuningIterations; k++ {
		fit, held := holdOutThird(e, random)
		if held.X.Rows == 0 {
			break
		}
		trial, width := r, 0.7/math.Cbrt(k)
		trial.seed = random.Uint64()
		err := m.Each(ctx, len(accuracies), func(_, i int) (err error) {
			side := float64(1 - 2*(i%2))
			accuracies[i], err = settings[i/2].times(trial, side*width).accuracy(ctx, serial, fit, held)
			return err
		})
		if err != nil {
			return r, err
		}
		for i, setting := range settings {
			slope := (accuracies[2*i] - accuracies[2*i+1]) / (2 * width)
			r = setting.times(r, min(max(10/k*slope, -0.7), 0.7))
		}
	}
	return r, nil
}

// holdOutThird splits each class at random, so that every class stays in fit.
func holdOutThird(e Examples, random *rand.Rand) (fit, held Examples) {
	var fitRows, heldRows []int
	for _, rows := range e.members() {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		heldRows, fitRows = append(heldRows, rows[:len(rows)/3]...), append(fitRows, rows[len(rows)/3:]...)
	}
	return e.take(fitRows), e.take(heldRows)
}

// accuracy trains on fit, and returns the share of held that it names rightly.
func (r recipe) accuracy(ctx context.Context, m *compute.Machine, fit, held Examples) (float64, error) {
	book, err := r.train(ctx, m, fit)
	if err != nil {
		return 0, err
	}
	var right float64
	distances, nearest := make([]float64, book.prototypes.Rows), make([]int, 2)
	for i, class := range held.Y {
		measureEach(m.Kernels(), r.distance, distances, held.X.Row(i), book.prototypes, book.relevances)
		if leastOf(nearest, distances)[0]/r.perClass == class {
			right++
		}
	}
	return right / float64(held.X.Rows), nil
}
