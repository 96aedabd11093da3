package evaluate

import (
	"fmt"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/metrics"
	"github.com/rfprint/rfprint/engine/table"
)

// sumUp turns the rounds' answers into the result's figures.
func (s *study) sumUp(r *Result, rounds []*round) {
	owners := make([][]answer, len(s.contenders))
	for i, c := range s.contenders {
		summary := s.full[i].Summary()
		m := Method{Name: c.name, Features: s.full[i].Columns(), Relevances: summary.Relevances}
		m.Cautions = slices.Concat(failureCautions(rounds, i), summary.Cautions)
		var plain, leftOut answers
		noisy := make([]answers, len(s.SNRdB))
		for _, round := range rounds {
			for test, added := range round.tests {
				switch got := round.answers[i][test]; {
				case round.failures[i] != nil && round.leavesOut: // no model is no refusal
				case round.leavesOut:
					leftOut.join(got)
				case added != nil:
					noisy[slices.Index(s.SNRdB, added.snrDB)].join(got)
				default:
					if plain.join(got); round.failures[i] == nil {
						m.Choices = append(m.Choices, round.choices[i])
					}
				}
			}
		}
		owners[i] = s.owners(plain.bursts)
		s.measure(&m, plain, leftOut.bursts, r.Strangers)
		for point, got := range noisy {
			bursts := s.owners(got.bursts)
			_, balanced := s.accuracy(bursts)
			noisier := len(where(bursts, func(a answer) bool { return a.noisier }))
			m.Noise = append(m.Noise, NoisePoint{s.SNRdB[point], balanced, float64(noisier) / float64(max(len(bursts), 1))})
		}
		r.Methods = append(r.Methods, m)
	}
	if base := slices.IndexFunc(r.Methods, func(m Method) bool { return m.Name == r.Baseline }); base >= 0 {
		for i := range r.Methods {
			if i != base {
				r.Methods[i].Against = s.compare(r.Methods[i].Sweep(), r.Methods[base].Sweep(), owners[i], owners[base])
			}
		}
	}
	r.Cautions = append(r.Cautions, s.strayCautions()...)
	r.gatherCautions()
}

func (s *study) owners(all []answer) []answer {
	return where(all, func(a answer) bool { return s.isEnrolled(a.device) })
}

func (s *study) measure(m *Method, plain answers, leftOut []answer, strangers []string) {
	owners := s.owners(plain.bursts)
	others := where(plain.bursts, func(a answer) bool { return !s.isEnrolled(a.device) })
	var bursts, recordings []Accuracy
	var refused []metrics.Rate
	bursts, m.Bursts = s.accuracy(owners)
	recordings, m.Recordings = s.accuracy(s.owners(plain.recordings))
	refused, m.Refused = refusals(leftOut, s.devices)
	m.Strangers, m.StrangersRefused = refusals(others, strangers)
	m.Confusion = verdicts(owners, s.devices, nearest).Confusion()
	for d := range s.devices {
		m.Devices = append(m.Devices, Device{
			Outcome{Bursts: bursts[d], Recordings: recordings[d], Refused: refused[d]},
			metrics.NewROC(plain.genuine[d], plain.impostor[d]),
		})
	}
	m.Verification = metrics.Summarize(each(m.Devices, func(d Device) metrics.ROC { return d.ROC }))
	for _, a := range owners {
		if d := &m.Devices[numberOf(s.devices, a.device)]; a.missed {
			m.Missed, d.Missed = m.Missed+1, d.Missed+1
		} else if a.Device == metrics.Unknown {
			m.Unmeasured, d.Unmeasured = m.Unmeasured+1, d.Unmeasured+1
		}
	}
	score := func(a answer) float64 { return a.Score }
	m.ownerScores, m.strangerScores = each(owners, score), each(slices.Concat(leftOut, others), score)
}

func nearest(a answer, _ int) int { return a.Device }

func known(a answer, _ int) int {
	if !a.Known() {
		return metrics.Unknown
	}
	return a.Device
}

// verdicts lists some devices' answers by what each named, given its sender.
func verdicts(all []answer, devices []string, named func(a answer, sender int) int) metrics.Verdicts {
	v := metrics.Verdicts{Classes: len(devices), Group: each(all, func(a answer) int { return a.trial })}
	for _, a := range all {
		sender := numberOf(devices, a.device)
		v.Truth, v.Named = append(v.Truth, sender), append(v.Named, named(a, sender))
	}
	return v
}

func (s *study) accuracy(all []answer) (perDevice []Accuracy, balanced Accuracy) {
	named, accepted := verdicts(all, s.devices, nearest), verdicts(all, s.devices, known)
	ownAccepted := accepted.PerClass()
	for d, rate := range named.PerClass() {
		perDevice = append(perDevice, Accuracy{rate, ownAccepted[d]})
	}
	return perDevice, Accuracy{named.Balanced(), accepted.Balanced()}
}

// refusals returns the share of strangers' bursts that were called unknown. A missed one earns no credit.
func refusals(all []answer, strangers []string) (perDevice []metrics.Rate, balanced metrics.Rate) {
	v := verdicts(where(all, func(a answer) bool { return !a.missed }), strangers, func(a answer, sender int) int {
		if a.Known() {
			return metrics.Unknown
		}
		return sender
	})
	return v.PerClass(), v.Balanced()
}

func (s *study) compare(sweep, baseSweep metrics.Sweep, own, base []answer) *Comparison {
	c := &Comparison{GainDB: sweep.GainDB(baseSweep), RAP: sweep.RAP(baseSweep), Low: math.NaN(), High: math.NaN()}
	mine, theirs := verdicts(own, s.devices, nearest), verdicts(base, s.devices, nearest)
	c.Lead = mine.Balanced().Value - theirs.Balanced().Value
	if slices.Equal(mine.Truth, theirs.Truth) {
		if mine.Balanced().Groups > theirs.Balanced().Groups {
			mine.Group = theirs.Group // pooling ties bursts together
		}
		c.Low, c.High = mine.LeadOver(theirs.Named)
	}
	return c
}

// failureCautions says where a contender could not be trained.
func failureCautions(rounds []*round, contender int) (cautions []string) {
	failed := where(rounds, func(r *round) bool { return r.failures[contender] != nil })
	for _, kind := range []struct {
		is   func(*round) bool
		text string
	}{
		{func(r *round) bool { return !r.leavesOut && r.added == nil }, "Training failed in %d of the folds, whose bursts count as wrong: %v."},
		{func(r *round) bool { return r.added != nil }, "Training failed in %d of the rounds with noise, whose bursts count as wrong: %v."},
		{func(r *round) bool { return r.leavesOut }, "Training failed in %d of the rounds that leave out a device, which is then not counted: %v."},
	} {
		if own := where(failed, kind.is); own != nil {
			cautions = append(cautions, fmt.Sprintf(kind.text, len(own), own[0].failures[contender]))
		}
	}
	return cautions
}

// strayCautions says when many labels look wrong. Testing cannot pass over such
// bursts as training does, since that would take the model's word for the truth.
func (s *study) strayCautions() []string {
	var kept, strays int
	for _, d := range s.full[0].Summary().Devices {
		kept, strays = kept+d.Bursts, strays+d.LeftOut
	}
	if s.set.Table != nil || 20*strays <= kept+strays {
		return nil
	}
	return []string{fmt.Sprintf("Training passed over %d of %d bursts as cut off, of another kind, or far from their device's others, but such bursts are tested "+
		"like the rest. If they are other senders' or noise, bursts seem named less often and refused more often than they are: mark the real ones with --labels or a manifest.", strays, kept+strays)}
}

// gatherCautions says once what holds for every method.
func (r *Result) gatherCautions() {
	first := r.Methods[0]
	untested := where(r.Devices, func(device string) bool { return first.Devices[numberOf(r.Devices, device)].Bursts.Named.Items == 0 })
	if untested != nil {
		r.Cautions = append(r.Cautions, fmt.Sprintf("No burst of %s could be tested, so the figures leave them out.", table.List(untested)))
	}
	shared := where(first.Cautions, func(caution string) bool {
		return !slices.ContainsFunc(r.Methods, func(m Method) bool { return !slices.Contains(m.Cautions, caution) })
	})
	r.Cautions = append(r.Cautions, shared...)
	for i, m := range r.Methods {
		r.Methods[i].Cautions = where(m.Cautions, func(caution string) bool { return !slices.Contains(shared, caution) })
	}
}
