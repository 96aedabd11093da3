package model

import (
	"context"
	"errors"
	"fmt"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
)

// course is labelled data on its way to a model.
type course struct {
	front    *Front // nil for a table
	columns  []string
	features []fingerprint.Features // to choose among
	devices  []string
	examples []example
	leftOut  []int // for each device, the bursts with no usable fingerprint

	regionCautions []string
}

// Train learns a model from labelled recordings or a table. The same data and
// options give the same model on any number of threads.
func Train(ctx context.Context, m *compute.Machine, set dataset.Set, o Options) (*Model, error) {
	if err := o.resolve(); err != nil {
		return nil, err
	}
	c := course{devices: set.Devices(), features: []fingerprint.Features{0}}
	var err error
	switch {
	case len(c.devices) == 0:
		return nil, errNoDevice
	case set.Table != nil:
		c.columns = set.Table.Columns
		c.examples, c.leftOut, err = collectRows(set.Table, c.devices, o.Classifier.Method == KLD)
	default:
		err = c.read(ctx, m, set.Recordings, o)
	}
	if err != nil {
		return nil, err
	}
	return c.teach(ctx, m, o)
}

var errNoDevice = errors.New("the data names no device; put each device's recordings in a folder of its own, or give a table a label column")

// read learns the front, and measures every feature that may be chosen.
func (c *course) read(ctx context.Context, m *compute.Machine, recordings []dataset.Recording, o Options) error {
	o.progress("listening", 0, 1)
	if o.Bursts == nil {
		learned, err := burst.Learn(ctx, m, recordings, o.Cut)
		if err != nil {
			return err
		}
		o.Bursts = &learned
	}
	s, err := study(ctx, m, *o.Bursts, recordings, c.devices, o.Alter)
	if err != nil {
		return err
	}
	checksKind := o.Recipe.Region.Kind <= fingerprint.Transient && !o.AnyKind
	c.front = &Front{Bursts: *o.Bursts, Plan: fingerprint.Plan{Recipe: o.Recipe, ChecksKind: checksKind}}
	c.front.learnSignal(m, s)
	if c.features[0] = o.Recipe.Features; o.Recipe.Features == 0 {
		c.features = featureChoices(&c.front.Plan.Signal, len(c.devices))
		if o.Recipe.Region.Kind != fingerprint.Shared {
			// Whoever chose a region means it to be described.
			c.features = []fingerprint.Features{c.features[0] | fingerprint.WithRFDNA}
		}
	}
	c.front.Plan.Features = c.features[len(c.features)-1]
	if err := c.front.Plan.Validate(); err != nil {
		return err
	}
	c.regionCautions = regionCautions(m, &c.front.Plan, s)
	c.examples, c.leftOut, err = collect(ctx, m, c.front, recordings, c.devices, o)
	return err
}

// teach chooses, fits and calibrates.
func (c *course) teach(ctx context.Context, m *compute.Machine, o Options) (*Model, error) {
	devices, counts := len(c.devices), o.Classifier.Method == KLD
	c.tidy(counts)
	examples := c.examples
	if o.Pool > 1 {
		examples = pooled(examples, devices, o.Pool)
	}
	best, tried, err := choose(ctx, m, c.front, c.features, examples, devices, o)
	if err != nil {
		return nil, err
	}
	model := &Model{front: best.front, columns: c.columns, devices: c.devices, pool: o.Pool, method: best.method, regionCautions: c.regionCautions}
	if c.front != nil {
		model.columns = best.front.Plan.Names()
		c.examples = project(c.examples, c.front.Plan.Columns(best.front.Plan.Features))
	}
	// Under KLD every burst goes into the library, also those that fill no pool.
	if model.judge, err = newLesson(c.examples, devices, layoutOf(best.front, len(model.columns)), counts).fit(ctx, m, best.method); err != nil {
		return nil, fmt.Errorf("cannot train: %w", err)
	}
	if err := model.judge.calibrate(ctx, m, best); err != nil {
		return nil, err
	}
	model.limit = newLimit(heldOutOf(best.outcomes, model.judge.bounds), o.FalseReject)
	model.keep(c.examples)
	model.summary, err = c.summarize(ctx, m, model, best, tried)
	return model, err
}

// tidy turns counts into shares for a classifier, and leaves out strays.
func (c *course) tidy(counts bool) {
	l := layoutOf(c.front, len(c.examples[0].values()))
	for _, e := range c.examples {
		c.leftOut[e.device]++
		for _, row := range e.copies {
			if !counts {
				l.normalise(row)
			}
		}
	}
	c.examples = withoutStrays(c.examples, len(c.devices), l)
	for _, e := range c.examples {
		c.leftOut[e.device]--
	}
}

func (m *Model) keep(examples []example) {
	m.sample = thin(examples, len(m.devices), keptOf(m.front))
	if m.front == nil || !m.front.Plan.ReadsHead() {
		for i := range m.sample {
			m.sample[i].head = nil
		}
	}
}
