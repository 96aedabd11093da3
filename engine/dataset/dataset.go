package dataset

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/table"
)

// Options says how to read data. The zero value suits most.
type Options struct {
	Hints recording.Hints
	// Label is the column of a table or manifest that names the device; by
	// default, label or device.
	Label string
	// Labels are files that label the recordings, in place of their folders and
	// annotations: what rtl_433 -F json printed, or a label for each row of an array.
	Labels []string
	// Columns are the features to read from tables, as a model names them; by
	// default, all.
	Columns []string
	// WholeArrays keeps an array one recording, in the order of its rows, though they name several sessions.
	WholeArrays bool
	// Stdin is what the path "-" reads.
	Stdin io.Reader
	// Warn, if set, is told of what is left out, and of each guess.
	Warn func(string)
}

func (o Options) warnf(format string, args ...any) {
	if o.Warn != nil {
		o.Warn(fmt.Sprintf(format, args...))
	}
}

// Span is a ready-cut burst.
type Span struct {
	Start, Length int64
	Device        string
}

// Mark says that a decoder heard a device in a burst that starts within Slack
// samples of Sample, or that was under way by then.
type Mark struct {
	Sample, Slack int64
	Device        string
}

// Recording is a source of samples, and what is known of its bursts.
type Recording struct {
	Source recording.Source
	// Device sent the bursts that have no label of their own.
	Device string
	// Session names the recordings that a split must keep together. With none,
	// the recording is a session of its own.
	Session string
	// Spans, if there are any, are the only bursts, in order of Start.
	Spans []Span
	// Marks, if there are any, label the only bursts that count, in order of Sample.
	Marks []Mark
	// From and To, if To > 0, keep only the bursts that start in that range, so
	// that a lone recording can be split.
	From, To int64

	fault error // why Source does not open
	rows  rowSessions
}

// DeviceAt names the sender of a burst, by the marks or spans that it meets, or
// else as Device. It returns "" if there is no name, or more than one.
func (r Recording) DeviceAt(start, length int64) string {
	switch {
	case len(r.Marks) > 0:
		return r.markedAt(start, start+length)
	case len(r.Spans) > 0:
		return r.spannedAt(start, start+length)
	}
	return r.Device
}

func (r Recording) markedAt(start, end int64) (device string) {
	first, _ := slices.BinarySearchFunc(r.Marks, start, func(m Mark, start int64) int { return cmp.Compare(m.Sample+m.Slack, start) })
	for _, m := range r.Marks[first:] {
		if m.Sample >= max(end, start+m.Slack+1) {
			break
		}
		if device != "" && m.Device != device {
			return ""
		}
		device = m.Device
	}
	return device
}

func (r Recording) spannedAt(start, end int64) (device string) {
	first, _ := slices.BinarySearchFunc(r.Spans, start, func(s Span, start int64) int { return cmp.Compare(s.Start, start) })
	for _, s := range r.Spans[max(0, first-1):] {
		if s.Start >= end {
			break
		}
		if s.Start+s.Length <= start {
			continue
		}
		name := cmp.Or(s.Device, r.Device)
		if device != "" && name != device {
			return ""
		}
		device = name
	}
	return device
}

// addDevices adds the name of each device in the recording to a set.
func (r Recording) addDevices(names map[string]bool) {
	for _, m := range r.Marks {
		names[m.Device] = true
	}
	for _, s := range r.Spans {
		names[cmp.Or(s.Device, r.Device)] = true
	}
	if len(r.Marks) == 0 && len(r.Spans) == 0 {
		names[r.Device] = true
	}
}

// Set is labelled data: either recordings or a table.
type Set struct {
	Recordings []Recording // each device's in order of name or of manifest, which stands for time
	Table      *table.Table
}

// Devices returns the devices' names, sorted.
func (s Set) Devices() []string {
	names := map[string]bool{}
	for _, r := range s.Recordings {
		r.addDevices(names)
	}
	if s.Table != nil {
		for _, label := range s.Table.Labels {
			names[label] = true
		}
	}
	return sortedNames(names)
}

func (s Set) sessions() []string {
	names := map[string]bool{}
	for _, r := range s.Recordings {
		names[r.Session] = true
	}
	if s.Table != nil {
		for _, session := range s.Table.Sessions {
			names[session] = true
		}
	}
	return sortedNames(names)
}

func sortedNames(names map[string]bool) []string {
	delete(names, "")
	return slices.Sorted(maps.Keys(names))
}
