package report

import "slices"

// Lines is curves on shared axes.
type Lines struct {
	Title, Caption string
	X, Y           Axis
	Series         []Series
}

// Series is named points, with one Y for each X. In [Lines], X ascends.
type Series struct {
	Name string
	X, Y []float64
}

func (s Series) len() int { return min(len(s.X), len(s.Y)) }

func (s Series) at(i int) point { return point{s.X[i], s.Y[i]} }

// mostStretches is about the pixels across a plot.
const mostStretches = 500

// outline returns the points of a curve. Of a long one it keeps the ends, and the
// lowest and highest point of each stretch, so that no peak is lost.
func (s Series) outline() []point {
	n := s.len()
	if n == 0 {
		return nil
	}
	kept := []int{0}
	for from, stretch := 0, (n-1)/mostStretches+1; from < n; from += stretch {
		low, high := from, from
		for i := from; i < min(from+stretch, n); i++ {
			if s.Y[i] < s.Y[low] || !plottable(s.Y[low]) {
				low = i
			}
			if s.Y[i] > s.Y[high] || !plottable(s.Y[high]) {
				high = i
			}
		}
		kept = append(kept, min(low, high), max(low, high))
	}
	var points []point
	for _, i := range slices.Compact(append(kept, n-1)) {
		points = append(points, s.at(i))
	}
	return points
}

func fitAxes(x, y Axis, series []Series) (Axis, Axis) {
	var xs, ys [][]float64
	for _, s := range series {
		xs, ys = append(xs, s.X), append(ys, s.Y)
	}
	return x.fit(xs...), y.fit(ys...)
}

// decoration is what a kind of line plot adds to [Lines].
type decoration struct {
	markers bool
	order   string       // how the series that are shown were picked
	behind  func(canvas) // guides
}

func (l Lines) write(m *markup) { l.draw(m, decoration{}) }

func (l Lines) draw(m *markup, d decoration) {
	shown := l.Series[:min(len(l.Series), colours)]
	keys := make([]key, len(shown))
	m.openFigure("rf-plot", l.Title)
	x, y := fitAxes(l.X, l.Y, shown)
	c := m.openCanvas(l.Title, x, y)
	if d.behind != nil {
		d.behind(c)
	}
	for i, s := range shown {
		points := s.outline()
		keys[i] = key{name: s.Name, class: style(i).class(), line: true}
		c.path("rf-line "+keys[i].class, points)
		if d.markers && len(points) <= mostMarkedPoints {
			keys[i].shape = style(i).shape()
			c.markers(keys[i].class, keys[i].shape, points)
		}
	}
	c.close()
	m.legend(keys)
	m.closeFigure(l.Caption, omission(len(shown), len(l.Series), "curves"+d.order))
}

const mostMarkedPoints = 40
