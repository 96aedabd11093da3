package report

import (
	"cmp"
	"math"
	"slices"
)

// Waveform is a recording's amplitude over time, with its bursts and the regions
// that were fingerprinted.
type Waveform struct {
	Title, Caption  string
	Envelope        Envelope
	First           int64   // the envelope's first sample, in its recording
	RateHz          float64 // at 0, time is in samples
	Bursts, Regions []Span

	spectrogram spectrogram
}

// Show sets the envelope from samples, and puts their spectrogram below it.
func (w *Waveform) Show(samples []complex64) {
	w.Envelope, w.spectrogram = Envelope{}, newSpectrogram(samples)
	w.Envelope.Add(samples)
}

// Span is a stretch of samples, counted from the start of the recording.
type Span struct{ Start, Length int64 }

// clock returns the time axis, and the length of a sample on it.
func (w Waveform) clock() (Axis, float64) {
	title, perSample := "Sample", 1.0
	if w.RateHz > 0 && plottable(w.RateHz) {
		title, perSample = "Time (s)", 1/w.RateHz
		if float64(w.Envelope.samples) < w.RateHz/2 {
			title, perSample = "Time (ms)", 1e3/w.RateHz
		}
	}
	return Axis{Title: title, Min: float64(w.First) * perSample, Max: float64(w.First+w.Envelope.samples) * perSample}.fit(), perSample
}

func (w Waveform) write(m *markup) {
	x, perSample := w.clock()
	middle, least, most, rms := w.Envelope.amplitudes()
	y := Axis{Title: "Amplitude"}.fit(most, []float64{0})
	y.Min, y.Max = 0, 1.15*y.Max
	var upper, lower, line []point
	for i := range middle {
		if t := (float64(w.First) + middle[i]) * perSample; plottable(rms[i]) {
			upper, lower, line = append(upper, point{t, most[i]}), append(lower, point{t, least[i]}), append(line, point{t, rms[i]})
		}
	}
	slices.Reverse(lower)

	m.openFigure("rf-plot rf-waveform rf-wide", w.Title)
	c := m.openCanvas(w.Title, x, y)
	keys := []key{{name: "RMS amplitude, and its range", class: "rf-trace", line: true}}
	keys = append(keys, w.mark(c)...)
	c.path("rf-range", append(upper, lower...))
	c.path("rf-line rf-trace", line)
	if w.spectrogram.levels != nil {
		c.xTitle = "" // the two share an axis
		c.close()
		c = m.openCanvas("Spectrogram", x, frequencyAxis(w.RateHz))
		w.mark(c)
		w.spectrogram.draw(c)
	}
	c.close()
	m.legend(keys)
	m.closeFigure(w.Caption)
}

// mark shades the bursts, rules the regions along the top, and returns their keys.
func (w Waveform) mark(c canvas) (keys []key) {
	_, perSample := w.clock()
	mark := func(name, class string, spans []Span, height float64) {
		visible := w.visible(spans)
		for _, s := range visible {
			c.box(class, point{float64(s.Start) * perSample, c.y.Max - height*(c.y.Max-c.y.Min)}, point{float64(s.Start+s.Length) * perSample, c.y.Max})
		}
		if len(visible) > 0 {
			keys = append(keys, key{name: name, class: class, shape: "M-9-5h18v10h-18z"})
		}
	}
	mark("Burst", "rf-burst", w.Bursts, 1)
	mark("Fingerprinted region", "rf-region", w.Regions, 0.05)
	return keys
}

// visible returns the parts of the spans that the envelope covers, joining those
// that no pixel would part.
func (w Waveform) visible(spans []Span) []Span {
	var joined []Span
	pixel := int64(math.Ceil(float64(w.Envelope.samples) / mostColumns))
	for _, s := range slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return cmp.Compare(a.Start, b.Start) }) {
		from, to := max(s.Start, w.First), min(s.Start+s.Length, w.First+w.Envelope.samples)
		if from >= to {
			continue
		}
		if last := len(joined) - 1; last >= 0 && from < joined[last].Start+joined[last].Length+pixel {
			joined[last].Length = max(joined[last].Length, to-joined[last].Start)
		} else {
			joined = append(joined, Span{from, to - from})
		}
	}
	return joined
}
