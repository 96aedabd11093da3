package classify

import (
	"encoding/csv"
	"math/rand/v2"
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
			if t.Logf("mean %.2f%%", mean); mean < c.least {
				t.Errorf("the mean accuracy is %.2f%%, under %g%%", mean, c.least)
			}
		})
	}
}

// A carrier in hertz is such a feature: scaled by its total scatter, or rounded to
// float32, it would be lost among the others.
func TestOneSharpFeatureAmongManyWeakOnes(t *testing.T) {
	e, random := clouds(6, 8, 60, 120, 0.05), rand.New(rand.NewPCG(6, 6))
	for i, class := range e.Y {
		e.X.Row(i)[7] = 288013533.4 + 6*float64(class) + 0.25*random.NormFloat64()
	}
	fit, held := halves(e)
	for _, method := range methods {
		c := mustTrain(t, nil, fit, Options{Method: method})
		if right, share := percentRight(t, c, held), c.Relevances()[7]; right < 99 || share < 0.5 {
			t.Errorf("%s names %.1f%%, and gives the sharp feature a relevance of %.2f", method, right, share)
		}
	}
}
