package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/rfprint/rfprint/engine/metrics"
)

// Histograms is lines through the bins of histograms over one range, each scaled
// to sum to 1.
type Histograms struct {
	Title, Caption string
	X              Axis // the range that the bins divide equally; 0 to 1 if it has none
	Series         []Histogram
}

// Histogram is named counts, or any weights.
type Histogram struct {
	Name   string
	Counts []float64
}

func (h Histograms) write(m *markup) {
	lines := Lines{Title: h.Title, Caption: h.Caption, X: h.X.fit()}
	tallest := 0.0
	for _, histogram := range h.Series {
		outline, total := Series{Name: histogram.Name}, 0.0
		for _, count := range histogram.Counts {
			total += count
		}
		width := (lines.X.Max - lines.X.Min) / float64(len(histogram.Counts))
		for bin, count := range histogram.Counts {
			outline.X, outline.Y = append(outline.X, lines.X.Min+(float64(bin)+0.5)*width), append(outline.Y, count/total)
			if len(lines.Series) < colours && count/total > tallest {
				tallest = count / total
			}
		}
		lines.Series = append(lines.Series, outline)
	}
	lines.Y = Axis{Title: "Share in each bin", Max: 1.08 * tallest, Percent: true}
	lines.write(m)
}

// Sweeps is the accuracy of several methods against SNR, with a guide at the
// accuracy where gain is measured.
type Sweeps struct {
	Title, Caption string
	Methods        []Sweep
}

// Sweep is one method's curve.
type Sweep struct {
	Name string
	metrics.Sweep
}

func (s Sweeps) write(m *markup) {
	lines := Lines{Title: s.Title, Caption: s.Caption, X: Axis{Title: "SNR (dB)"}, Y: shares("Named right")}
	for _, method := range s.Methods {
		lines.Series = append(lines.Series, Series{method.Name, method.SNRdB, method.Accuracy})
	}
	lines.draw(m, decoration{markers: true, behind: func(c canvas) {
		c.path("rf-guide", []point{{c.x.Min, metrics.GainAccuracy}, {c.x.Max, metrics.GainAccuracy}})
	}})
}

// ROCs is verification curves, with the corner shaded that a device must reach to
// count as authenticated. Of many curves, the worst are shown.
type ROCs struct {
	Title, Caption string
	Curves         []ROC
	// Corner, such as 0.2, enlarges that share of each axis at the upper left.
	Corner float64
}

// ROC is one device's or one method's curve.
type ROC struct {
	Name string
	metrics.ROC
}

func (r ROCs) write(m *markup) {
	curves := slices.DeleteFunc(slices.Clone(r.Curves), func(c ROC) bool { return len(c.TrueAccept) == 0 })
	if len(curves) > colours {
		slices.SortStableFunc(curves, func(a, b ROC) int { return cmp.Compare(a.AUC(), b.AUC()) })
	}
	caption := r.Caption + " The shaded corner accepts 90% of owners and at most 10% of impostors."
	lines := Lines{Title: r.Title, Caption: caption, X: shares("Impostors accepted"), Y: shares("Owners accepted")}
	if r.Corner > 0 && r.Corner < 1 {
		lines.X.Max, lines.Y.Min = r.Corner, 1-r.Corner
	}
	for _, c := range curves {
		name := fmt.Sprintf("%s, AUC %.3f", shorten(c.Name, nameRunes-len(", AUC 0.000")), c.AUC())
		// Keep one point beyond each side of the axes, to reach the edge.
		from := max(sort.SearchFloat64s(c.TrueAccept, lines.Y.Min)-1, 0)
		to := max(from, min(sort.SearchFloat64s(c.FalseAccept, math.Nextafter(lines.X.Max, 2))+1, len(c.FalseAccept)))
		lines.Series = append(lines.Series, Series{name, c.FalseAccept[from:to], c.TrueAccept[from:]})
	}
	lines.draw(m, decoration{order: ": those with the least area", behind: func(c canvas) {
		c.box("rf-goal", point{0, metrics.AuthenticTrueAccept}, point{metrics.AuthenticFalseAccept, 1})
	}})
}
