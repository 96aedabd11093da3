package model

import (
	"cmp"
	"context"
	"math"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/fingerprint"
)

const (
	// manyDevices is the largest fleet for which RF-DNA is worth trying unasked.
	manyDevices = 100
	// lvqBudget bounds the multiplications of one fit that nobody asked for.
	lvqBudget = 1 << 31
)

// featureChoices lists what auto tries, simplest first. Each holds the one before it.
func featureChoices(s *fingerprint.Signal, devices int) []fingerprint.Features {
	choices := []fingerprint.Features{fingerprint.WithTraits}
	add := func(kind fingerprint.Features) { choices = append(choices, choices[len(choices)-1]|kind) }
	if len(s.Reference) > 0 {
		add(fingerprint.WithShape)
	}
	if !s.Keyed() && len(choices) == 1 || s.Shared > 0 && devices > 1 && devices <= manyDevices {
		add(fingerprint.WithRFDNA)
	}
	if devices == 1 {
		// No rival shows which features matter, so all that are cheap and steady are kept.
		return choices[len(choices)-1:]
	}
	return choices
}

// methodChoices lists what to try on rows of some width. A later one must clearly beat those before it.
func methodChoices(asked classify.Options, rows, width, devices int, isTable bool) []classify.Options {
	if asked.Method != "" {
		return []classify.Options{asked}
	}
	lvq := func(prototypes int) (o classify.Options, affordable bool) {
		o = asked
		o.Method, o.Prototypes = classify.GRLVQI, cmp.Or(asked.Prototypes, prototypes)
		epochs := min(lvqBudget/(rows*width*devices*o.Prototypes), 30)
		o.Epochs = cmp.Or(asked.Epochs, epochs, -1)
		return o, epochs >= 5
	}
	simplest, _ := lvq(1)
	choices := []classify.Options{simplest}
	if devices == 1 || asked.Tune {
		return choices
	}
	if isEuclidean(asked.Distance) && rows*width*width < 16*lvqBudget {
		mda := classify.Options{Method: classify.MDA, PlainMDA: asked.PlainMDA}
		if choices = []classify.Options{simplest, mda}; isTable {
			// A table's many weak columns add up under MDA, by less than a few hundred rows can prove.
			choices = []classify.Options{mda, simplest}
		}
	}
	if several, affordable := lvq(8); affordable && asked.Prototypes == 0 && rows >= 32*devices {
		choices = append(choices, several)
	}
	return choices
}

// choice is a set of features and a method, with how they did on held-out recordings.
type choice struct {
	front    *Front
	examples []example
	method   classify.Options
	trial    *trial
	outcomes []outcome
}

// choose returns the simplest choice that no other clearly beats, and the accuracy of each.
func choose(ctx context.Context, m *compute.Machine, front *Front, features []fingerprint.Features, examples []example, devices int, o Options) (best choice, tried []Candidate, err error) {
	for step, set := range features {
		c := choice{examples: examples}
		if front != nil {
			c.front, c.examples = front.with(set), project(examples, front.Plan.Columns(set))
		}
		l := layoutOf(c.front, len(c.examples[0].values()))
		if c.trial, err = newTrial(ctx, m, c.examples, devices, l, o.Classifier.Method == KLD); err != nil {
			return choice{}, nil, err
		}
		methods := methodChoices(o.Classifier, len(examples)*len(examples[0].copies), l.width, devices, front == nil)
		for i, method := range methods {
			if c.outcomes, err = c.trial.run(ctx, m, method); err != nil {
				return choice{}, nil, err
			}
			if c.method = method; best.trial == nil || beats(c.outcomes, best.outcomes) {
				best = c
			}
			tried = append(tried, c.candidate())
			o.progress("choosing", step*len(methods)+i+1, len(features)*len(methods))
			if gain, _ := compare(nil, best.outcomes); gain < leastGain {
				return best, tried, nil
			}
		}
	}
	return best, tried, nil
}

// leastGain is the accuracy that a more complex choice must add.
const leastGain = 0.005

func beats(rival, holder []outcome) bool {
	gain, doubt := compare(rival, holder)
	return gain > max(1.2*doubt, leastGain)
}

// compare returns how much more accurate a rival is on the same examples, and
// the standard error of that over recordings. A nil rival makes no mistake.
func compare(rival, holder []outcome) (gain, doubt float64) {
	var byRecording []float64
	for i, held := range holder {
		change := 1 - held.credit()
		if rival != nil {
			change = rival[i].credit() - held.credit()
		}
		// A long recording counts as several, or a few of them could never decide.
		if i%8 == 0 || held.recording != holder[i-1].recording {
			byRecording = append(byRecording, 0)
		}
		byRecording[len(byRecording)-1] += change / float64(len(holder))
	}
	for _, change := range byRecording {
		gain, doubt = gain+change, doubt+change*change
	}
	return gain, math.Sqrt(doubt)
}

func (c choice) candidate() Candidate {
	described := Candidate{Method: c.method.Method, Prototypes: c.method.Prototypes, Accuracy: verdictsOf(c.outcomes, c.trial.devices).Balanced().Value}
	if c.front != nil {
		described.Features = c.front.Plan.Features.String()
	}
	return described
}
