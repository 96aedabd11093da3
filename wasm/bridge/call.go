//go:build js

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/recording"
)

// call is one request. Its exported fields are the options of module/types.js.
type call struct {
	Paths, Labels, Test []string

	Type, Channel, Label string
	Rate, Center         hertz

	Cut              burst.Cut
	Region           fingerprint.Region
	Features         fingerprint.Features
	Method, Distance string
	Tune             bool
	FalseReject      float64
	Seed             uint64

	Per, Claim, Reference string
	Remove                []string
	Replace               bool

	Methods    []string
	Folds      int
	SNR, Title string

	Recording string
	Front     *portableFront
	Workload  string
	Backend   string
	Scenario  scenario

	machine   *engine.Machine
	modelFile []byte
	listener  model.Listener
	// attach sends bytes beside the result.
	attach func([]byte)
}

// hertz is a number, or text such as 433.92M.
type hertz float64

func (h *hertz) UnmarshalJSON(text []byte) error {
	value, err := recording.ParseHertz(strings.Trim(string(text), `"`))
	*h = hertz(value)
	return err
}

func (c *call) parse(options string) (err error) {
	c.Seed = 1 // as on the command line
	decoder := json.NewDecoder(strings.NewReader(options))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(c); err != nil {
		return fmt.Errorf("an option is wrong: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	switch {
	case c.Per != "" && c.Per != "burst" && c.Per != "file":
		return fmt.Errorf("per is burst or file, not %q", c.Per)
	case c.Distance != "" && distances[c.Distance] == nil:
		return fmt.Errorf("a distance is euclidean or cosine, not %q", c.Distance)
	}
	c.machine, err = compute.New(c.Backend, 0)
	return err
}

var distances = map[string]classify.Distance{"euclidean": classify.Euclidean{}, "cosine": classify.Cosine{}}

func (c *call) reading() dataset.Options {
	return dataset.Options{
		Hints: recording.Hints{Type: c.Type, RateHz: float64(c.Rate), CenterHz: float64(c.Center), Channel: c.Channel, Warn: c.listener.Warn},
		Label: c.Label, Labels: c.Labels, Warn: c.listener.Warn,
	}
}

// readingFor reads only a model's own columns from tables.
func (c *call) readingFor(m *engine.Model) dataset.Options {
	o := c.reading()
	if m.Front() == nil {
		o.Columns = m.Columns()
	}
	return o
}

func (c *call) recordings() (recordings []engine.Recording, err error) {
	inputs, err := dataset.Inputs(c.Paths, c.reading())
	for _, in := range inputs {
		if in.Table != "" {
			return nil, fmt.Errorf("%s: this is a table, not a recording", in.Table)
		}
		recordings = append(recordings, in.Recording)
	}
	return recordings, err
}

func (c *call) training() engine.Options {
	o := engine.Options{
		Cut: c.Cut, Recipe: fingerprint.Recipe{Features: c.Features, Region: c.Region}, FalseReject: c.FalseReject, Listener: c.listener,
		Classifier: classify.Options{Distance: distances[c.Distance], Tune: c.Tune, Seed: c.Seed},
	}
	if c.Method != "auto" {
		o.Classifier.Method = classify.Method(c.Method)
	}
	return o
}

func (c *call) model() (*engine.Model, error) {
	if c.modelFile == nil {
		return nil, errors.New("there is no model; pass what load, train or enroll gave")
	}
	m, err := engine.Load("the model", bytes.NewReader(c.modelFile))
	if err != nil || c.FalseReject == 0 {
		return m, err
	}
	return m.WithFalseReject(c.FalseReject)
}
