package model

import (
	"context"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
)

// Verdict is the answer for a burst, a table's row or a whole recording.
type Verdict struct {
	// Input is the place of the recording or table among the inputs, and File its name.
	Input int
	File  string
	// Start and Length count the recording's samples. For a whole recording they
	// span its bursts. Both are 0 if it has none, and in a table.
	Start, Length int64
	// Row counts a table's rows from 0. It is -1 for anything else.
	Row int64

	// Device is the sender, or "" if that is unknown. Nearest is "" only if
	// nothing could be measured. Under Verify, Device is the claim or "".
	Device, Nearest string
	// Score is the distance from Nearest, or under Verify from the claim. Lower is
	// closer, 1 is the limit, and NaN says that nothing could be measured.
	Score float64
	// Bursts counts those that the verdict stands for, and Rejected those of
	// them that would not have been given Device's name on their own.
	Bursts, Rejected int
}

// Accepted reports whether the sender is known; under Verify, whether the claim holds.
func (v Verdict) Accepted() bool { return v.Device != "" }

// Query says how to score. The zero value gives a verdict for each burst.
type Query struct {
	// PerFile gives exactly one verdict for each recording or table.
	PerFile bool
	// Reference names an enrolled device that is known to be in every recording.
	// Its carrier shows the receiver's frequency error, which is then cancelled.
	// A stream's burst does not wait for later ones to show it, as a file's does.
	Reference string
	// Failed, if set, is given the error of an input that cannot be read to its
	// end. If it returns nil, the other inputs are still scored.
	Failed func(error) error
	// Search, if set, is called in place of Model.Match, and must do the same. It
	// lets a server join the searches of many calls. Bursts that a GPU has
	// measured are searched there instead.
	Search func(ctx context.Context, machine *compute.Machine, dst []Match, x compute.Matrix[float64]) error
	Listener
}

// Identify names the sender of each burst in the inputs, or of each input, in
// order and in flat memory. emit is called on this goroutine, and its error ends the work.
func (m *Model) Identify(ctx context.Context, machine *compute.Machine, inputs []dataset.Input, q Query, emit func(Verdict) error) error {
	return m.hear(ctx, machine, inputs, q, -1, emit)
}

// Verify is Identify for the claim that one device is the sender. A burst passes
// if that device is the nearest and within the limit. A whole recording passes
// if most of its bursts do, faint ones aside, and none is plainly another radio's.
func (m *Model) Verify(ctx context.Context, machine *compute.Machine, inputs []dataset.Input, claim string, q Query, emit func(Verdict) error) error {
	device, err := m.device(claim)
	if err != nil {
		return err
	}
	return m.hear(ctx, machine, inputs, q, device, emit)
}
