package simulate

import (
	"context"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/recording"
)

// Source returns the recording as the engine reads one, with none of its truth.
// It shares the samples.
func (r Recording) Source(name string) recording.Source {
	info := recording.Info{Name: name, RateHz: r.RateHz, CenterHz: r.CenterHz, RowLength: int64(r.RowLength)}
	if r.Bits > 0 {
		info.FullScale = 1
	}
	return recording.FromSamples(info, r.Samples)
}

// Labelled returns the recording with its senders' names, to train or evaluate
// on. Ready-cut rows are its bursts; otherwise they are left to be detected.
func (r Recording) Labelled(name string) dataset.Recording {
	labelled := dataset.Recording{Source: r.Source(name)}
	switch {
	case r.RowLength > 0:
		for row, b := range r.Bursts {
			labelled.Spans = append(labelled.Spans, dataset.Span{Start: int64(row * r.RowLength), Length: int64(r.RowLength), Device: b.Device})
		}
	case slices.ContainsFunc(r.Bursts, func(b Burst) bool { return b.Device != r.Bursts[0].Device }):
		for _, b := range r.Bursts {
			labelled.Marks = append(labelled.Marks, dataset.Mark{Sample: b.Start + b.Length/2, Device: b.Device})
		}
	case len(r.Bursts) > 0:
		labelled.Device = r.Bursts[0].Device
	}
	return labelled
}

// Set returns the campaign in memory, as if from a folder of raw recordings for
// each device: its bursts are left to be detected.
func (c Campaign) Set(ctx context.Context, m *compute.Machine) (dataset.Set, error) {
	all, err := c.Record(ctx, m)
	var set dataset.Set
	for device, recordings := range all {
		for index, r := range recordings {
			set.Recordings = append(set.Recordings, r.Labelled(c.Devices[device].Name+"/"+recordingName(index, c.Recordings)))
		}
	}
	return set, err
}
