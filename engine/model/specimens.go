package model

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/internal/lists"
)

// How much of the data the signal is learned from.
const (
	studyBursts  = 400
	studySamples = 1 << 24
)

// specimens are a few bursts of each device.
type specimens struct {
	bursts  []*burst.Burst
	devices []int
}

func specimensOf(devices int) int { return min(max(studyBursts/devices, 3), 48) }

// shortlist keeps the strongest of one device's first bursts in a recording,
// since the faint ones are often a neighbour's.
type shortlist struct {
	room, seen int
	kept       []specimen
}

type specimen struct {
	*burst.Burst
	level float32
}

// consider reports whether the list has seen enough.
func (l *shortlist) consider(b *burst.Burst, longest int) (done bool) {
	level := burst.Level(b.Body(), b.DC)
	at, _ := slices.BinarySearchFunc(l.kept, level, func(s specimen, level float32) int { return cmp.Compare(level, s.level) })
	if at < l.room {
		l.kept = slices.Insert(l.kept, at, specimen{b.Beginning(b.From + longest), level})
		l.kept = l.kept[:min(len(l.kept), l.room)]
	}
	l.seen++
	return l.seen >= 3*l.room+12 || b.ReadyCut && l.seen >= l.room
}

// shortlists returns, for each recording, a list for each device whose specimens it is to give.
func shortlists(recordings []dataset.Recording, perDevice int) []map[string]*shortlist {
	byRecording, holders := make([]map[string]*shortlist, len(recordings)), map[string][]int{}
	for i := range recordings {
		byRecording[i] = map[string]*shortlist{}
		for _, name := range (dataset.Set{Recordings: recordings[i : i+1]}).Devices() {
			holders[name] = append(holders[name], i)
		}
	}
	for name, all := range holders {
		chosen := dsp.Spread(all, perDevice)
		for _, i := range chosen {
			byRecording[i][name] = &shortlist{room: (perDevice + len(chosen) - 1) / len(chosen)}
		}
	}
	return byRecording
}

// study takes each device's specimens from recordings spread over its own.
func study(ctx context.Context, m *compute.Machine, s burst.Settings, recordings []dataset.Recording, devices []string, alter func(*burst.Burst) *burst.Burst) (specimens, error) {
	perDevice := specimensOf(len(devices))
	byRecording, longest := shortlists(recordings, perDevice), studySamples/(perDevice*len(devices))
	cutters := slices.Repeat([]burst.Cutter{{Settings: s, Tier: m.Kernels()}}, m.Threads())
	truncated := make([]bool, len(recordings))
	err := m.Each(ctx, len(recordings), func(worker, i int) error {
		open := maps.Clone(byRecording[i])
		if len(open) == 0 {
			return nil
		}
		return cutters[worker].Each(ctx, recordings[i], func(b *burst.Burst) error {
			truncated[i] = truncated[i] || b.Truncated
			if list := open[b.Device]; list != nil && !b.Truncated && !b.OutOfBand && list.consider(altered(b, alter), longest) {
				delete(open, b.Device)
			}
			if len(open) == 0 {
				return burst.ErrEnough
			}
			return nil
		})
	})
	var found specimens
	for _, byName := range byRecording {
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			for _, s := range byName[name].kept {
				// Beside a strong burst, one 20 dB fainter is not worth the risk.
				if s.ReadyCut || 100*s.level >= byName[name].kept[0].level {
					found.bursts, found.devices = append(found.bursts, s.Burst), append(found.devices, lists.Place(devices, name))
				}
			}
		}
	}
	if err == nil && len(found.bursts) == 0 {
		err = NoBurstIn(recordings)
		if i := slices.Index(truncated, true); i >= 0 {
			err = fmt.Errorf("%s: %w whole: %w; %s", recordings[i].Source.Name, ErrNoBurst, errTruncated, truncatedWayOut)
		}
	}
	return found, err
}

func altered(b *burst.Burst, alter func(*burst.Burst) *burst.Burst) *burst.Burst {
	if alter == nil {
		return b
	}
	return alter(b)
}
