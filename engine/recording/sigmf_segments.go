package recording

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// placeCaptures sorts the captures and counts them from the start of the file.
func (m *metadata) placeCaptures(h Hints) {
	slices.SortStableFunc(m.captures, func(a, b capture) int { return cmp.Compare(a.start, b.start) })
	if len(m.captures) > 0 && m.captures[0].start < m.offset {
		h.warnf("a capture starts below core:offset, so captures are counted from the start of the file")
		return
	}
	for i := range m.captures {
		m.captures[i].start -= m.offset
	}
}

// addRuns leaves out header and trailing bytes, and returns the number of samples.
func (m *metadata) addRuns(p *packing, size int64, h Hints) (int64, error) {
	if m.trailingBytes > size {
		return 0, errCutShort
	}
	left, skipped := size-m.trailingBytes, int64(0)
	for _, c := range m.captures {
		if c.start > left/p.i.step {
			break // it points past the data
		}
		if c.headerBytes > 0 {
			header := min(c.headerBytes, left-c.start*p.i.step)
			left, skipped = left-header, skipped+header
			p.runs = append(p.runs, run{c.start, skipped})
		}
	}
	return p.wholeSamples(left, h), nil
}

func (m *metadata) addFrequencies(info *Info) {
	centerHz := info.CenterHz
	for i, c := range m.captures {
		switch {
		case i == 0 || c.start == 0:
			info.CenterHz = cmp.Or(c.centerHz, info.CenterHz)
			centerHz = c.centerHz
		case c.start < info.Samples && c.centerHz != centerHz:
			centerHz = c.centerHz
			info.Retunes = append(info.Retunes, Retune{c.start, centerHz})
		}
	}
}

// trackingShare is a step of the centre that follows Doppler shift, and is far less than radios differ by.
const trackingShare = 1e-7

func (m *metadata) breaks(samples int64) (breaks []int64) {
	for i := 1; i < len(m.captures); i++ {
		before, c := m.captures[i-1], m.captures[i]
		retuned := math.Abs(c.centerHz-before.centerHz) > trackingShare*c.centerHz && min(c.centerHz, before.centerHz) > 0
		if c.start > 0 && c.start < samples && (c.lost != before.lost || retuned) {
			breaks = append(breaks, c.start)
		}
	}
	return slices.Compact(breaks)
}

// placeAnnotations counts the annotations from the start of the file, and fits them inside it.
func (m *metadata) placeAnnotations(l *layout, h Hints) []Annotation {
	all, samples := m.annotations, l.info.Samples
	slices.SortStableFunc(all, func(a, b Annotation) int { return cmp.Compare(a.Start, b.Start) })
	l.firstIndex = m.offset
	if len(all) > 0 && all[0].Start < m.offset && all[len(all)-1].Start < samples {
		h.warnf("an annotation starts below core:offset, so annotations are counted from the start of the file")
		l.firstIndex = 0
	}
	placed, outside := all[:0], 0
	for _, a := range all {
		if a.Start -= l.firstIndex; a.Start < 0 || a.Start >= samples {
			outside++
			continue
		}
		if a.Length == toCaptureEnd {
			a.Length = samples - a.Start
			if next := sort.Search(len(m.captures), func(i int) bool { return m.captures[i].start > a.Start }); next < len(m.captures) {
				a.Length = min(a.Length, m.captures[next].start-a.Start)
			}
		} else if a.Length > samples-a.Start {
			outside++
			a.Length = samples - a.Start
		}
		if a.Length > 0 {
			placed = append(placed, a)
		}
	}
	if outside > 0 {
		h.warnf("%d of its annotations reach outside its %d samples, and are cut or left out; is the data whole?", outside, samples)
	}
	return placed
}
