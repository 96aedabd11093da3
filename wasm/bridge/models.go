//go:build js

package main

import (
	"bytes"
	"context"
	"errors"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/evaluate"
	"github.com/rfprint/rfprint/engine/model"
)

// described is a model, whose file is attached.
type described struct {
	engine.Description
	Summary model.Summary  `json:"summary"`
	Columns []string       `json:"columns"`
	Front   *portableFront `json:"front"`
	Plots   string         `json:"plots"`
}

func (c *call) describe(m *engine.Model, err error) (described, error) {
	if err != nil {
		return described{}, err
	}
	var file bytes.Buffer
	err = m.Write(&file)
	c.attach(file.Bytes())
	return described{engine.Describe(m), m.Summary(), m.Columns(), portable(m.Front()), markup(evaluate.DrawModel(m))}, err
}

func load(c *call) (described, error) {
	if len(c.Paths) != 1 {
		return described{}, errors.New("a model is one file, such as devices.rfp")
	}
	return c.describe(model.Load(c.Paths[0]))
}

func train(c *call) (described, error) {
	data, err := dataset.Load(c.Paths, c.reading())
	if err != nil {
		return described{}, err
	}
	return c.describe(engine.Train(context.Background(), c.machine, data, c.training()))
}

func enroll(c *call) (described, error) {
	change := engine.Change{Replace: c.Replace, Remove: c.Remove, Listener: c.listener}
	old, err := c.model()
	if err == nil && len(c.Paths) > 0 {
		change.Add, err = dataset.Load(c.Paths, c.readingFor(old))
	}
	if err != nil {
		return described{}, err
	}
	return c.describe(engine.Enroll(context.Background(), c.machine, old, change))
}
