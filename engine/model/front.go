package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/internal/dsp"
)

// Front is all that turns a recording into fingerprints.
type Front struct {
	Bursts burst.Settings   `json:"bursts"`
	Plan   fingerprint.Plan `json:"plan"`
}

// How much of the data the signal is learned from.
const (
	studyBursts  = 400
	studySamples = 1 << 24
)

// ErrNoBurst is wrapped by the error for data in which no burst is found.
var ErrNoBurst = errors.New("no burst was found")

// LearnFront finds how to fingerprint recordings that need no labels; those of
// one folder are taken to be one device's. With no Features it chooses traits,
// with shape where they are few. None of the recordings may be a stream,
// unless the cut and the region leave nothing to learn.
func LearnFront(ctx context.Context, m *compute.Machine, recordings []dataset.Recording, cut burst.Cut, recipe fingerprint.Recipe) (*Front, error) {
	if err := recipe.Validate(); err != nil {
		return nil, err
	}
	front := &Front{Bursts: burst.AsCut(cut), Plan: fingerprint.Plan{Recipe: recipe}}
	learnsSignal := recipe.Features == 0 || recipe.NeedsSignal()
	if !learnsSignal && cut != burst.Auto && cut != burst.Detect {
		return front, nil
	}
	var err error
	if front.Bursts, err = burst.Learn(ctx, m, recordings, cut); err != nil || !learnsSignal {
		return front, err
	}
	set := dataset.Set{Recordings: each(recordings, func(r dataset.Recording) dataset.Recording {
		r.Device = cmp.Or(r.Device, filepath.Dir(r.Source.Name))
		return r
	})}
	s, err := study(ctx, m, front.Bursts, set.Recordings, set.Devices(), nil)
	if err != nil {
		return nil, err
	}
	front.learnSignal(m, s)
	front.Plan.Features = cmp.Or(recipe.Features, featureChoices(&front.Plan.Signal, 1)[0])
	return front, front.Plan.Validate()
}

func (f *Front) learnSignal(m *compute.Machine, s specimens) {
	f.Plan.Signal = fingerprint.LearnSignal(m.Kernels(), s.bursts, s.devices)
	f.fitRegions()
}

// fitRegions gives a short shared part fewer regions than the paper's 20, since
// the moments of a handful of samples are noise.
func (f *Front) fitRegions() {
	const regionSamples, paperRegions = 8, 20
	if length := f.Plan.RegionLength(); f.Plan.Region.Kind <= fingerprint.Transient && f.Plan.RFDNA.Regions == 0 && length < paperRegions*regionSamples {
		f.Plan.RFDNA.Regions = max(length/regionSamples, 1)
	}
}

// with returns the front for some of its features.
func (f *Front) with(features fingerprint.Features) *Front {
	narrowed := *f
	narrowed.Plan.Features = features
	return &narrowed
}

// specimens are a few bursts of each device.
type specimens struct {
	bursts  []*burst.Burst
	devices []int
}

func specimensOf(devices int) int { return min(max(studyBursts/devices, 3), 48) }

var errEnough = errors.New("enough")

// study takes each device's specimens from recordings spread over its own.
func study(ctx context.Context, m *compute.Machine, s burst.Settings, recordings []dataset.Recording, devices []string, alter func(*burst.Burst) *burst.Burst) (specimens, error) {
	perDevice := specimensOf(len(devices))
	longest := studySamples / (perDevice * len(devices))
	quotas := make([]map[string]int, len(recordings))
	holders := map[string][]int{}
	for i := range recordings {
		quotas[i] = map[string]int{}
		for _, name := range (dataset.Set{Recordings: recordings[i : i+1]}).Devices() {
			holders[name] = append(holders[name], i)
		}
	}
	for name, all := range holders {
		chosen := dsp.Spread(all, perDevice)
		for _, i := range chosen {
			quotas[i][name] = (perDevice + len(chosen) - 1) / len(chosen)
		}
	}
	found, cutters := make([][]*burst.Burst, len(recordings)), make([]burst.Cutter, m.Threads())
	err := m.Each(ctx, len(recordings), func(worker, i int) error {
		if len(quotas[i]) == 0 {
			return nil
		}
		cutters[worker].Settings, cutters[worker].Tier = s, m.Kernels()
		err := cutters[worker].Each(ctx, recordings[i], func(b *burst.Burst) error {
			if quotas[i][b.Device] > 0 && !b.Truncated && !b.OutOfBand {
				found[i] = append(found[i], altered(b, alter).Beginning(b.From+longest))
				if quotas[i][b.Device]--; quotas[i][b.Device] == 0 {
					delete(quotas[i], b.Device)
				}
			}
			if len(quotas[i]) == 0 {
				return errEnough
			}
			return nil
		})
		if errors.Is(err, errEnough) {
			return nil
		}
		return err
	})
	bursts := slices.Concat(found...)
	if err == nil && len(bursts) == 0 {
		err = noBurstIn(recordings)
	}
	return specimens{bursts, each(bursts, func(b *burst.Burst) int { return numberOf(devices, b.Device) })}, err
}

func altered(b *burst.Burst, alter func(*burst.Burst) *burst.Burst) *burst.Burst {
	if alter == nil {
		return b
	}
	return alter(b)
}

func numberOf(devices []string, name string) int {
	i, _ := slices.BinarySearch(devices, name)
	return i
}

func noBurstIn(recordings []dataset.Recording) error {
	where := recordings[0].Source.Name
	if len(recordings) > 1 {
		where += fmt.Sprintf(" and %d more", len(recordings)-1)
	}
	return fmt.Errorf("%s: %w; check that the device was sending, and the sample type, or pass --cut whole if each file is one burst", where, ErrNoBurst)
}
