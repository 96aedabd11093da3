package classify

import (
	"encoding/csv"
	"os"
	"strconv"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/internal/testenv"
)

func readTable(t *testing.T, name string) Examples {
	t.Helper()
	file, err := os.Open(testenv.Shared(t, "tables", name+".csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	e := Examples{X: compute.Matrix[float64]{Cols: len(records[0]) - 1}}
	for _, record := range records[1:] {
		values := make([]float64, len(record))
		for j, field := range record {
			if values[j], err = strconv.ParseFloat(field, 64); err != nil {
				t.Fatal(err)
			}
		}
		e.X.Append(values[1:])
		e.Y, e.Classes = append(e.Y, int(values[0])), max(e.Classes, int(values[0])+1)
	}
	return e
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

func TestAccuracyOnPublicTables(t *testing.T) {
	for name, c := range map[string]struct {
		Options
		least float64
	}{
		"grlvqi":    {Options{}, 95.3},
		"minibatch": {Options{Batch: 256}, 95},
		"grlvq":     {Options{Method: GRLVQ}, 95},
		"glvq":      {Options{Method: GLVQ}, 94},
		"cosine":    {Options{Distance: Cosine{}}, 90},
		"nominal":   {Options{Nominal: true}, 90},
		"squared":   {Options{SquaredCost: true}, 94},
		"mda":       {Options{Method: MDA}, 95},
		"plain mda": {Options{Method: MDA, PlainMDA: true}, 95},
		"knn":       {Options{Method: KNN}, 94},
	} {
		t.Run(name, func(t *testing.T) {
			var mean float64
			for _, table := range []string{"iris", "wine", "breast_cancer", "digits"} {
				trained := mustTrain(t, nil, readTable(t, table+"_train"), c.Options)
				right := percentRight(t, trained, readTable(t, table+"_test"))
				t.Logf("%s %.1f%%", table, right)
				mean += right / 4
			}
			if mean < c.least {
				t.Errorf("the mean accuracy is %.2f%%, under %g%%", mean, c.least)
			}
		})
	}
}
