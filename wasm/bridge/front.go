//go:build js

package main

import (
	"context"
	"errors"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/kernels"
)

// portableFront is a front as JSON, with the samples that a model's file keeps as an array.
type portableFront struct {
	engine.Front
	Reference []float32 `json:"reference"`
}

func portable(front *engine.Front) *portableFront {
	if front == nil {
		return nil
	}
	return &portableFront{*front, kernels.Floats(front.Plan.Signal.Reference)}
}

func (p *portableFront) restore() (*engine.Front, error) {
	if p == nil {
		return nil, errors.New("there is no front; pass that of a survey or a model")
	}
	p.Plan.Signal.Reference = make([]complex64, len(p.Reference)/2)
	copy(kernels.Floats(p.Plan.Signal.Reference), p.Reference)
	return &p.Front, errors.Join(p.Bursts.Validate(), p.Plan.Validate())
}

var errTableModel = errors.New("the model was trained on a table, so it cannot read recordings")

// frontFor returns the model's front, or learns one if the call has no model.
func (c *call) frontFor(recordings []engine.Recording) (*engine.Front, error) {
	if c.modelFile == nil {
		return engine.LearnFront(context.Background(), c.machine, recordings, c.Cut, c.training().Recipe)
	}
	m, err := c.model()
	switch {
	case err != nil:
		return nil, err
	case m.Front() == nil:
		return nil, errTableModel
	}
	return m.Front(), nil
}
