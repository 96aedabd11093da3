//go:build js

package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/evaluate"
)

// surveyed is labelled data before training. A table has no recordings or front.
type surveyed struct {
	Devices    []string       `json:"devices"`
	Recordings []labelled     `json:"recordings"`
	Front      *portableFront `json:"front"`
}

type labelled struct {
	File   string  `json:"file"`
	Device *string `json:"device"`
}

func survey(c *call) (surveyed, error) {
	data, err := dataset.Load(c.Paths, c.reading())
	s := surveyed{Devices: data.Devices(), Recordings: []labelled{}}
	for _, r := range data.Recordings {
		s.Recordings = append(s.Recordings, labelled{r.Source.Name, textOrNull(r.Device)})
	}
	if err != nil || data.Table != nil {
		return s, err
	}
	front, err := c.frontFor(data.Recordings)
	s.Front = portable(front)
	return s, err
}

type pictures struct {
	Signal  string `json:"signal"`
	Reasons string `json:"reasons,omitempty"`
}

func draw(c *call) (p pictures, err error) {
	front, err := c.Front.restore()
	if err != nil {
		return p, err
	}
	data, err := dataset.Load(c.Paths, c.reading())
	r, err := c.chosen(data.Recordings, err)
	if err != nil {
		return p, err
	}
	signal, err := evaluate.DrawRecording(context.Background(), c.machine, front, r)
	return pictures{Signal: markup(signal)}, err
}

func explain(c *call) (p pictures, err error) {
	m, err := c.model()
	if err != nil {
		return p, err
	} else if m.Front() == nil {
		return p, errTableModel
	}
	r, err := c.chosen(c.recordings())
	if err != nil {
		return p, err
	}
	reasons, err := evaluate.DrawVerdict(context.Background(), c.machine, m, r)
	if err != nil {
		return p, err
	}
	signal, err := evaluate.DrawRecording(context.Background(), c.machine, m.Front(), r)
	return pictures{markup(signal), markup(reasons)}, err
}

// chosen returns the recording that the call names, or else the first.
func (c *call) chosen(recordings []engine.Recording, err error) (engine.Recording, error) {
	i := slices.IndexFunc(recordings, func(r engine.Recording) bool { return c.Recording == "" || r.Source.Name == c.Recording })
	if err == nil && i < 0 {
		err = fmt.Errorf("%s: there is no such recording among the files", c.Recording)
	}
	if err != nil {
		return engine.Recording{}, err
	}
	return recordings[i], nil
}
