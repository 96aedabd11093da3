package classify

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/kernels"
)

// sameMatches counts NaN as equal to itself.
func sameMatches(a, b []Match) bool { return fmt.Sprint(a) == fmt.Sprint(b) }

// spoil puts missing, infinite and huge values in the first rows.
func spoil(x compute.Matrix[float64]) {
	fill(x.Row(0), math.NaN())
	x.Row(1)[0], x.Row(2)[1], x.Row(3)[1], x.Row(4)[0] = math.NaN(), math.Inf(-1), 1e300, 1e17
}

func TestNearestIsTheLeastOfDistancesOnEveryBackEnd(t *testing.T) {
	for _, constantFeature := range []bool{false, true} {
		e := clouds(1, 5, 120, 19, 0.7)
		for i := 0; constantFeature && i < e.X.Rows; i++ {
			e.X.Row(i)[4] = 3
		}
		fit, held := halves(e)
		spoil(held.X)
		for _, o := range everyKind() {
			o.Epochs = 2
			c := mustTrain(t, nil, fit, o)
			for _, tier := range kernels.Available() {
				m, err := compute.New(tier.String(), 2)
				got, distances := make([]Match, held.X.Rows), compute.NewMatrix[float64](held.X.Rows, e.Classes)
				if err = errors.Join(err, c.Nearest(t.Context(), m, got, held.X), c.Distances(t.Context(), m, distances, held.X)); err != nil {
					t.Fatal(err)
				}
				want := []Match{{-1, math.NaN()}}
				for i := 1; i < distances.Rows; i++ {
					class := floats.MinIdx(distances.Row(i))
					want = append(want, Match{class, distances.Row(i)[class]})
					if sum := floats.Sum(distances.Row(i)); !(sum < math.Inf(1)) {
						t.Errorf("%+v: row %d has the distances %v", o, i, distances.Row(i))
					}
				}
				if !sameMatches(got, want) || !sameMatches(got, matches(t, c, held.X)) {
					t.Errorf("%+v on %v: the matches start %v, want %v", o, tier, got[:7], want[:7])
				}
			}
		}
	}
}

func TestMissingValuesAreLeftOut(t *testing.T) {
	e := clouds(2, 4, 60, 12, 3)
	for i := range e.X.Rows {
		e.X.Row(i)[i%11] = math.NaN()
	}
	fit, held := halves(e)
	for _, method := range methods {
		c := mustTrain(t, nil, fit, Options{Method: method})
		var mean float64
		for _, match := range matches(t, c, held.X) {
			mean += match.Distance / float64(held.X.Rows)
		}
		if right := percentRight(t, c, held); right < 99 || mean < 0.5 || mean > 2 {
			t.Errorf("%s names %.1f%%, at a mean distance of %.2f", method, right, mean)
		}
	}
}

func TestUnderMDAAMissingValueIsEachClassesMean(t *testing.T) {
	e := clouds(4, 3, 30, 10, 1)
	c := mustTrain(t, nil, e, Options{Method: MDA})
	means, _ := classMeans(e)
	x, distances := e.X.Take([]int{0, 0, 0, 0}), compute.NewMatrix[float64](4, 3)
	for _, j := range []int{2, 7} {
		x.Row(0)[j], x.Row(1)[j], x.Row(2)[j], x.Row(3)[j] = means.Row(0)[j], means.Row(1)[j], means.Row(2)[j], math.NaN()
	}
	if err := c.Distances(t.Context(), nil, distances, x); err != nil {
		t.Fatal(err)
	}
	for class, got := range distances.Row(3) {
		if want := distances.Row(class)[class]; math.Abs(got-want) > 1e-12*want {
			t.Errorf("class %d is at %v, want %v", class, got, want)
		}
	}
}

func TestATiedVoteGoesToTheNearestMember(t *testing.T) {
	c := mustTrain(t, nil, Examples{matrix(1, 0, 3, 1, 2, 10, 11, 12, 9), []int{0, 0, 1, 1, 0, 0, 0, 1}, 2}, Options{Method: KNN})
	for i, match := range matches(t, c, matrix(1, 0.1, 1.1, 9)) {
		if want := []int{0, 1, 0}[i]; match.Class != want {
			t.Errorf("query %d is of class %d, want %d", i, match.Class, want)
		}
	}
}

func TestMDACancelsSharedNoise(t *testing.T) {
	e := clouds(3, 2, 400, 2, 0)
	for i, class := range e.Y {
		row := e.X.Row(i)
		row[0], row[1] = 20*row[0], 20*row[0]+row[1]+8*float64(class)
	}
	fit, held := halves(e)
	if right := percentRight(t, mustTrain(t, nil, fit, Options{Method: MDA}), held); right < 99 {
		t.Errorf("mda names %.1f%%", right)
	}
}

func TestDegenerateDataGivesFiniteResults(t *testing.T) {
	nan := math.NaN()
	for name, c := range map[string]struct {
		Examples
		separable bool
	}{
		"one class":              {clouds(1, 1, 9, 3, 1), true},
		"one row":                {Examples{matrix(2, 1, 2), []int{0}, 1}, true},
		"one row a class":        {Examples{matrix(2, 1, 2, 5, 3, 2, 9), []int{0, 1, 2}, 3}, true},
		"no scatter":             {Examples{matrix(2, 1, 2, 1, 2, 3, 1, 3, 1), []int{0, 0, 1, 1}, 2}, true},
		"all the same":           {Examples{matrix(2, 7, 0, 7, 0, 7, 0, 7, 0), []int{0, 0, 1, 1}, 2}, false},
		"classes alike":          {Examples{matrix(1, 1, 2, 1, 2), []int{0, 0, 1, 1}, 2}, false},
		"a column of NaN":        {Examples{matrix(2, nan, 1, nan, 2, nan, 8, nan, 9), []int{0, 0, 1, 1}, 2}, true},
		"a class lacks a column": {Examples{matrix(2, nan, 1, nan, 2, 3, 8, 4, 9), []int{0, 0, 1, 1}, 2}, true},
		"copied columns":         {Examples{matrix(2, 1, 1, 2, 2, 8, 8, 9, 9), []int{0, 0, 1, 1}, 2}, true},
		"huge":                   {Examples{matrix(1, 1e149, 2e149, 8e149, 9e149), []int{0, 0, 1, 1}, 2}, true},
		"tiny":                   {Examples{matrix(1, 1e-150, 2e-150, 8e-150, 9e-150), []int{0, 0, 1, 1}, 2}, true},
		"denormal":               {Examples{matrix(1, 1e-320, 2e-320, 8e-320, 9e-320), []int{0, 0, 1, 1}, 2}, false},
		"more features":          {clouds(1, 3, 3, 60, 3), true},
	} {
		for _, o := range append(everyKind(), Options{Tune: true, Epochs: 1}) {
			o.Neighbours = 1
			trained := mustTrain(t, nil, c.Examples, o)
			if _, err := Restore(trained.State()); err != nil {
				t.Errorf("%s, %+v: %v", name, o, err)
			}
			if sum := floats.Sum(trained.Relevances()); !(math.Abs(sum-1) < 1e-9) {
				t.Errorf("%s, %+v: the relevances sum to %v", name, o, sum)
			}
			for i, match := range matches(t, trained, c.X) {
				if !(match.Distance < math.Inf(1)) || c.separable && match.Class != c.Y[i] {
					t.Errorf("%s, %+v: row %d matches %v", name, o, i, match)
				}
			}
		}
	}
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	nan, good := math.NaN(), clouds(1, 2, 3, 2, 1)
	train := func(e Examples, o Options) error { _, err := Train(t.Context(), nil, e, o); return err }
	c := mustTrain(t, nil, good, Options{})
	for cause, err := range map[string]error{
		"no rows":                    train(Examples{}, Options{}),
		"1 labels for 6 rows":        train(Examples{good.X, []int{0}, 2}, Options{}),
		"outside the 1 classes":      train(Examples{good.X, good.Y, 1}, Options{}),
		"class 2 has no row":         train(Examples{good.X, good.Y, 3}, Options{}),
		"every value is missing":     train(Examples{matrix(1, nan, nan), []int{0, 1}, 2}, Options{}),
		"row 1, feature 0 is +Inf":   train(Examples{matrix(1, 1, math.Inf(1)), []int{0, 1}, 2}, Options{}),
		`unknown method "svm"`:       train(good, Options{Method: "svm"}),
		"mda cannot use the cosine":  train(good, Options{Method: MDA, Distance: Cosine{}}),
		"-1 prototypes":              train(good, Options{Prototypes: -1}),
		"batches of -1":              train(good, Options{Batch: -1}),
		"-1 neighbours":              train(good, Options{Neighbours: -1}),
		"have 3 features":            c.Nearest(t.Context(), nil, make([]Match, 1), matrix(3, 1, 2, 3)),
		"room for 0 results":         c.Nearest(t.Context(), nil, nil, good.X),
		"room for 1 distances in a ": c.Distances(t.Context(), nil, compute.NewMatrix[float64](6, 1), good.X),
	} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error with %q", err, cause)
		}
	}
}

func TestTrainingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, o := range []Options{{}, {Batch: 4}, {Tune: true}} {
		o.Epochs = math.MaxInt32
		if _, err := Train(ctx, nil, clouds(1, 2, 9, 2, 1), o); !errors.Is(err, context.Canceled) {
			t.Errorf("%+v: got %v", o, err)
		}
	}
}

func TestScoringARowDoesNotAllocate(t *testing.T) {
	e, dst := clouds(1, 3, 20, 19, 1), make([]Match, 1)
	for _, o := range everyKind() {
		c, ctx := mustTrain(t, nil, e, o), t.Context()
		// The least of several, since a pool may drop its memory at any time.
		runs := make([]float64, 30)
		for i := range runs {
			runs[i] = testing.AllocsPerRun(1, func() { _ = c.Nearest(ctx, nil, dst, e.X.Slice(0, 1)) })
		}
		if least := slices.Min(runs); least > 0 {
			t.Errorf("%+v allocates %v times", o, least)
		}
	}
}
