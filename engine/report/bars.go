package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/metrics"
)

// Relevances is the features that a model weighs most, as shares of the whole.
type Relevances struct {
	Title, Caption string
	Features       []string
	Weights        []float64
}

func (r Relevances) write(m *markup) {
	var bars []bar
	most := 0.0
	for i, weight := range r.Weights[:min(len(r.Weights), len(r.Features))] {
		if plottable(weight) {
			bars = append(bars, bar{name: r.Features[i], text: fmt.Sprintf("%.1f%%", 100*weight), value: weight})
			most = max(most, weight)
		}
	}
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(b.value, a.value) })
	m.bars(r.Title, bars, Axis{Max: most}.fit())
	m.closeFigure(r.Caption, omission(mostBars, len(bars), "features: the most relevant"))
}

// Rates is shares with their intervals, such as each device's accuracy. Of many,
// the lowest are shown.
type Rates struct {
	Title, Caption string
	Names          []string
	Rates          []metrics.Rate
}

func (r Rates) write(m *markup) {
	var bars []bar
	for i, rate := range r.Rates[:min(len(r.Rates), len(r.Names))] {
		if rate.Items > 0 && plottable(rate.Value+rate.Low+rate.High) {
			text := fmt.Sprintf("%.1f%% (%.0f–%.0f)", 100*rate.Value, 100*rate.Low, 100*rate.High)
			bars = append(bars, bar{name: r.Names[i], text: text, value: rate.Value, low: rate.Low, high: rate.High})
		}
	}
	if len(bars) > mostBars {
		slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(a.value, b.value) })
	}
	m.bars(r.Title, bars, shares(""))
	m.closeFigure(r.Caption, omission(mostBars, len(bars), "rates: the lowest"))
}

// Scores is how far something is from each device, against the limit of 1.
type Scores struct {
	Title, Caption string
	Devices        []string
	Scores         []float64
}

func (s Scores) write(m *markup) {
	var bars []bar
	// Scores run to many times the limit, which a linear scale would squeeze to the edge.
	scale, farthest := func(score float64) float64 { return math.Log1p(max(score, 0)) }, 4.0
	for i, score := range s.Scores[:min(len(s.Scores), len(s.Devices))] {
		if plottable(score) {
			bars = append(bars, bar{name: s.Devices[i], text: fmt.Sprintf("%.2f", score), value: scale(score), limit: scale(1)})
			farthest = min(max(farthest, score), 50)
		}
	}
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(a.value, b.value) })
	m.bars(s.Title, bars, Axis{Max: scale(farthest)})
	m.closeFigure("The mark is the limit of 1, on a scale that shortens long bars.", s.Caption, omission(mostBars, len(bars), "devices: the nearest"))
}

type bar struct {
	name, text       string
	value, low, high float64
	limit            float64 // 0 for none
}

const mostBars = 12

// bars opens a figure. Names go above their bars, where a long one has room.
func (m *markup) bars(title string, bars []bar, x Axis) {
	m.openFigure("rf-bars", title)
	m.printf(`<ul>`)
	for _, b := range bars[:min(len(bars), mostBars)] {
		m.printf(`<li><span>%s</span><span>%s</span><svg aria-hidden="true">`, shorten(b.name, nameRunes), b.text)
		class := ""
		if b.limit > 0 && b.value > b.limit {
			class = "rf-beyond"
		}
		m.printf(`<rect class="rf-track" width="100%%" height="8" rx="2"/><rect class="%s" width="%.2f%%" height="8" rx="2"/>`, class, x.at(b.value))
		if b.limit > 0 {
			m.printf(`<line x1="%.2f%%" x2="%.2[1]f%%" y1="-3" y2="11"/>`, x.at(b.limit))
		}
		if b.low < b.high {
			m.printf(`<line x1="%.2f%%" x2="%.2f%%" y1="4" y2="4"/>`, x.at(b.low), x.at(b.high))
			for _, end := range []float64{b.low, b.high} {
				m.printf(`<line x1="%.2f%%" x2="%.2[1]f%%" y1="-1" y2="9"/>`, x.at(end))
			}
		}
		m.printf(`</svg></li>`)
	}
	m.printf(`</ul>`)
}
