package report

import (
	"fmt"
	"slices"
)

// Scatter is devices in two dimensions of fingerprint space, with a point for
// each burst.
type Scatter struct {
	Title, Caption string
	X, Y           Axis
	Devices        []Series
	// Marked is a few bursts to ring, such as those being judged. They are always
	// within the axes.
	Marked Series
}

const (
	mostPoints       = 2000
	mostNamedDevices = 2 * colours
	mostRings        = 50
	ring             = "M-6 0a6 6 0 1 0 12 0 6 6 0 1 0-12 0"
)

func (s Scatter) write(m *markup) {
	clouds, keys := s.clouds()
	rings := spread(mostRings, s.Marked)
	all, given := slices.Concat(clouds...), 0
	for _, device := range s.Devices {
		given += device.len()
	}
	x := aroundBulk(s.X, all, rings, func(p point) float64 { return p.x })
	y := aroundBulk(s.Y, all, rings, func(p point) float64 { return p.y })

	m.openFigure("rf-plot", s.Title)
	c := m.openCanvas(s.Title, x, y)
	for i, cloud := range slices.Backward(clouds) { // the unnamed go underneath
		c.markers("rf-cloud "+keys[i].class, keys[i].shape, cloud)
	}
	c.markers("rf-ring", ring, rings)
	c.close()
	m.legend(append(keys, key{name: s.Marked.Name, class: "rf-ring", shape: ring}))
	pinned := ""
	if slices.ContainsFunc(all, func(p point) bool { return p.x < x.Min || p.x > x.Max || p.y < y.Min || p.y > y.Max }) {
		pinned = "Far outliers are drawn on the edge."
	}
	m.closeFigure(s.Caption, omission(len(all), given, "points"), pinned)
}

// clouds returns the points to draw for each named device, and for all the rest.
func (s Scatter) clouds() ([][]point, []key) {
	named := s.Devices[:min(len(s.Devices), mostNamedDevices)]
	rest, budget := s.Devices[len(named):], mostPoints
	if len(rest) > 0 {
		budget /= 2
	}
	var clouds [][]point
	var keys []key
	for i, device := range named {
		clouds = append(clouds, spread(budget/len(named), device))
		keys = append(keys, key{name: device.Name, class: style(i).class(), shape: style(i).shape()})
	}
	if len(rest) > 0 {
		clouds = append(clouds, spread(budget, rest...))
		keys = append(keys, key{name: fmt.Sprintf("%d more", len(rest)), class: "rf-rest", shape: style(0).shape()})
	}
	return clouds, keys
}

// spread picks at most the given number of points, evenly through the series.
func spread(most int, series ...Series) []point {
	all := 0
	for _, s := range series {
		all += s.len()
	}
	var points []point
	stride, i := (all+most-1)/most, 0
	for _, s := range series {
		for ; i < s.len(); i += stride {
			if p := s.at(i); p.plottable() {
				points = append(points, p)
			}
		}
		i -= s.len()
	}
	return points
}

// aroundBulk fits an axis so that a stray burst cannot squeeze the rest into a dot.
func aroundBulk(a Axis, points, kept []point, coordinate func(point) float64) Axis {
	if a.Min < a.Max {
		return a.fit()
	}
	values := make([]float64, len(points))
	for i, p := range points {
		values[i] = coordinate(p)
	}
	slices.Sort(values)
	if n := len(values); n > 0 {
		low, high := values[n/50], values[n-1-n/50]
		values = slices.DeleteFunc(values, func(v float64) bool { return v < low-(high-low) || v > high+(high-low) })
	}
	for _, p := range kept {
		values = append(values, coordinate(p))
	}
	return a.fit(values).padded(0.06)
}
