package recording

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/rfprint/rfprint/kernels"
)

// looksLikeWaveform tells an oscilloscope's text from notes with a few numbers in them.
func looksLikeWaveform(c content) bool {
	const leastValues = 32
	top, err := readTop(c)
	return err == nil && top.values >= leastValues
}

func holdsWaveform(b blob) bool {
	if extension(b.name) == "gz" {
		b = gunzipped(b)
	}
	c, err := b.open()
	if err != nil {
		return true // so that the fault is reported
	}
	defer c.Close()
	return looksLikeWaveform(c)
}

// trend follows a column, to tell whether it is a time or an index.
type trend struct {
	first, last, longestStep float64
	count, rises, falls      int64
}

func (t *trend) add(value float64) {
	if t.count++; t.count == 1 {
		t.first, t.last = value, value
	}
	t.longestStep = max(t.longestStep, value-t.last)
	t.rises += int64(count(value > t.last))
	t.falls += int64(count(value < t.last))
	t.last = value
}

func (t trend) step() float64 { return (t.last - t.first) / float64(t.count-1) }

// isAxis allows for times that are printed too coarsely, or start again with each segment.
func (t trend) isAxis() bool { return t.rises > 1 && t.rises > t.count/4 && t.falls <= t.count/64 }
func (t trend) isEven() bool { return t.falls == 0 && t.longestStep < 1.9*t.step() }

func describeText(c content, h Hints) (*layout, error) {
	top, err := readTop(c)
	if err != nil {
		return nil, err
	}
	var (
		trends    [2]trend
		isComplex bool
		input     = top.rows(c)
	)
	for input.next() {
		for column, value := range input.values {
			if isComplex = isComplex || imag(value) != 0; column < len(trends) {
				trends[column].add(real(value))
			}
		}
	}
	if input.fault != nil {
		return nil, input.fault
	}
	axes, rateHz := top.axes(trends, h)
	t := &textLayout{top: top, first: axes, width: 1, samples: trends[0].count}
	if channels := top.columns - axes; axes == 0 && channels > mostChannelColumns {
		t.width, t.samples = channels, t.samples*int64(channels)
	} else if err := t.pickColumn(isComplex, h); err != nil {
		return nil, err
	}
	l := &layout{info: sampleType{float64Number, isComplex || t.pair}.info("text", t.samples)}
	if l.info.RateHz = rateHz; t.width > 1 && trends[0].count > 1 {
		l.info.RowLength = int64(t.width)
	}
	l.decoder = func(c content, _ kernels.Tier) decoder {
		return &textDecoder{textLayout: t, content: c, rows: top.rows(c)}
	}
	return l, nil
}

// words returns the lower-case words in a column's name and unit, which are on the header's last two lines.
func (t textTop) words(column int) (words []string) {
	for _, cells := range t.header[max(0, len(t.header)-2):] {
		if len(cells) >= t.columns {
			words = append(words, strings.FieldsFunc(strings.ToLower(cells[column]), func(r rune) bool {
				return !unicode.IsLetter(r) && !unicode.IsDigit(r)
			})...)
		}
	}
	return words
}

// unitSeconds returns a column's unit of time, or 0 if its header gives none.
func (t textTop) unitSeconds(column int) (seconds float64) {
	for _, word := range t.words(column) {
		switch word {
		case "t", "time", "s", "sec", "second", "seconds":
			seconds = cmp.Or(seconds, 1)
		case "ms", "msec", "milliseconds":
			seconds = 1e-3
		case "us", "µs", "μs", "usec", "microseconds":
			seconds = 1e-6
		case "ns", "nsec", "nanoseconds":
			seconds = 1e-9
		case "ps":
			seconds = 1e-12
		case "index", "sample", "samples", "sequence":
			return 0
		}
	}
	if t.skipped > 0 && column == 0 {
		return 1
	}
	return seconds
}

// axes returns how many leading columns are an index or a time, and the rate if the file gives it.
func (t textTop) axes(trends [2]trend, h Hints) (axes int, rateHz float64) {
	for ; axes < min(len(trends), t.columns-1); axes++ {
		trend, seconds := trends[axes], t.unitSeconds(axes)
		// The first samples of a few bursts can rise by chance.
		mayBeBursts := t.columns > mostChannelColumns && trend.count < 16
		if seconds == 0 && (axes > 0 || !trend.isAxis() || mayBeBursts || t.isPairAt(axes)) {
			break
		}
		if !trend.isEven() {
			h.warnf("its times are not evenly spaced, and its rows are read as if they were")
		} else if seconds > 0 {
			rateHz = roundRate(1 / (trend.step() * seconds))
		}
	}
	for line, cells := range t.header { // Rigol numbers its rows, and gives their step apart
		if at := slices.Index(cells, "Increment"); at >= 0 && line+1 < len(t.header) && at < len(t.header[line+1]) {
			if step, _ := parseCell(t.header[line+1][at]); real(step) > 0 && !math.IsInf(real(step), 0) {
				rateHz = roundRate(1 / real(step))
			}
		}
	}
	return axes, rateHz
}

// isPairAt reports whether the header names a column and the next like I and Q.
func (t textTop) isPairAt(column int) bool {
	return column+1 < t.columns && slices.ContainsFunc(t.words(column), func(i string) bool {
		return slices.ContainsFunc(t.words(column+1), func(q string) bool { return isPair(i, q) })
	})
}

// textLayout says which values of each row are samples.
type textLayout struct {
	top          textTop
	first, width int
	pair         bool // the value after the first is its Q
	samples      int64
}

// pickColumn moves first from the first channel to the one that is wanted.
func (t *textLayout) pickColumn(isComplex bool, h Hints) error {
	for _, cells := range t.top.header {
		// A channel's number counts from 0, whatever the instrument calls it.
		at := slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, h.Channel) })
		if h.Channel != leadingDigits(h.Channel) && at >= t.first && at < t.top.columns {
			t.first = at
			return nil
		}
	}
	channels := t.top.columns - t.first
	isBarePair := t.top.columns == 2 && len(t.top.words(0)) == 0
	channel, pair, err := pickChannel(int64(channels), !isComplex, isBarePair || t.top.isPairAt(t.first), h)
	t.first, t.pair = t.first+int(channel), pair
	return err
}

// textDecoder parses rows in order. Asked to go back, it makes a binary copy.
type textDecoder struct {
	*textLayout
	content content
	rows    *rows
	next    int64
	copied  decoder
}

func (d *textDecoder) decode(dst []complex64, at int64) (n int, err error) {
	if at < d.next && d.copied == nil {
		again := &textDecoder{textLayout: d.textLayout, content: d.content, rows: d.top.rows(d.content)}
		if d.copied, err = copyOf(again, d.samples); err != nil {
			return 0, err
		}
	}
	if d.copied != nil {
		return d.copied.decode(dst, at)
	}
	for ; n < len(dst); d.next++ {
		column := int(d.next % int64(d.width))
		if column == 0 && (d.rows.fault != nil || !d.rows.next()) {
			return 0, cmp.Or(d.rows.fault, errCutShort)
		}
		if d.next < at {
			continue
		}
		value := d.rows.values[d.first+column]
		if d.pair {
			value = complex(real(value), real(d.rows.values[d.first+1]))
		}
		dst[n] = complex64(value)
		n++
	}
	return n, nil
}

func (d *textDecoder) release() {
	if d.copied != nil {
		d.copied.release()
	}
}
