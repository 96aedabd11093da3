package classify

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/compute"
)

var methods = []Method{GRLVQI, GRLVQ, GLVQ, MDA, KNN}

// everyKind returns options for each method, and each way of scoring.
func everyKind() []Options {
	all := []Options{{Distance: Cosine{}}, {Distance: Cosine{}, Method: KNN}, {Nominal: true}, {Batch: 16}, {Method: MDA, PlainMDA: true}}
	for _, method := range methods {
		all = append(all, Options{Method: method})
	}
	return all
}

func matrix(cols int, values ...float64) compute.Matrix[float64] {
	return compute.Matrix[float64]{Rows: len(values) / cols, Cols: cols, Data: values}
}

// clouds returns classes of unit scatter, whose rows take turns. Their centres have
// the scatter apart.
func clouds(seed uint64, classes, rowsEach, features int, apart float64) Examples {
	random := rand.New(rand.NewPCG(seed, 0))
	normals := func(rows int) compute.Matrix[float64] {
		x := compute.NewMatrix[float64](rows, features)
		for i := range x.Data {
			x.Data[i] = random.NormFloat64()
		}
		return x
	}
	centres, e := normals(classes), Examples{X: normals(classes * rowsEach), Classes: classes}
	for i := range e.X.Rows {
		e.Y = append(e.Y, i%classes)
		floats.AddScaled(e.X.Row(i), apart, centres.Row(i%classes))
	}
	return e
}

func halves(e Examples) (first, second Examples) {
	half := e.X.Rows / 2
	return Examples{e.X.Slice(0, half), e.Y[:half], e.Classes}, Examples{e.X.Slice(half, e.X.Rows), e.Y[half:], e.Classes}
}

func mustTrain(t testing.TB, m *compute.Machine, e Examples, o Options) Classifier {
	t.Helper()
	c, err := Train(t.Context(), m, e, o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func matches(t testing.TB, c Classifier, x compute.Matrix[float64]) []Match {
	t.Helper()
	found := make([]Match, x.Rows)
	if err := c.Nearest(t.Context(), nil, found, x); err != nil {
		t.Fatal(err)
	}
	return found
}

func percentRight(t testing.TB, c Classifier, e Examples) float64 {
	t.Helper()
	var right float64
	for i, match := range matches(t, c, e.X) {
		if match.Class == e.Y[i] {
			right++
		}
	}
	return 100 * right / float64(e.X.Rows)
}
