//go:build gpu

package classify

import (
	"math"
	"reflect"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/internal/testenv"
)

func TestGPUGivesTheMatchesOfTheCPU(t *testing.T) {
	train, test := halves(clouds(1, 5, 16, 21, 0.5))
	for i := range train.X.Rows {
		train.X.Row(i)[3] = 7 // a feature that is left out
	}
	test.X.Row(1)[0], test.X.Row(2)[0], test.X.Row(3)[1] = math.NaN(), 1e300, math.Inf(-1)
	fill(test.X.Row(4), math.NaN())
	for _, o := range everyKind() {
		m, c, got := testenv.Must(compute.New(compute.CUDA, 0)), mustTrain(t, nil, train, o), make([]Match, test.X.Rows)
		if err := c.Nearest(t.Context(), m, got, test.X); err != nil || m.GPURuns() != 1 {
			t.Fatalf("%+v: %d runs on the card, and the error %v", o, m.GPURuns(), err)
		}
		if want := matches(t, c, test.X); !sameMatches(got, want) {
			t.Errorf("%+v gave %v, want %v", o, got, want)
		}
	}
}

func TestGPUTrainsTheClassifierOfTheCPU(t *testing.T) {
	for name, trial := range map[string]struct {
		e Examples
		o Options
	}{
		"idle prototypes": {clouds(1, 4, 12, 13, 0.2), Options{Batch: 20, Epochs: 4, Prototypes: 12, Seed: 3}},
		"many features":   {clouds(2, 3, 6, 140, 0.1), Options{Method: GRLVQ, Batch: 64, Epochs: 2, SquaredCost: true}},
		"the cosine":      {clouds(4, 4, 12, 13, 0.5), Options{Distance: Cosine{}, Batch: 20, Epochs: 4, Prototypes: 3}},
		"rivals ahead":    {clouds(3, manyPrototypes/8, 2, 3, 1), Options{Batch: 100, Epochs: 2, Prototypes: 8}},
	} {
		m := testenv.Must(compute.New(compute.CUDA, 0))
		if got, want := mustTrain(t, m, trial.e, trial.o).State(), mustTrain(t, nil, trial.e, trial.o).State(); !reflect.DeepEqual(got, want) || m.GPURuns() != 1 {
			t.Errorf("%s: %d runs on the card gave %v, want %v", name, m.GPURuns(), got, want)
		}
	}
}
