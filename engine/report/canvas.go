package report

import (
	"cmp"
	"fmt"
)

// canvas is a plot's area. It has no viewBox and places things by percentages,
// so that it stretches while text and markers keep their size.
type canvas struct {
	*markup
	x, y   Axis
	xTitle string
}

func (m *markup) openCanvas(title string, x, y Axis) canvas {
	xTicks, xTitle := x.ticks()
	yTicks, yTitle := y.ticks()
	m.printf(`<p class="rf-y-title">%s</p><div class="rf-frame"><svg role="img" aria-label="%s"><g class="rf-grid">`,
		yTitle, cmp.Or(title, yTitle+" against "+xTitle))
	for _, t := range yTicks {
		m.printf(`<line x2="100%%" y1="%.2f%%" y2="%.2[1]f%%"/><text class="rf-end" x="-7" y="%.2[1]f%%" dy="4">%[2]s</text>`, 100-t.at, t.label)
	}
	for _, t := range xTicks {
		m.printf(`<line y2="100%%" x1="%.2f%%" x2="%.2[1]f%%"/><text x="%.2[1]f%%" y="100%%" dy="17">%[2]s</text>`, t.at, t.label)
	}
	m.printf(`</g><line class="rf-axis" x2="100%%" y1="100%%" y2="100%%"/>`)
	return canvas{m, x, y, xTitle}
}

func (c canvas) close() { c.printf(`</svg></div><p class="rf-x-title">%s</p>`, c.xTitle) }

type point struct{ x, y float64 }

// path joins points, and lifts the pen at one that cannot be plotted.
func (c canvas) path(class string, points []point) {
	c.printf(`<svg viewBox="0 0 1000 1000" preserveAspectRatio="none"><path class="%s" d="`, class)
	pen := 'M'
	for _, p := range points {
		if !p.plottable() {
			pen = 'M'
			continue
		}
		c.printf("%c%.0f %.0f", pen, 10*c.x.at(p.x), 1000-10*c.y.at(p.y))
		pen = 'L'
	}
	c.printf(`"/></svg>`)
}

func (p point) plottable() bool { return plottable(p.x) && plottable(p.y) }

// box fills the rectangle between a lower left and an upper right corner.
func (c canvas) box(class string, low, high point) {
	x, y := c.x.at(low.x), c.y.at(high.y)
	c.printf(`<rect class="%s" x="%.2f%%" y="%.2f%%" width="%.2f%%" height="%.2f%%"/>`,
		class, x, 100-y, max(c.x.at(high.x)-x, 0.15), y-c.y.at(low.y))
}

func (c canvas) markers(class, shape string, points []point) {
	c.printf(`<g class="%s">`, class)
	for _, p := range points {
		if p.plottable() {
			c.printf(`<svg x="%.1f%%" y="%.1f%%"><path d="%s"/></svg>`, c.x.at(p.x), 100-c.y.at(p.y), shape)
		}
	}
	c.printf(`</g>`)
}

// style is a series' colour, dash and marker. Colours repeat before shapes do.
type style int

const colours = 7

func (s style) class() string { return fmt.Sprintf("rf-series-%d", s%colours) }

func (s style) shape() string {
	shapes := [...]string{
		"M-3 0a3 3 0 1 0 6 0 3 3 0 1 0-6 0", "M-3-3h6v6h-6z", "M0-4l4 7h-8z", "M0-4l4 4-4 4-4-4z", "M0 4l4-7h-8z",
	}
	return shapes[int(s)%len(shapes)]
}

// key is one entry of a legend. Its swatch is a shape, a line, or both.
type key struct {
	name, class, shape string
	line               bool
}

func (m *markup) legend(keys []key) {
	m.printf(`<ul class="rf-legend">`)
	for _, k := range keys {
		if k.name == "" {
			continue
		}
		m.printf(`<li><svg class="%s" viewBox="-12 -7 24 14" aria-hidden="true">`, k.class)
		if k.line {
			m.printf(`<path class="rf-line" d="M-12 0h24"/>`)
		}
		if k.shape != "" {
			m.printf(`<path d="%s"/>`, k.shape)
		}
		m.printf(`</svg>%s</li>`, shorten(k.name, nameRunes))
	}
	m.printf(`</ul>`)
}
