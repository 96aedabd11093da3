package evaluate

import (
	"cmp"
	"slices"

	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/internal/lists"
)

// origin identifies a file or a session by its name, or by its place if it has none.
type origin struct {
	session bool
	name    string
	place   int
}

func originOf(name string, place int) origin {
	if name == "" {
		return origin{place: place}
	}
	return origin{name: name}
}

// fileOrigin takes each session in a file for a recording of its own.
func fileOrigin(r dataset.Recording, place int) origin {
	if r.Source.Name == "" {
		return origin{place: place}
	}
	return origin{name: r.Source.Name + "\x00" + r.Session}
}

func isEmpty(set dataset.Set) bool { return set.Table == nil && len(set.Recordings) == 0 }

// countRecordings counts files, or a table's sessions.
func countRecordings(set dataset.Set) int {
	if set.Table != nil {
		return len(sessionsOf(set))
	}
	files := lists.Numbering[origin]{}
	for place, r := range set.Recordings {
		files.Of(fileOrigin(r, place))
	}
	return len(files)
}

// labelsOf returns the device of each mark or span, or nil if a recording has none.
func labelsOf(r dataset.Recording) []string {
	switch {
	case len(r.Marks) > 0:
		return lists.Map(r.Marks, func(m dataset.Mark) string { return m.Device })
	case len(r.Spans) > 0:
		return lists.Map(r.Spans, func(s dataset.Span) string { return cmp.Or(s.Device, r.Device) })
	}
	return nil
}

// withLabels returns a recording with only some of its labels, and whether any is left.
func withLabels(r dataset.Recording, keep func(place int, device string) bool) (dataset.Recording, bool) {
	labels := labelsOf(r)
	kept := make([]bool, len(labels))
	for i, device := range labels {
		kept[i] = device != "" && keep(i, device)
	}
	marks, spans := r.Marks, r.Spans
	if r.Device, r.Marks = "", nil; len(marks) > 0 {
		for i, mark := range marks {
			if kept[i] {
				r.Marks = append(r.Marks, mark)
			}
		}
		return r, r.Marks != nil
	}
	r.Spans = nil
	for i, span := range spans {
		span.Device = labels[i]
		if !kept[i] {
			span.Device = ""
		}
		if kept[i] || isFence(spans, kept, i) {
			r.Spans = append(r.Spans, span)
		}
	}
	return r, slices.Contains(kept, true)
}

// isFence reports whether a dropped span must stay, unlabelled, so that a kept
// neighbour does not take its samples for the silence around it.
func isFence(spans []dataset.Span, kept []bool, i int) bool {
	before, after := i > 0 && kept[i-1], i+1 < len(spans) && kept[i+1]
	overlaps := func(a, b dataset.Span) bool { return a.Start+a.Length > b.Start }
	return (before || after) && (!before || !overlaps(spans[i-1], spans[i])) && (!after || !overlaps(spans[i], spans[i+1]))
}

// withDevices returns the data of some devices.
func withDevices(set dataset.Set, keep func(device string) bool) (kept dataset.Set) {
	if set.Table != nil {
		var rows []int
		for row, device := range set.Table.Labels {
			if keep(device) {
				rows = append(rows, row)
			}
		}
		return dataset.Set{Table: set.Table.Take(rows)}
	}
	for _, r := range set.Recordings {
		wanted := keep(r.Device)
		if len(r.Marks)+len(r.Spans) > 0 {
			r, wanted = withLabels(r, func(_ int, device string) bool { return keep(device) })
		}
		if wanted {
			kept.Recordings = append(kept.Recordings, r)
		}
	}
	return kept
}
