package model

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/metrics"
	"github.com/rfprint/rfprint/internal/lists"
)

// Summary is what training found. Its rates come from cross-validation over
// recordings, and have no items if no device has two bursts.
type Summary struct {
	// Candidate is what was chosen, and Tried all that was cross-validated.
	Candidate
	Distance string      `json:"distance,omitempty"`
	Tried    []Candidate `json:"tried"`

	// Named is the balanced share of held-out bursts whose nearest device was
	// their own, and Accepted the share that were also within the limit.
	Named    metrics.Rate `json:"named"`
	Accepted metrics.Rate `json:"accepted"`

	Devices []DeviceSummary `json:"devices"`
	// Relevances holds each column's share in the spread of all the devices, as
	// the method weighs it. Reliance holds its share in parting each device from
	// its nearest rival, which is where verdicts are decided.
	Relevances []float64 `json:"relevances"`
	Reliance   []float64 `json:"reliance"`
	// Cautions say, a sentence or two each, why the figures may mislead.
	// CautionKinds holds the kind of each, unless the model's file has none.
	Cautions     []string      `json:"cautions"`
	CautionKinds []CautionKind `json:"caution_kinds,omitempty"`
}

// Candidate is one choice of features and method.
type Candidate struct {
	Features   string          `json:"features,omitempty"` // empty for a table
	Method     classify.Method `json:"method"`
	Prototypes int             `json:"prototypes,omitempty"`
	Accuracy   float64         `json:"accuracy"`
}

// DeviceSummary is what training found of one device.
type DeviceSummary struct {
	Name       string `json:"name"`
	Recordings int    `json:"recordings"`
	Bursts     int    `json:"bursts"`
	// LeftOut counts bursts that were cut off, of another kind, or far from the device's others.
	LeftOut int          `json:"left_out"`
	Named   metrics.Rate `json:"named"`
	// CarrierHz is the device's distance from the centre frequency, and
	// ToleranceHz how far it may drift. Both are 0 without traits or a known rate.
	CarrierHz   float64 `json:"carrier_hz,omitempty"`
	ToleranceHz float64 `json:"tolerance_hz,omitempty"`
}

func (c *course) summarize(ctx context.Context, m *compute.Machine, model *Model, best choice, tried []Candidate) (Summary, error) {
	verdicts := verdictsOf(best.outcomes, len(c.devices))
	verdicts.Group = best.trial.independent(best.outcomes)
	s := Summary{
		Candidate:  best.candidate(),
		Distance:   model.judge.classifier.State().Distance,
		Tried:      tried,
		Named:      verdicts.Balanced(),
		Relevances: model.judge.classifier.Relevances(),
	}
	s.Reliance = reliance(model.judge.profile, s.Relevances)
	named := verdicts.PerClass()
	for d, own := range byDevice(c.examples, len(c.devices)) {
		device := DeviceSummary{Name: c.devices[d], Recordings: countRecordings(own), Bursts: len(own), LeftOut: c.leftOut[d], Named: named[d]}
		if p := model.judge.profile; model.judge.traits > 0 && p.gains[carrierColumn] > 0 {
			hertz := model.front.Bursts.Tuning.RateHz / (2 * math.Pi)
			device.CarrierHz, device.ToleranceHz = hertz*p.centres.Row(d)[carrierColumn], hertz*model.limit.value*carrierBound/p.gains[carrierColumn]
		}
		s.Devices = append(s.Devices, device)
	}
	for i, o := range best.outcomes {
		if len(o.away) == 0 || o.away[0].over(model.judge.bounds) > model.limit.value {
			verdicts.Named[i] = metrics.Unknown
		}
	}
	s.Accepted = verdicts.Balanced()
	cautions, err := c.cautions(ctx, m, best, s)
	for _, one := range cautions {
		s.Cautions, s.CautionKinds = append(s.Cautions, one.text), append(s.CautionKinds, one.kind)
	}
	return s, err
}

func reliance(p *profile, relevances []float64) []float64 {
	if p == nil || p.centres.Rows == 1 {
		return relevances
	}
	devices := dsp.Spread(lists.Sequence(p.centres.Rows), 200)
	weights, shares := make([]float64, len(relevances)), make([]float64, len(relevances))
	for j, relevance := range relevances {
		if spread := stat.PopVariance(lists.Map(devices, func(d int) float64 { return p.centres.Row(d)[j] * p.gains[j] }), nil); spread > 0 {
			weights[j] = relevance * p.gains[j] * p.gains[j] / (spread + 1)
		}
	}
	for _, d := range devices {
		own, rival, shortest := p.centres.Row(d), d, math.Inf(1)
		for _, other := range devices {
			if distance := (classify.Euclidean{}).Between(own, p.centres.Row(other), weights); distance > 0 && distance < shortest {
				rival, shortest = other, distance
			}
		}
		for j, centre := range p.centres.Row(rival) {
			shares[j] += weights[j] * (own[j] - centre) * (own[j] - centre) / shortest
		}
	}
	total := floats.Sum(shares)
	if !(total > 0) {
		return relevances
	}
	floats.Scale(1/total, shares)
	return shares
}
