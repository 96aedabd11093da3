package classify

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
)

func TestARestoredClassifierScoresTheSame(t *testing.T) {
	fit, held := halves(clouds(1, 4, 20, 9, 1))
	spoil(held.X)
	for _, o := range everyKind() {
		c := mustTrain(t, nil, fit, o)
		restored, err := Restore(c.State())
		if err != nil {
			t.Fatal(err)
		}
		if !sameMatches(matches(t, c, held.X), matches(t, restored, held.X)) || !slices.Equal(c.Relevances(), restored.Relevances()) {
			t.Errorf("%+v changed on the way", o)
		}
	}
}

// damaged returns a copy of s with one array changed.
func damaged(s State, name string, change func(*compute.Matrix[float64])) State {
	array := s.Arrays[name]
	array.Data = slices.Clone(array.Data)
	change(&array)
	s.Arrays = maps.Clone(s.Arrays)
	s.Arrays[name] = array
	return s
}

func TestADamagedStateIsRefused(t *testing.T) {
	type array = compute.Matrix[float64]
	for _, method := range methods {
		whole := mustTrain(t, nil, clouds(1, 3, 9, 4, 1), Options{Method: method}).State()
		states := map[string]State{}
		for name := range whole.Arrays {
			for fault, change := range map[string]func(*array){
				"missing":   func(a *array) { *a = array{} },
				"cut":       func(a *array) { a.Data = a.Data[1:] },
				"narrower":  func(a *array) { a.Cols--; a.Data = a.Data[:a.Rows*a.Cols] },
				"taller":    func(a *array) { a.Append(a.Row(0)) },
				"negative":  func(a *array) { a.Rows, a.Cols = -a.Rows, -a.Cols },
				"enormous":  func(a *array) { a.Rows += 1 << 62 },
				"NaN":       func(a *array) { a.Data[0] = math.NaN() },
				"infinite ": func(a *array) { a.Data[1] = math.Inf(1) },
			} {
				states[name+" "+fault] = damaged(whole, name, change)
			}
		}
		states["labels swapped"] = damaged(whole, "labels", func(a *array) { slices.Reverse(a.Data) })
		states["half a label"] = damaged(whole, "labels", func(a *array) { a.Data[1] = 0.5 })
		states["no weight"] = damaged(whole, "weights", func(a *array) { clear(a.Data) })
		states["no scatter"] = damaged(whole, "scatter", func(a *array) { clear(a.Data) })
		states["denormal scatter"] = damaged(whole, "scatter", func(a *array) { a.Data[0] = 1e-320 })
		for fault, s := range map[string]Settings{
			"method":          {"svm", "euclidean", 3, 1},
			"more classes":    {method, "euclidean", math.MaxInt, 1},
			"no classes":      {method, "euclidean", 0, 1},
			"no neighbours":   {method, "euclidean", 3, 0},
			"many neighbours": {method, "euclidean", 3, 1000},
		} {
			states[fault] = State{s, whole.Arrays}
		}
		for fault, s := range states {
			if _, err := Restore(s); err == nil || !strings.Contains(err.Error(), "damaged") {
				t.Errorf("%s, %s: got %v", method, fault, err)
			}
		}
	}
}

// A value that is wrong but within range cannot be detected, and must do no harm.
func FuzzRestore(f *testing.F) {
	for i, value := range []float64{0, 1e30, -1e150, 1e-300, 1, 1e308} {
		for array := range uint(8) {
			f.Add(uint(i%2), array, uint(i), value)
		}
	}
	e := clouds(1, 3, 9, 9, 1)
	states := []State{mustTrain(f, nil, e, Options{}).State(), mustTrain(f, nil, e, Options{Method: MDA}).State()}
	f.Fuzz(func(t *testing.T, kind, array, place uint, value float64) {
		s := states[kind%2]
		names := slices.Sorted(maps.Keys(s.Arrays))
		c, err := Restore(damaged(s, names[array%uint(len(names))], func(a *compute.Matrix[float64]) { a.Data[place%uint(len(a.Data))] = value }))
		if err != nil {
			return
		}
		for _, match := range matches(t, c, e.X) {
			if match.Class < 0 || match.Class >= e.Classes || !(match.Distance < math.Inf(1)) {
				t.Fatalf("got the match %v", match)
			}
		}
	})
}
