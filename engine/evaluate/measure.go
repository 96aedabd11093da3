package evaluate

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/metrics"
	"github.com/rfprint/rfprint/internal/lists"
)

// sumUp turns the rounds' answers into the result's figures.
func (s *study) sumUp(r *Result, rounds []*round) {
	owners := make([][]answer, len(s.contenders))
	for i, c := range s.contenders {
		summary := s.full[i].Summary()
		m := Method{Name: c.name, Features: s.full[i].Columns(), Relevances: summary.Relevances, Faults: map[string]int{}}
		m.Cautions = slices.Concat(failureCautions(rounds, i), modelCautions(summary))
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
		m.Cautions = append(m.Cautions, poolCautions(owners[i], c.Pool)...)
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
	r.Cautions = append(r.Cautions, s.strayCautions(len(owners[0]))...)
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
	m.Verification = metrics.Summarize(lists.Map(m.Devices, func(d Device) metrics.ROC { return d.ROC }))
	for _, a := range owners {
		if d := &m.Devices[lists.Place(s.devices, a.device)]; a.missed {
			m.Missed, d.Missed = m.Missed+1, d.Missed+1
		} else if a.Device == metrics.Unknown {
			m.Unmeasured, d.Unmeasured = m.Unmeasured+1, d.Unmeasured+1
			if a.fault != nil {
				m.Faults[a.fault.Error()]++
			}
		}
	}
	score := func(a answer) float64 { return a.Score }
	m.ownerScores, m.strangerScores = lists.Map(owners, score), lists.Map(slices.Concat(leftOut, others), score)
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
	v := metrics.Verdicts{Classes: len(devices), Group: trialsOf(all)}
	for _, a := range all {
		sender := lists.Place(devices, a.device)
		v.Truth, v.Named = append(v.Truth, sender), append(v.Named, named(a, sender))
	}
	return v
}

// trialsOf numbers what is independent: a device's sessions, if it was tested in
// several, and otherwise the trials of its exams.
func trialsOf(all []answer) []int {
	last, several := map[string]string{}, map[string]bool{}
	for _, a := range all {
		if session, seen := last[a.device]; seen && session != a.session {
			several[a.device] = true
		}
		last[a.device] = a.session
	}
	sessions := lists.Numbering[[2]string]{}
	return lists.Map(all, func(a answer) int {
		if several[a.device] && a.session != "" {
			return -1 - sessions.Of([2]string{a.device, a.session})
		}
		return a.trial
	})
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
