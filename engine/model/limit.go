package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/internal/lists"
)

const (
	defaultFalseReject = 0.02
	// From this rate up, the limit is the held-out quantile itself, with no room for drift.
	plainFalseReject = 0.1

	carrierBound  = 3.5  // scatters
	laterSlack    = 1.15 // for a day unlike those of training
	traitSlack    = 1.35 // interference gives traits longer tails than a normal distribution has
	heldOutScores = 2000
)

// calibrate finds how far owners stray in each way, with room for what training did not see.
func (j *judge) calibrate(ctx context.Context, m *compute.Machine, c choice) error {
	// Few examples leave little to hold out, and the judge must at least accept those that it learned.
	learned, err := j.test(ctx, m, thin(c.examples, c.trial.devices, max(heldOutScores/c.trial.devices, 2)))
	bound := func(of func(distances) float64) float64 {
		heldOut, stressed := distancesOf(c.outcomes, of)
		own, _ := distancesOf(learned, of)
		return laterSlack * max(upperQuantile(heldOut, defaultFalseReject), dsp.Quantile(stressed, 0.9), dsp.Quantile(own, 0.9), 1e-9)
	}
	j.bounds = distances{
		Carrier:    carrierBound,
		Traits:     bound(func(d distances) float64 { return d.Traits }),
		Features:   bound(func(d distances) float64 { return d.Features }),
		Classifier: bound(func(d distances) float64 { return d.Classifier }),
	}
	if j.profile != nil {
		j.bounds.Traits = max(j.bounds.Traits, traitSlack*j.profile.normalMisfit(0, j.traits))
		j.bounds.Features = max(j.bounds.Features, j.profile.normalMisfit(j.traits, j.width))
	}
	return err
}

func distancesOf(outcomes []outcome, of func(distances) float64) (clean, stressed []float64) {
	for _, o := range outcomes {
		if len(o.away) > 0 {
			clean, stressed = append(clean, of(o.away[0])), append(stressed, lists.Map(o.away[1:], of)...)
		}
	}
	return clean, stressed
}

// upperQuantile returns the value that a new one exceeds at a rate. A few
// spoiled bursts among few do not carry it far past the rest.
func upperQuantile(x []float64, rate float64) float64 {
	if len(x) == 0 {
		return 0
	}
	slices.Sort(x)
	rank := min(int(math.Ceil((1-rate)*float64(len(x)+1))), len(x))
	return min(x[rank-1], 2*x[len(x)*4/5])
}

// limit divides a judge's distance to give the score.
type limit struct {
	heldOut     []float64 // owners' distances, ascending
	falseReject float64
	value       float64
}

func heldOutOf(outcomes []outcome, bounds distances) (heldOut []float64) {
	for _, o := range outcomes {
		if len(o.away) > 0 {
			heldOut = append(heldOut, min(o.away[0].over(bounds), maxScore))
		}
	}
	slices.Sort(heldOut)
	return dsp.Spread(heldOut, heldOutScores)
}

func newLimit(heldOut []float64, rate float64) limit {
	l := limit{heldOut: heldOut, falseReject: cmp.Or(rate, defaultFalseReject)}
	if checkFalseReject(rate) != nil {
		return l
	}
	// A half-normal's quantiles carry the limit past where the held-out bursts end.
	normal := func(rate float64) float64 { return math.Erfinv(1 - rate) }
	usual := max(upperQuantile(heldOut, defaultFalseReject), 1)
	plain := func(rate float64) float64 {
		return cmp.Or(upperQuantile(heldOut, rate), usual*normal(rate)/normal(defaultFalseReject))
	}
	switch rate = l.falseReject; {
	case rate >= plainFalseReject:
		l.value = plain(rate)
	case rate <= defaultFalseReject:
		l.value = max(usual*normal(rate)/normal(defaultFalseReject), upperQuantile(heldOut, rate))
	default:
		way := math.Log(rate/defaultFalseReject) / math.Log(plainFalseReject/defaultFalseReject)
		l.value = max(usual+way*(plain(plainFalseReject)-usual), upperQuantile(heldOut, rate))
	}
	return l
}

func checkFalseReject(rate float64) error {
	if rate != 0 && !(rate >= 1e-9 && rate < 1) {
		return fmt.Errorf("a false-reject rate is a share between 0 and 1, such as 0.05, not %g", rate)
	}
	return nil
}
