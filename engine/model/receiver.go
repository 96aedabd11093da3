package model

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
)

const (
	// referenceBursts is how many bursts share one estimate of a receiver's error.
	referenceBursts = 256
	// referenceGuesses is how many of them are tried as the reference's.
	referenceGuesses = 48
)

// receiver finds and cancels a receiver's frequency error, from a device that is known to be heard.
type receiver struct {
	*Model
	device int
	offset float64 // of every carrier, in radians per sample
	found  bool
	recent compute.Matrix[float64] // a stream's latest fingerprints, as they were measured
}

func (m *Model) newReceiver(reference string, claim int) (*receiver, error) {
	if reference == "" {
		return nil, nil
	}
	device, err := m.device(reference)
	switch {
	case err != nil:
		return nil, err
	case m.judge.traits == 0:
		return nil, errors.New("a reference device corrects the carrier, which this model does not measure; train with traits among the features")
	case device == claim:
		return nil, errors.New("a device cannot be the reference for its own claim, since any radio would then have its carrier; name another")
	}
	return &receiver{Model: m, device: device}, nil
}

func (r *receiver) forget() { r.offset, r.found, r.recent = 0, false, compute.Matrix[float64]{} }

// cancel takes the error out of some fingerprints. Those of a live stream come
// a few at a time, so the ones before them help to show it.
func (r *receiver) cancel(ctx context.Context, m *compute.Machine, x compute.Matrix[float64], live bool) error {
	evidence := x
	if live {
		data := append(r.recent.Data, x.Data...)
		data = slices.Delete(data, 0, max(len(data)-referenceBursts*x.Cols, 0))
		r.recent = compute.Matrix[float64]{Rows: len(data) / x.Cols, Cols: x.Cols, Data: data}
		evidence = r.recent
	}
	err := r.estimate(ctx, m, evidence)
	r.shift(x, r.offset)
	return err
}

// estimate finds the error. Any of the fingerprints may be the reference's, so
// it takes the guess under which they all fit the fleet best.
func (r *receiver) estimate(ctx context.Context, m *compute.Machine, x compute.Matrix[float64]) error {
	var guesses []float64
	for i := range x.Rows {
		if offset := x.Row(i)[carrierColumn] - r.judge.profile.centres.Row(r.device)[carrierColumn]; !math.IsNaN(offset) {
			guesses = append(guesses, offset)
		}
	}
	guesses = dsp.Spread(slices.Sorted(slices.Values(guesses)), referenceGuesses)
	trial, matches := compute.NewMatrix[float64](x.Rows, x.Cols), make([]Match, x.Rows)
	best, anyHeard := math.Inf(1), false
	for i, guess := range slices.Insert(guesses, 0, r.offset) {
		copy(trial.Data, x.Data)
		r.shift(trial, guess)
		if err := r.Match(ctx, m, matches, trial); err != nil {
			return err
		}
		cost, heard := r.cost(trial, matches)
		if i == 0 && !heard {
			// Any one radio fits as the reference, so then a change must do clearly better than none. Among several, the user's word decides.
			if cost += 0.3; !slices.ContainsFunc(matches, func(m Match) bool { return m.Device != matches[0].Device }) {
				cost -= 0.8
			}
		}
		if (heard || i == 0) && cost < best {
			best, anyHeard, r.offset = cost, heard, guess
		}
	}
	r.found = r.found || anyHeard
	return nil
}

func (r *receiver) cost(x compute.Matrix[float64], matches []Match) (cost float64, heard bool) {
	for i, match := range matches {
		if !match.Known() {
			cost += 2
			continue
		}
		d := r.judge.measure(x.Row(i), match.Device, 0)
		carrier, traits := d.Carrier/r.judge.bounds.Carrier, d.Traits/r.judge.bounds.Traits
		cost += carrier*carrier + traits*traits
		heard = heard || match.Device == r.device
	}
	return cost / float64(len(matches)), heard
}

// shift undoes an offset. One crystal sets a receiver's tuning and its sample rate, so the clock moves too.
func (r *receiver) shift(x compute.Matrix[float64], offset float64) {
	tuning := r.front.Bursts.Tuning
	for i := range x.Rows {
		if x.Row(i)[carrierColumn] -= offset; r.judge.keyed && tuning.CenterHz > tuning.RateHz {
			x.Row(i)[clockColumn] += offset / (2 * math.Pi) * tuning.RateHz / tuning.CenterHz
		}
	}
}
