package model

import (
	"context"
	"math"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/internal/lists"
)

// MatchRecording is Match for a recording as a whole, whose bursts are the rows
// of x. It gives the verdict that Identify does with Query.PerFile.
func (m *Model) MatchRecording(ctx context.Context, machine *compute.Machine, x compute.Matrix[float64]) (Match, error) {
	h := hearing{Model: m, Query: Query{PerFile: true}, ctx: ctx, machine: machine, inputs: make([]dataset.Input, 1), claim: -1}
	h.begin()
	s := sheet{Fingerprints: Fingerprints{Places: make([]Place, x.Rows), X: x}}
	none := Match{-1, math.NaN()}
	if err := h.rate(machine, &s, nil); err != nil {
		return none, err
	}
	if err := h.deliver(0, &s); err != nil {
		return none, err
	}
	v, err := h.sumUp(0)
	if err != nil || v.Nearest == "" {
		return none, err
	}
	return Match{lists.Place(m.devices, v.Nearest), v.Score}, nil
}
