package model

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/internal/words"
)

// Change is what Enroll does to a model's devices.
type Change struct {
	// Add holds recordings or rows of new devices, and of enrolled ones to renew.
	Add dataset.Set
	// Replace forgets what was known of a renewed device. Otherwise the new
	// bursts join the old, so that the model has seen it on both days.
	Replace bool
	// Remove names devices to drop.
	Remove []string
	Listener
}

// Enroll returns the model with other devices. It needs none of the old
// recordings: it trains again on the sample of fingerprints that the model
// keeps, with the same features and method.
func (m *Model) Enroll(ctx context.Context, machine *compute.Machine, change Change) (*Model, error) {
	if m.sample == nil {
		return nil, errNoSample
	}
	added := change.Add.Devices()
	dropped := make([]bool, len(m.devices))
	for _, name := range change.Remove {
		device, err := m.device(name)
		if err != nil {
			return nil, err
		}
		dropped[device] = true
	}
	c := course{front: m.front, columns: m.columns, features: []fingerprint.Features{0}, devices: slices.Clone(added)}
	for d, name := range m.devices {
		if _, renewed := slices.BinarySearch(added, name); renewed {
			dropped[d] = dropped[d] || change.Replace
		} else if !dropped[d] {
			c.devices = append(c.devices, name)
		}
	}
	switch slices.Sort(c.devices); {
	case len(added) == 0 && len(change.Remove) == 0:
		return nil, errNoDevice
	case len(c.devices) == 0:
		return nil, errors.New("a model needs at least one device; delete its file instead")
	}
	c.inherit(m, dropped)
	if m.front != nil {
		c.features[0] = m.front.Plan.Features
	}
	if len(added) > 0 {
		if err := c.admit(ctx, machine, m, change, added); err != nil {
			return nil, err
		}
	}
	return c.teach(ctx, machine, Options{Classifier: m.method, Pool: m.pool, FalseReject: m.limit.falseReject, Listener: change.Listener})
}

// inherit starts from copies of the examples that a model keeps.
func (c *course) inherit(m *Model, dropped []bool) {
	c.leftOut, c.regionCautions = make([]int, len(c.devices)), m.regionCautions
	// The file does not say what an interval's trials were, but their numbers show it.
	ownTrials := 0
	for _, d := range m.summary.Devices {
		ownTrials += d.Named.Groups
	}
	for _, e := range m.sample {
		if named := m.summary.Devices[e.device].Named; !dropped[e.device] {
			e.row = named.Groups == named.Items
			e.inSession = !e.row && ownTrials == m.summary.Named.Groups
			e.device, e.copies = lists.Place(c.devices, m.devices[e.device]), lists.Map(e.copies, slices.Clone)
			c.examples = append(c.examples, e)
		}
	}
}

func (c *course) admit(ctx context.Context, machine *compute.Machine, m *Model, change Change, added []string) (err error) {
	var fresh []example
	var failed []int
	switch t := change.Add.Table; {
	case t != nil && m.front != nil:
		return fmt.Errorf("%s: this is a table, but the model was trained on recordings; enrol the device's recordings", t.Name)
	case t != nil:
		if t, err = t.Select(m.columns); err == nil {
			fresh, failed, err = collectRows(t, added, m.method.Method == KLD)
		}
	case m.front == nil:
		return fmt.Errorf("%s: this is a recording, but the model was trained on a table; pass a table with the columns %s",
			change.Add.Recordings[0].Source.Name, words.List(m.columns))
	default:
		if err = c.narrow(ctx, machine, change.Add.Recordings, added); err == nil {
			fresh, failed, err = collect(ctx, machine, c.front, change.Add.Recordings, added, Options{Listener: change.Listener})
		}
	}
	if err != nil {
		return err
	}
	next := 0
	for _, e := range c.examples {
		next = max(next, e.recording+1)
	}
	// The new days weigh no more than the model's sample of the old.
	for _, e := range thin(fresh, len(added), keptOf(c.front)) {
		e.device, e.recording, e.group = lists.Place(c.devices, added[e.device]), e.recording+next, e.group+next
		c.examples = append(c.examples, e)
	}
	for i, name := range added {
		c.leftOut[lists.Place(c.devices, name)] = failed[i]
	}
	return nil
}

// narrow cuts the shared region short of any bit that the new devices send
// differently, and measures the old examples on what is left.
func (c *course) narrow(ctx context.Context, m *compute.Machine, recordings []dataset.Recording, added []string) error {
	if !c.front.Plan.ReadsHead() {
		return nil
	}
	s, err := study(ctx, m, c.front.Bursts, recordings, added, nil)
	if err != nil {
		return err
	}
	s.devices = lists.Map(s.devices, func(d int) int { return lists.Place(c.devices, added[d]) })
	// A renewed device may have a new id, so its old bursts count as another's.
	for _, own := range byDevice(c.examples, len(c.devices)) {
		for _, e := range dsp.Spread(own, specimensOf(len(c.devices))) {
			s.bursts, s.devices = append(s.bursts, e.head), append(s.devices, len(c.devices)+e.device)
		}
	}
	old := c.front.Plan.Signal
	narrowed := old.Narrow(m.Kernels(), s.bursts, s.devices)
	if narrowed.Shared == old.Shared {
		return nil
	}
	c.front = c.front.with(c.front.Plan.Features)
	c.front.Plan.Signal = narrowed
	if len(narrowed.Reference) == 0 && c.front.Plan.Features.Has(fingerprint.WithShape) || len(narrowed.TraitNames()) != len(old.TraitNames()) {
		return fmt.Errorf("the bursts of %s do not begin as the enrolled devices' do; a model holds devices of one kind, so train another", words.List(added))
	}
	c.front.fitRegions()
	return c.remeasure(ctx, m)
}

func (c *course) remeasure(ctx context.Context, m *compute.Machine) error {
	meters, traits := newMeters(m, &c.front.Plan), len(c.front.Plan.Columns(fingerprint.WithTraits))
	err := m.Each(ctx, len(c.examples), func(worker, i int) error {
		meter, old := meters[worker], c.examples[i]
		renewed := old
		renewed.copies = meter.newCopies()
		for k, row := range renewed.copies {
			copy(row, old.copies[k][:traits])
		}
		if meter.measure(&renewed, old.head, meter.extractor.ExtractHead) != nil {
			renewed.copies = nil
		}
		c.examples[i].copies = renewed.copies
		return nil
	})
	before := byDevice(c.examples, len(c.devices))
	c.examples = slices.DeleteFunc(c.examples, func(e example) bool { return e.copies == nil })
	for d, own := range byDevice(c.examples, len(c.devices)) {
		if len(own) == 0 && len(before[d]) > 0 && err == nil {
			err = fmt.Errorf("the new devices share too little of their bursts with %q; train again on all the recordings", c.devices[d])
		}
	}
	return err
}
