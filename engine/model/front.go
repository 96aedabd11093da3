package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/internal/lists"
)

// Front is all that turns a recording into fingerprints.
type Front struct {
	Bursts burst.Settings   `json:"bursts"`
	Plan   fingerprint.Plan `json:"plan"`
}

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
	set := dataset.Set{Recordings: lists.Map(recordings, func(r dataset.Recording) dataset.Recording {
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

// NoBurstIn returns [ErrNoBurst] for some recordings, with the likely causes.
func NoBurstIn(recordings []dataset.Recording) error {
	where := recordings[0].Source.Name
	if len(recordings) > 1 {
		where += fmt.Sprintf(" and %d more", len(recordings)-1)
	}
	return fmt.Errorf("%s: %w; check that the device was sending, and the sample type, or pass --cut whole if each file is one burst", where, ErrNoBurst)
}
