package classify

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/kernels"
)

func (b codebook) clone() codebook {
	return codebook{matrix(b.prototypes.Cols, slices.Clone(b.prototypes.Data)...), slices.Clone(b.relevances)}
}

// learners returns every arithmetic that can follow a recipe, each with a trainer of its own.
func learners(r recipe, e Examples, book codebook) map[string]learner {
	all := map[string]learner{"float64": newBatchLearner(newTrainer(r, e), nil, book.clone())}
	for _, tier := range kernels.Available() {
		if isEuclidean(r.distance) {
			all[tier.String()] = newOnlineLearner(newTrainer(r, e), tier, book.clone())
		}
	}
	return all
}

func TestOneStepMatchesWorkedValues(t *testing.T) {
	for _, c := range []struct {
		distance Distance
		x, want  []float64 // both prototypes, then the first relevance
	}{
		{Euclidean{}, []float64{1.2, 0.5}, []float64{0.058383177, 0.975673676, 2.073908291, 1.046192682, 0.497266732}},
		{Cosine{}, []float64{1.2, 1}, []float64{0.007023555, 1, 2.028343890, 0.943312221, 0.496971902}},
	} {
		r := recipe{distance: c.distance, perClass: 1, batch: 1, prototypeRate: 0.1, relevanceRate: 0.1, steepness: 2, improved: true}
		e := Examples{X: matrix(2, c.x...), Y: []int{0}, Classes: 2}
		for name, l := range learners(r, e, codebook{matrix(2, 0, 1, 2, 1), uniform(2)}) {
			if err := l.learn(t.Context(), []int{0}, 1); err != nil {
				t.Fatal(err)
			}
			book, tolerance := l.result(), 3e-7
			if name == "float64" {
				tolerance = 1e-9
			}
			if got := append(book.prototypes.Data, book.relevances[0]); floats.Distance(got, c.want, math.Inf(1)) > tolerance {
				t.Errorf("%s in %s: got %v, want %v", c.distance.Name(), name, got, c.want)
			}
		}
	}
}

func TestKernelsFollowTheFloat64Learner(t *testing.T) {
	e := clouds(1, 3, 20, 21, 1)
	for _, o := range []Options{{Method: GRLVQI}, {Method: GRLVQ, SquaredCost: true}, {Method: GLVQ}, {Method: GRLVQI, Nominal: true}} {
		o.Distance, o.Prototypes = Euclidean{}, 3
		all := learners(newRecipe(o, e.Classes), e, startingPoint(e, 3, rand.New(rand.NewPCG(1, 1))))
		for _, l := range all {
			for row := range e.Y {
				if err := l.learn(t.Context(), []int{row}, 1); err != nil {
					t.Fatal(err)
				}
			}
		}
		want := all["float64"].result()
		for name, l := range all {
			if got := l.result(); !floats.EqualApprox(got.prototypes.Data, want.prototypes.Data, 1e-5) || !floats.EqualApprox(got.relevances, want.relevances, 1e-5) {
				t.Errorf("%+v: %s strays from float64", o, name)
			}
		}
	}
}

// CheckGradients compares a distance's gradients, and those of the cost built on
// it, with finite differences. It is exported for the example's distance.
func CheckGradients(t *testing.T, d Distance) {
	const n = 9
	random := rand.New(rand.NewPCG(4, 4))
	for trial := range 20 {
		x, point := make([]float64, n), make([]float64, 3*n) // own prototype, rival, relevances
		for i := range n {
			x[i], point[i], point[n+i], point[2*n+i] = random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), (0.1+random.Float64())/n
		}
		r := recipe{distance: d, perClass: 1, steepness: 8, squared: trial%2 == 1}
		distances := func(p []float64) (own, rival float64) {
			return d.Between(x, p[:n], p[2*n:]), d.Between(x, p[n:2*n], p[2*n:])
		}
		want := fd.Gradient(nil, func(p []float64) float64 {
			a, b := distances(p)
			if r.squared {
				a, b = a*a, b*b
			}
			return 1 / (1 + math.Exp(-r.steepness*(a-b)/(a+b)))
		}, point, &fd.Settings{Formula: fd.Central, Step: 1e-6})

		own, rival := distances(point)
		v := newTrainer(r, Examples{Y: []int{0}, Classes: 2}).judge(0, []float64{own}, rival)
		got, byRelevance := make([]float64, 3*n), make([]float64, n)
		for i, slope := range []float64{v.ownSlope, v.rivalSlope} {
			d.Gradients(got[i*n:][:n], byRelevance, x, point[i*n:][:n], point[2*n:])
			floats.Scale(slope, got[i*n:][:n])
			floats.AddScaled(got[2*n:], slope, byRelevance)
		}
		if !floats.EqualApprox(got, want, 1e-7) {
			t.Fatalf("%s, trial %d: the gradient is %v, want %v", d.Name(), trial, got, want)
		}
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	CheckGradients(t, Euclidean{})
	CheckGradients(t, Cosine{})
}

func TestOnePlusCosh(t *testing.T) {
	for z := -8.0; z <= 8; z += 0.125 {
		if got, want := onePlusCosh(z), 1+math.Cosh(z); math.Abs(got/want-1) > 1e-9 {
			t.Errorf("at %v got %v, want %v", z, got, want)
		}
	}
}

func TestConscienceHandicapsTheUsualWinner(t *testing.T) {
	own, frequency := []float64{1.1, 1, 3}, []float64{0.1, 0.9, 0}
	for conscience, want := range map[float64]int{0: 1, 2: 0} {
		tr := trainer{recipe: recipe{conscience: conscience}}
		if winner, nearest := tr.choose(own, frequency); winner != want || nearest != 1 {
			t.Errorf("with a conscience of %v, %d wins and the least is %v", conscience, winner, nearest)
		}
	}
}

func TestASeedGivesOneClassifierOnAnyThreads(t *testing.T) {
	for name, o := range map[string]Options{
		"online":           {},
		"batches":          {Batch: 100, Distance: Cosine{}, Epochs: 3},
		"tuned":            {Tune: true, Epochs: 1, Prototypes: 2},
		"rivals looked up": {Prototypes: 400, Epochs: 2},
	} {
		e := clouds(2, 3, 110, 10, 1)
		state := func(threads int, seed uint64) State {
			m, err := compute.New("", threads)
			if err != nil {
				t.Fatal(err)
			}
			o.Seed = seed
			return mustTrain(t, m, e, o).State()
		}
		if one := state(1, 7); !reflect.DeepEqual(one, state(3, 7)) {
			t.Errorf("%s: the threads change the classifier", name)
		} else if reflect.DeepEqual(one, state(1, 8)) {
			t.Errorf("%s: the seed does not change the classifier", name)
		}
	}
}

func TestManyClassesLearnWhichFeaturesMatter(t *testing.T) {
	const classes, useful = manyPrototypes/10 + 1, 4
	e, random := clouds(3, classes, 20, 24, 4), rand.New(rand.NewPCG(5, 5))
	for i := range e.X.Data {
		if i%e.X.Cols >= useful {
			e.X.Data[i] = random.NormFloat64()
		}
	}
	fit, held := halves(e)
	before, after := mustTrain(t, nil, fit, Options{Epochs: -1}), mustTrain(t, nil, fit, Options{})
	if a, b := percentRight(t, before, held), percentRight(t, after, held); b < a+2 {
		t.Errorf("training took the accuracy from %.1f%% to %.1f%%", a, b)
	}
}
