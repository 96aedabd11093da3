package reproduce

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/metrics"
	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

func TestTable1IsWithinItsTolerance(t *testing.T) {
	result := testenv.Must(chaos{pairs: 100}.run(t.Context(), nil, 1))
	for i, row := range result.Tables[0].Rows {
		for j, cell := range row.Cells {
			tolerance := 0.2
			if i == j {
				tolerance = 0.25
			}
			if !(math.Abs(cell.Ours/cell.Paper-1) <= tolerance) {
				t.Errorf("D(%s || %s) is %.4f, and the paper's %.4f", row.Name, systems[j], cell.Ours, cell.Paper)
			}
		}
	}
	for _, row := range result.Tables[1].Rows {
		if slices.ContainsFunc(row.Cells, func(c Cell) bool { return !(c.Ours < 0.01) }) {
			t.Errorf("two orbits of %s differ: %v", row.Name, row.Cells)
		}
	}
}

// Where all transmitters fill the same bins, only the true one lacks the query's
// bins, so accuracy falls under chance. With a leak it would be at chance.
func TestPoolingKeepsQueriesOutOfTheLibrary(t *testing.T) {
	for _, c := range []struct {
		name        string
		bin         func(burst int) int
		least, most float64
	}{
		{"a bin for each transmitter", func(b int) int { return b / aisBursts }, 1, 1},
		{"the same forty bins for all", func(b int) int { return b % aisBursts }, 0, 0.1},
	} {
		counts := compute.NewMatrix[uint32](len(transmitters)*aisBursts, bins)
		for b := range counts.Rows {
			counts.Row(b)[c.bin(b)] = transientSamples
		}
		if got := testenv.Must(nameByMeasure(t.Context(), nil, counts, 1)).Balanced().Value; got < c.least || got > c.most {
			t.Errorf("%s: accuracy %g", c.name, got)
		}
	}
}

func TestAISTransientsBeginAtTheTurnOn(t *testing.T) {
	transients := testenv.Must(aisTransients(nil, transientSamples, aisSNRdB, 1))
	for i := range transients.Rows {
		x := transients.Row(i)
		if first, last := dsp.Energy(kernels.Go, x[:8])/8, dsp.Energy(kernels.Go, x[280:])/40; first > last/3 || last < 0.03 {
			t.Errorf("burst %d goes from power %.3f to %.3f", i, first, last)
		}
	}
}

// smallZWave leaves out the tuner, which takes most of the time.
func smallZWave() zWave {
	z := paperZWave()
	z.bursts, z.rateHz, z.snrsDB = 20, 250e3, []float64{0, verificationSNRdB, 40}
	z.methods = slices.DeleteFunc(z.methods, func(m method) bool { return m.options.Tune })
	return z
}

func TestZWaveNoiseHasItsStatedPower(t *testing.T) {
	c, b := smallZWave().collector(), new(workspace)
	signal, noise, err := c.collect(kernels.Go, b, c.protocol.Fleet(1, 1)[0], 1)
	if err != nil {
		t.Fatal(err)
	}
	added := dsp.Energy(kernels.Go, b.mix(make([]complex64, len(noise)), noise, 10))
	if snrDB := 10 * math.Log10(dsp.Energy(kernels.Go, signal)/added); math.Abs(snrDB-10) > 0.1 {
		t.Errorf("the SNR is %.2f dB", snrDB)
	}
	if edge := math.Sqrt(float64(dsp.Norm(signal[0]) / dsp.Norm(signal[1000]))); edge < 0.4 || edge > 0.8 {
		t.Errorf("the preamble starts at %.2f of its amplitude", edge)
	}
}

func TestZWaveIsNamedWellWithoutNoiseAndWorseWithIt(t *testing.T) {
	rows := testenv.Must(smallZWave().run(t.Context(), nil, 1)).Tables[0].Rows
	for i := 1; i < len(rows[0].Cells); i++ { // plain MDA needs more bursts than features
		if noisy, clean := rows[0].Cells[i].Ours, rows[2].Cells[i].Ours; clean < 100*metrics.GainAccuracy || noisy >= clean {
			t.Errorf("method %d names %.0f%% at 0 dB and %.0f%% at 40", i, noisy, clean)
		}
	}
}

func TestPagesAreTheSameOnAnyThreads(t *testing.T) {
	page := func(threads int) string {
		var results []Result
		for _, e := range []Experiment{{run: chaos{pairs: 2}.run}, {run: ais{fleets: 2}.run}, {run: smallZWave().run}} {
			results = append(results, testenv.Must(e.Run(t.Context(), testenv.Must(compute.New("", threads)), 7)))
		}
		var html strings.Builder
		testenv.Must(Page(results).WriteTo(&html))
		return html.String()
	}
	if one := page(1); one != page(3) || strings.Contains(one, "NaN") {
		t.Error("the pages differ, or show NaN")
	}
}

func TestTimingFillsTable4(t *testing.T) {
	for _, row := range testenv.Must(timing(t.Context(), nil, 1)).Tables[0].Rows {
		if len(row.Cells) != 2 || !(row.Cells[0].Ours > 0 && row.Cells[1].Ours > 0) {
			t.Errorf("got %v", row)
		}
	}
}

func TestTextAndFigures(t *testing.T) {
	table := Table{Name: "t", Title: "Table", Note: "A note.", Heading: "Method", Columns: columns(1, "a", "b", "c")}
	table.add("MDA", Cell{1, 2.5}, unprinted(3), Cell{math.NaN(), 6})
	result := Result{Name: "e", Title: "Title", Basis: "Nothing is fitted.", Tables: []Table{table}}
	const want = `Title
=====
Nothing is fitted.

Table
  Method          a    b              c
     MDA  1.0 (2.5)  3.0  undefined (6)
A note.

`
	if got := result.Text(); got != want {
		t.Errorf("got\n%s", got)
	}
	if figures := result.Figures(); len(figures) != 3 || figures[0] != (Figure{"e", "t", "MDA", "a", Cell{1, 2.5}}) {
		t.Errorf("got %v", figures)
	}
}

func TestUnknownNamesAndCancellation(t *testing.T) {
	if _, err := Experiments("table-9"); !strings.Contains(fmt.Sprint(err), "logistic, chaos") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, e := range testenv.Must(Experiments("chaos", "AIS", "timing", "zwave")) {
		if _, err := e.Run(ctx, nil, 1); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", e.Name, err)
		}
	}
}

func TestVerificationIsMatchedWhereGRLVQINamesNinetyPercent(t *testing.T) {
	outcomes := []outcome{{sweep: metrics.Sweep{Accuracy: []float64{0.9, 1, 1, 1}}}, {sweep: metrics.Sweep{Accuracy: []float64{0.5, 0.8, 0.93, 1}}}}
	if got := matchedSNR(outcomes); got != 2 {
		t.Errorf("got index %d", got)
	}
}
