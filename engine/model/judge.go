package model

import (
	"context"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/internal/lists"
)

// distances are the ways in which a fingerprint can be far from a device. One that does not apply is 0.
type distances struct {
	Carrier    float64 `json:"carrier"`
	Traits     float64 `json:"traits"`   // the misfit of the other traits
	Features   float64 `json:"features"` // and of all that is no trait
	Classifier float64 `json:"classifier"`
}

// over returns the worst of the distances, each as a share of its bound.
func (d distances) over(bounds distances) float64 {
	return max(d.Carrier/bounds.Carrier, d.Traits/bounds.Traits, d.Features/bounds.Features, d.Classifier/bounds.Classifier)
}

// judge names fingerprints, and measures how far they are from devices.
type judge struct {
	layout
	classifier classify.Classifier
	profile    *profile // nil under KLD
	bounds     distances
}

// lesson is what a judge is fitted to, whatever its method.
type lesson struct {
	layout
	examples []example
	devices  int
	scatters []scatter // nil under KLD
}

func newLesson(examples []example, devices int, l layout, counts bool) lesson {
	s := lesson{layout: l, examples: examples, devices: devices}
	if !counts {
		own := byDevice(examples, devices)
		s.scatters = lists.Map(lists.Sequence(l.width), func(j int) scatter { return l.scatterOf(own, j) })
	}
	return s
}

func (s lesson) fit(ctx context.Context, m *compute.Machine, o classify.Options) (j judge, err error) {
	j.layout = s.layout
	if o.Method == KLD {
		j.classifier, err = trainLibrary(s.examples, s.devices)
		return j, err
	}
	p := newProfile(s.scatters, s.layout, s.sittings())
	j.profile = &p
	j.classifier, err = classify.Train(ctx, m, s.table(), o)
	return j, err
}

// sittings returns how many recordings the typical device has.
func (s lesson) sittings() int {
	return dsp.Quantile(lists.Map(byDevice(s.examples, s.devices), countRecordings), 0.5)
}

func countRecordings(examples []example) int {
	return len(slices.Compact(slices.Sorted(slices.Values(lists.Map(examples, func(e example) int { return e.recording })))))
}

// table returns the rows that the classifier trains on.
func (s lesson) table() classify.Examples {
	examples := s.examples
	if !s.keyed && len(examples[0].copies) > 2 {
		// The heavier noise sets the limit. Learning from it too would blunt the fine features of a short burst.
		examples = lists.Map(examples, func(e example) example { e.copies = e.copies[:2]; return e })
	}
	t := classify.Examples{X: stack(examples), Classes: s.devices}
	for _, e := range examples {
		t.Y = append(t.Y, slices.Repeat([]int{e.device}, len(e.copies))...)
	}
	if len(s.examples[0].copies) == 1 {
		return t
	}
	for j, scatter := range s.scatters {
		// A burst's bits pull slightly on the traits of its whole length. A trait
		// that parts devices by little more than its own scatter may show only that.
		blind := j < s.traits && s.keyed && scatter.between <= 1.5*scatter.stressed()
		most := 5 * scatter.stressed()
		for i, device := range t.Y {
			if v := &t.X.Row(i)[j]; blind {
				*v = 0
			} else if most > 0 {
				*v = min(max(*v, scatter.centres[device]-most), scatter.centres[device]+most)
			}
		}
	}
	return t
}

// measure returns how far a fingerprint is from a device, given the classifier's distance.
func (j *judge) measure(x []float64, device int, distance float64) (d distances) {
	if j.profile != nil {
		d.Traits, d.Features = j.profile.misfit(x, device, 0, j.traits), j.profile.misfit(x, device, j.traits, j.width)
	}
	if j.traits > 0 {
		// A classifier would hold the carrier to the scatter of the training days.
		d.Carrier = j.profile.carrier(x, device)
	} else {
		d.Classifier = math.Sqrt(distance)
	}
	return d
}
