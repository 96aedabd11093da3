package model_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/testenv"
)

// trainOnText trains on a CSV, and scores another.
func trainOnText(t *testing.T, training, scored string, o model.Options) ([]model.Verdict, error) {
	t.Helper()
	m, err := model.Train(t.Context(), nil, dataset.Set{Table: testenv.Must(table.Parse("train.csv", strings.NewReader(training), table.Options{}))}, o)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(t.TempDir(), "test.csv")
	testenv.Must(0, os.WriteFile(path, []byte(scored), 0o600))
	var verdicts []model.Verdict
	err = reload(t, m).Identify(t.Context(), nil, []dataset.Input{{Table: path}}, model.Query{}, func(v model.Verdict) error {
		verdicts = append(verdicts, v)
		return nil
	})
	return verdicts, err
}

func sharpAmongWeak(seed uint64, devices, rows int) (text string, labels []string) {
	var b strings.Builder
	random := rand.New(rand.NewPCG(seed, 0))
	b.WriteString("device,hz")
	for j := range 40 {
		fmt.Fprint(&b, ",weak", j)
	}
	for i := range devices * rows {
		device := i / rows
		labels = append(labels, fmt.Sprintf("%03d", device))
		fmt.Fprintf(&b, "\n%s,%.2f", labels[i], 288013533.4+float64(device)*4+0.5*random.NormFloat64())
		for j := range 40 {
			fmt.Fprintf(&b, ",%.4f", 0.1*math.Sin(float64(device*j))+random.NormFloat64())
		}
	}
	return b.String(), labels
}

func TestATableWithOneSharpFeature(t *testing.T) {
	training, _ := sharpAmongWeak(1, 4, 40)
	scored, labels := sharpAmongWeak(2, 6, 40)
	verdicts, err := trainOnText(t, training, scored, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var all answers
	for i, v := range verdicts {
		if all = append(all, answer{v, labels[i]}); v.Row != int64(i) {
			t.Fatalf("verdict %d is for row %d", i, v.Row)
		}
	}
	atLeast(t, "named", all[:160].named(), 98)
	atLeast(t, "accepted", all[:160].accepted(), 92)
	atLeast(t, "strangers refused", all[160:].refused(), 90)
}

func TestDegenerateTablesGiveFiniteModels(t *testing.T) {
	for name, text := range map[string]string{
		"one vector under two labels": "label,x,y\na,1,2\nb,1,2\na,1,2\nb,1,2\n",
		"singular scatter":            "label,x\na,0\nb,1\nb,1\n",
		"one row":                     "label,x,y\na,3,4\n",
		"a row each":                  "label,x,y\na,0,1\nb,5,0\n",
		"a missing value":             "label,x,y\na,1,2\na,2,\na,1,1\nb,8,1\nb,9,2\nb,9,1\n",
	} {
		for _, method := range append(model.Methods(), "") {
			verdicts, err := trainOnText(t, text, text, using(0, method))
			if method == model.KLD && name == "singular scatter" {
				testenv.WantError(t, err, "train.csv", `device "a"`)
				continue
			}
			if method == model.KLD && name == "a missing value" {
				testenv.WantError(t, err, "train.csv", "counts", `"y"`)
				continue
			}
			if err != nil {
				t.Errorf("%s, %q: %v", name, method, err)
			}
			for i, v := range verdicts {
				label := strings.Split(text, "\n")[1+i][:1]
				tied := name == "one vector under two labels" || method == model.KLD || method == classify.KNN
				if !tied && v.Device != label || v.Nearest != "" && math.IsNaN(v.Score) {
					t.Errorf("%s, %q: row %d of %s got %+v", name, method, i, label, v)
				}
			}
		}
	}
}

func TestPoolsShareAVerdict(t *testing.T) {
	const text = "label,low,high\na,9,1\na,8,2\na,9,2\na,7,1\nb,1,9\nb,2,9\nb,2,7\nb,1,8\n"
	o := using(0, model.KLD)
	o.Pool = 2
	verdicts, err := trainOnText(t, text, text+"b,1,9\n", o)
	got := ""
	for _, v := range verdicts {
		got += fmt.Sprint(v.Row, v.Nearest, v.Bursts, " ")
	}
	if want := "0a2 2a2 4b2 6b2 8b1 "; got != want || err != nil {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
	o.Classifier.Method = classify.MDA
	_, err = trainOnText(t, text, text, o)
	testenv.WantError(t, err, "--method kld")
}
