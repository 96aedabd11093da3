package report

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rfprint/rfprint/engine/metrics"
)

// everyPlot draws the same values for each of some devices, all of one name.
func everyPlot(name string, devices int, values []float64) []Block {
	names, axis := slices.Repeat([]string{name}, devices), Axis{Title: name}
	series := slices.Repeat([]Series{{name, values, values}}, devices)
	wave := Waveform{Title: name, Caption: name, RateHz: 1e6}
	var rates []metrics.Rate
	var samples []complex64
	for i, v := range values {
		samples = append(samples, complex(float32(v), 0))
		wave.Bursts = append(wave.Bursts, Span{int64(2 * i), 1})
		rates = append(rates, metrics.Rate{Value: v, Low: v / 2, High: v, Items: 1})
	}
	wave.Show(samples)
	wave.Regions = wave.Bursts
	short := values[:min(len(values), 100)]
	return []Block{
		wave,
		Lines{name, name, axis, axis, series},
		Scatter{name, name, axis, axis, series, Series{name, values, values}},
		Histograms{name, name, axis, slices.Repeat([]Histogram{{name, short}}, devices)},
		Sweeps{name, name, slices.Repeat([]Sweep{{name, metrics.Sweep{SNRdB: values, Accuracy: values}}}, devices)},
		ROCs{name, name, slices.Repeat([]ROC{{name, metrics.NewROC(short, short)}}, devices), 0},
		Relevances{name, name, names, values},
		Rates{name, name, names, rates},
		Scores{name, name, names, values},
		Confusion{name, name, names, slices.Repeat([][]int{slices.Repeat([]int{1}, devices+1)}, devices)},
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const name = "\"'><x>%d\u202e\x00\xff"
	blocks := append(everyPlot(name, 2, []float64{0.1, 0.9}), Text(name), Note(name), Warning(name),
		Headlines{{name, name, name}}, Table{name, name, []string{name, name}, [][]string{{name, name}}, 1})
	var page strings.Builder
	if _, err := (Page{name, name, []Section{{name, blocks}}}).WriteTo(&page); err != nil {
		t.Fatal(err)
	}
	for _, raw := range []string{"<x>", `"'`, "\u202e", "\x00", "%!", " style=", "<script"} {
		if strings.Contains(page.String(), raw) || !utf8.ValidString(page.String()) {
			t.Errorf("the page holds %q, or is not UTF-8", raw)
		}
	}
	for _, block := range blocks {
		if !strings.Contains(HTML(block), "&lt;x&gt;%d") {
			t.Errorf("%T lost its text", block)
		}
	}
}

func TestAnyValuesGiveWellFormedPlots(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, values := range [][]float64{
		nil, {0}, {5, 5}, {nan}, {1, nan, inf, -inf, 2}, {-math.MaxFloat64, math.MaxFloat64}, {0, 5e-324}, {-3, -1}, {1e15, 1e15 + 1},
	} {
		for _, block := range append(everyPlot("a", 3, values), everyPlot("a", 0, values)...) {
			fragment := HTML(block)
			if strings.Contains(fragment, "NaN") || strings.Contains(fragment, "Inf") || strings.Contains(fragment, `h="-`) {
				t.Errorf("%T of %v: %s", block, values, fragment)
			}
			decoder := xml.NewDecoder(strings.NewReader(fragment))
			var err error
			for err == nil {
				_, err = decoder.Token()
			}
			if !errors.Is(err, io.EOF) {
				t.Errorf("%T of %v: %v", block, values, err)
			}
		}
	}
}

func TestSizeIsBoundedAndOmissionsAreStated(t *testing.T) {
	random, values := rand.New(rand.NewPCG(1, 2)), make([]float64, 50_000)
	for i := range values {
		values[i] = random.Float64()
	}
	for _, block := range everyPlot(strings.Repeat("n", 200), 1000, values) {
		fragment := HTML(block)
		if len(fragment) > 256<<10 {
			t.Errorf("%T takes %d bytes", block, len(fragment))
		}
		if _, whole := block.(Waveform); !whole && !strings.Contains(fragment, "Shows ") {
			t.Errorf("%T does not say what it left out", block)
		}
	}
}

func TestSpectrogramPlacesATone(t *testing.T) {
	samples := make([]complex64, 4096)
	for i := 2048; i < len(samples); i++ {
		samples[i] = []complex64{1, 1i, -1, -1i}[i%4] // a quarter of the rate above the centre
	}
	levels := newSpectrogram(samples).levels
	if first := levels[0]; slices.Max(first[:]) != 0 {
		t.Errorf("silence has the shades %v", first)
	}
	// Row 0 is the highest bin, 31.
	if last := levels[len(levels)-1]; last[31-16] != shades || last[31] != 0 || last[31+16] != 0 {
		t.Errorf("the tone has the shades %v", last)
	}
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		axis          Axis
		labels, title string
	}{
		{shares("x"), "0% 20% 40% 60% 80% 100%", "x"},
		{Axis{Title: "x", Min: -0.25, Max: 0.3}, "−0.2 −0.1 0 0.1 0.2 0.3", "x"},
		{Axis{Title: "x", Max: 3e-5}, "0 5 10 15 20 25 30", "x, in units of 1e-6"},
		{Axis{Title: "x", Min: 288013533.35, Max: 288013533.75}, "0 0.1 0.2 0.3", "x, counted from 288013533.4"},
	} {
		ticks, title := c.axis.ticks()
		var labels []string
		for _, tick := range ticks {
			labels = append(labels, tick.label)
		}
		if got := strings.Join(labels, " "); got != c.labels || title != c.title {
			t.Errorf("%+v: got %q and %q", c.axis, got, title)
		}
	}
}

func TestALoneSpikeSurvivesThinning(t *testing.T) {
	const n, spike = 100_001, 54_321
	samples, series := make([]complex64, n), Series{X: make([]float64, n), Y: make([]float64, n)}
	samples[spike], series.X[spike], series.Y[spike] = 3+4i, spike, 5
	if !slices.Contains(series.outline(), point{spike, 5}) {
		t.Error("the curve lost its spike")
	}
	var whole, pieces Envelope
	whole.Add(samples)
	for piece := range slices.Chunk(samples, 777) {
		pieces.Add(piece)
	}
	middle, _, most, _ := whole.amplitudes()
	if i := slices.Index(most, 5); i < 0 || math.Abs(middle[i]-spike) > n/mostColumns || !reflect.DeepEqual(whole, pieces) {
		t.Error("the envelope lost or moved its spike, or depends on the pieces")
	}
}

func TestBurstsAreMarkedWhereTheyLie(t *testing.T) {
	w := Waveform{First: 1000, RateHz: 250e3, Bursts: []Span{{0, 10}, {1250, 500}}, Regions: []Span{{1900, 500}}}
	w.Envelope.Add(slices.Repeat([]complex64{1}, 1000))
	for _, want := range []string{`"rf-burst" x="25.00%" y="0.00%" width="50.00%"`, `"rf-region" x="90.00%" y="0.00%" width="10.00%"`} {
		if !strings.Contains(HTML(w), want) {
			t.Errorf("no %s", want)
		}
	}
}

func TestConfusionOfAFleetShowsItsMistakes(t *testing.T) {
	c := Confusion{Devices: slices.Repeat([]string{"good"}, 100)}
	for i := range c.Devices {
		c.Counts = append(c.Counts, make([]int, 101))
		c.Counts[i][i] = 999
	}
	c.Devices[70], c.Devices[90], c.Counts[70][90] = "sender", "twin", 1
	for _, want := range []string{"sender named twin: 1 of 1000", "&lt;1", "&gt;99"} {
		if !strings.Contains(HTML(c), want) {
			t.Errorf("no %s", want)
		}
	}
}
