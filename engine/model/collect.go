package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/internal/words"
)

// How many examples of a device are trained on, and kept in the model.
const (
	trainedPerDevice = 8192
	keptPerDevice    = 512
)

// keptOf returns how many of a device's examples a model keeps. Those that come with samples are fewer.
func keptOf(front *Front) int {
	if front == nil || !front.Plan.ReadsHead() {
		return keptPerDevice
	}
	return min(max((1<<19)/max(front.Plan.Signal.Shared, 1), 24), keptPerDevice)
}

// finding is what became of one labelled burst.
type finding struct {
	example
	err error
}

// harvest gathers one device's examples.
type harvest struct {
	examples sieve[example]
	failed   int
	cause    error
}

func (h *harvest) add(f finding) {
	if f.err != nil {
		h.failed, h.cause = h.failed+1, cmp.Or(h.cause, f.err)
		return
	}
	if h.examples.wants() {
		h.examples.keep(f.example)
	}
}

var errTruncated = errors.New("the recording begins, breaks or ends inside the burst")

const truncatedWayOut = "record some silence around the bursts, or if they are whole, mark them in a manifest or as SigMF annotations"

// collect fingerprints the labelled bursts of some recordings, and counts for
// each device those that have no fingerprint.
func collect(ctx context.Context, m *compute.Machine, front *Front, recordings []dataset.Recording, devices []string, o Options) ([]example, []int, error) {
	meters, harvests := newMeters(m, &front.Plan), make([]harvest, len(devices))
	size := trainedPerDevice
	if front.Plan.ReadsHead() {
		// Each example holds samples until the features are chosen.
		size = min(size, max((1<<26)/len(devices)/max(front.Plan.Signal.Shared, 1), 2*keptOf(front)))
	}
	for i := range harvests {
		harvests[i].examples.size = size
	}
	groups := groupsOf(lists.Map(recordings, func(r dataset.Recording) string { return r.Session }))
	scan := burst.Scan[[]finding]{
		Settings: front.Bursts,
		Warn:     o.Warn,
		Add: func(worker int, batch *[]finding, b *burst.Burst) error {
			if b.Device != "" {
				*batch = append(*batch, meters[worker].find(altered(b, o.Alter), lists.Place(devices, b.Device)))
			}
			return nil
		},
		Emit: func(recording int, batch *[]finding) error {
			for _, f := range *batch {
				f.recording, f.group, f.inSession = recording, groups[recording], recordings[recording].Session != ""
				harvests[f.device].add(f)
			}
			*batch = nil
			return nil
		},
		Done: func(recording int, err error) error {
			o.progress("measuring", recording+1, len(recordings))
			return err
		},
	}
	if err := scan.Run(ctx, m, recordings); err != nil {
		return nil, nil, err
	}
	var examples []example
	for i, h := range harvests {
		if len(h.examples.kept) == 0 {
			return nil, nil, h.explain(devices[i], recordings)
		}
		examples = append(examples, h.examples.kept...)
	}
	return examples, lists.Map(harvests, func(h harvest) int { return h.failed }), nil
}

func (m *meter) find(b *burst.Burst, device int) finding {
	f := finding{example: example{device: device, clipped: b.Clipped(), row: b.Row}, err: errTruncated}
	if b.Truncated {
		return f
	}
	f.copies = m.newCopies()
	if f.err = m.measure(&f.example, b, m.extractor.Extract); f.err == nil && m.plan.ReadsHead() {
		f.head = m.plan.Head(b)
	}
	return f
}

// explain says why a device has no example.
func (h harvest) explain(device string, recordings []dataset.Recording) error {
	own := slices.DeleteFunc(slices.Clone(recordings), func(r dataset.Recording) bool {
		return !slices.Contains(dataset.Set{Recordings: []dataset.Recording{r}}.Devices(), device)
	})
	if h.failed == 0 {
		return fmt.Errorf("device %q: %w", device, NoBurstIn(own))
	}
	wayOut := "a model holds devices of one kind, so train another for it or record it again"
	if errors.Is(h.cause, errTruncated) {
		wayOut = truncatedWayOut
	}
	return fmt.Errorf("device %q: none of the %d bursts in %s has a fingerprint: %w; %s",
		device, h.failed, words.List(lists.Map(own, func(r dataset.Recording) string { return r.Source.Name })), h.cause, wayOut)
}

// groupsOf numbers sessions by their first item. An item with none is a group of its own.
func groupsOf(sessions []string) []int {
	first, groups := map[string]int{}, make([]int, len(sessions))
	for i, session := range sessions {
		if _, seen := first[session]; !seen || session == "" {
			first[session] = i
		}
		groups[i] = first[session]
	}
	return groups
}
