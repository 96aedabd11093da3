package metrics

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
)

func near(t *testing.T, name string, got, want float64) {
	t.Helper()
	if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-4 {
		t.Errorf("%s is %.5f, want %.5f", name, got, want)
	}
}

func TestIndependentItemsGetTheAgrestiCoullInterval(t *testing.T) {
	named := append(make([]int, 90), slices.Repeat([]int{Unknown}, 10)...)
	share := func(named, group []int) Rate {
		return Verdicts{Classes: 1, Truth: make([]int, len(named)), Named: named, Group: group}.PerClass()[0]
	}
	n := 100 + z95*z95
	centre := (90 + z95*z95/2) / n
	rate := share(named, nil)
	near(t, "value", rate.Value, 0.9)
	near(t, "low", rate.Low, centre-z95*math.Sqrt(centre*(1-centre)/n))
	near(t, "high", rate.High, centre+z95*math.Sqrt(centre*(1-centre)/n))

	group := make([]int, 50*len(named))
	for i := range group {
		group[i] = i % len(named)
	}
	near(t, "low, with 50 copies of each item in its group", share(slices.Repeat(named, 50), group).Low, rate.Low)
}

func TestIntervalsCoverTheTruthWhenWholeRecordingsFail(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const trials, badShare, good, bad = 500, 0.15, 0.98, 0.3
	truth := badShare*bad + (1-badShare)*good
	var grouped, ungrouped int
	for range trials {
		v := Verdicts{Classes: 3}
		for recording := range 18 {
			accuracy := good
			if random.Float64() < badShare {
				accuracy = bad
			}
			for range 10 + random.IntN(30) {
				named := recording % 3
				if random.Float64() > accuracy {
					named = Unknown
				}
				v.Truth, v.Named, v.Group = append(v.Truth, recording%3), append(v.Named, named), append(v.Group, recording)
			}
		}
		if r := v.Balanced(); r.Low <= truth && truth <= r.High {
			grouped++
		}
		v.Group = nil
		if r := v.Balanced(); r.Low <= truth && truth <= r.High {
			ungrouped++
		}
	}
	if grouped < 0.94*trials || ungrouped > 0.7*trials {
		t.Errorf("of %d intervals, %d cover the truth with groups and %d without", trials, grouped, ungrouped)
	}
}

func TestAClassWithNoItemsIsLeftOut(t *testing.T) {
	v := Verdicts{Classes: 3, Truth: []int{0, 0, 0, 2}, Named: []int{0, 0, 1, 2}, Group: []int{1, 1, 2, 3}}
	near(t, "balanced", v.Balanced().Value, (2.0/3+1)/2)
	rates := v.PerClass()
	if rates[1] != (Rate{High: 1}) || rates[0].Items != 3 || rates[0].Groups != 2 || rates[2].Value != 1 {
		t.Errorf("got %+v", rates)
	}
}

func TestAUCIsTheShareOfPairsInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	genuine, impostor := make([]float64, 40), make([]float64, 70)
	for i := range impostor {
		genuine[i%40], impostor[i] = float64(random.IntN(10)), float64(3+random.IntN(10))
	}
	pairs := 0.0
	for _, g := range genuine {
		for _, i := range impostor {
			if g < i {
				pairs++
			} else if g == i {
				pairs += 0.5
			}
		}
	}
	near(t, "AUC", NewROC(genuine, impostor).AUC(), pairs/(40*70))
}

func TestROC(t *testing.T) {
	nan := math.NaN()
	for _, c := range []struct {
		name                      string
		genuine, impostor         []float64
		auc, equalError, atATenth float64
	}{
		{"apart", []float64{1, 2}, []float64{3, 4}, 1, 0, 1},
		{"reversed", []float64{3, 4}, []float64{1, 2}, 0, 1, 0},
		{"all tied", []float64{1, 1}, []float64{1}, 0.5, 0.5, 0},
		{"one overlap", []float64{1, 2, 3, 5}, []float64{4, 6, 7, 8}, 15.0 / 16, 0.25, 0.75},
		{"unmeasured", []float64{1, nan}, []float64{2, 3}, 0.5, 0.5, 0.5},
		{"no impostor", []float64{1}, nil, nan, nan, nan},
	} {
		roc := NewROC(c.genuine, c.impostor)
		near(t, c.name+": AUC", roc.AUC(), c.auc)
		near(t, c.name+": equal error rate", roc.EqualErrorRate(), c.equalError)
		near(t, c.name+": true accepts", roc.TrueAcceptAt(0.1), c.atATenth)
	}
}

func TestClaims(t *testing.T) {
	distances := compute.Matrix[float64]{Rows: 3, Cols: 3, Data: []float64{1, 3, 9, 6, 4, 12, 0, 0, 5}}
	for i, want := range []float64{-0.5, 0.5, 0.8, 0.2, -0.2, 0.5, 0, 0, 1} {
		near(t, "margin", Margins(distances).Data[i], want)
	}
	class := []int{0, 1, Unknown}
	if got, want := Summarize(Claims(Margins(distances), class)), (Verification{2, 1, 1, 0}); got != want {
		t.Errorf("by margin: got %+v, want %+v", got, want)
	}
	if got, want := Summarize(Claims(distances, class)), (Verification{2, 0, 0.25, 0.75}); got != want {
		t.Errorf("by distance: got %+v, want %+v", got, want)
	}
}

func TestSweep(t *testing.T) {
	snr := []float64{0, 10, 20, 30}
	baseline, dips := Sweep{snr, []float64{0.4, 0.6, 0.8, 1}}, Sweep{snr, []float64{0.5, 0.95, 0.88, 0.98}}
	near(t, "the last crossing", dips.Reaches(0.9), 22)
	near(t, "gain", dips.GainDB(baseline), 3)
	near(t, "AUCC", baseline.AUCC(), 21)
	near(t, "RAP", dips.RAP(baseline), 25.7/21)
	near(t, "gain, always above", Sweep{snr, []float64{1, 1, 1, 1}}.GainDB(baseline), math.NaN())
	near(t, "RAP over nothing", dips.RAP(Sweep{snr, make([]float64, 4)}), math.NaN())
}
