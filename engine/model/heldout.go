package model

import (
	"context"
	"math"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/metrics"
	"github.com/rfprint/rfprint/internal/lists"
)

const (
	folds = 5
	// trialRows bounds the examples that are cross-validated.
	trialRows = 1 << 15
)

// outcome is what a judge that never saw an example's recording made of it.
type outcome struct {
	example
	named []int       // for each copy
	away  []distances // of each copy that has a value, from its own device
}

// credit returns the share of the example's copies that were named right.
func (o outcome) credit() (share float64) {
	for _, device := range o.named {
		if device == o.device {
			share += 1 / float64(len(o.named))
		}
	}
	return share
}

// trial is a cross-validation of one set of features, ready for any method.
type trial struct {
	devices int
	split   metrics.Split
	lessons []lesson
	tests   [][]example
}

func newTrial(ctx context.Context, m *compute.Machine, examples []example, devices int, l layout, counts bool) (*trial, error) {
	examples = thin(examples, devices, max(trialRows/devices, 20))
	split := metrics.Blocks(lists.Map(examples, func(e example) int { return e.device }), lists.Map(examples, func(e example) int { return e.group }), folds)
	t := &trial{devices, split, make([]lesson, len(split.Folds)), make([][]example, len(split.Folds))}
	return t, m.Each(ctx, len(split.Folds), func(_, i int) error {
		t.lessons[i], t.tests[i] = newLesson(take(examples, split.Folds[i].Train), devices, l, counts), take(examples, split.Folds[i].Test)
		return nil
	})
}

// run returns the outcomes, always in the same order of examples.
func (t *trial) run(ctx context.Context, m *compute.Machine, o classify.Options) ([]outcome, error) {
	byFold := make([][]outcome, len(t.lessons))
	err := m.Each(ctx, len(t.lessons), func(_, i int) error {
		j, err := t.lessons[i].fit(ctx, m.Serial(), o)
		if err == nil && len(t.tests[i]) > 0 {
			byFold[i], err = j.test(ctx, m.Serial(), t.tests[i])
		}
		return err
	})
	var outcomes []outcome
	for _, fold := range byFold {
		outcomes = append(outcomes, fold...)
	}
	return outcomes, err
}

func (j *judge) test(ctx context.Context, m *compute.Machine, examples []example) ([]outcome, error) {
	x := stack(examples)
	matches := make([]classify.Match, x.Rows)
	if err := j.classifier.Nearest(ctx, m, matches, x); err != nil {
		return nil, err
	}
	row := 0
	return lists.Map(examples, func(e example) outcome {
		o := outcome{example: e}
		for _, values := range e.copies {
			match := matches[row]
			o.named, row = append(o.named, match.Class), row+1
			// Another device's distance is a lower bound on the own one's.
			if !math.IsNaN(match.Distance) {
				o.away = append(o.away, j.measure(values, e.device, match.Distance))
			}
		}
		return o
	}), nil
}

func verdictsOf(outcomes []outcome, devices int) metrics.Verdicts {
	return metrics.Verdicts{
		Classes: devices,
		Truth:   lists.Map(outcomes, func(o outcome) int { return o.device }),
		Named:   lists.Map(outcomes, func(o outcome) int { return o.named[0] }),
	}
}

// independent numbers the trials that an interval counts: a device's sessions or
// recordings, each fold's part of one that had to be divided, or an array's rows.
func (t *trial) independent(outcomes []outcome) (trials []int) {
	numbers := lists.Numbering[[4]int]{}
	for fold, tests := range t.tests {
		for i, o := range outcomes[len(trials):][:len(tests)] {
			key := [4]int{fold, o.recording, -1, -1}
			if o.inSession {
				key = [4]int{fold, o.group, o.device, -1}
			} else if o.row {
				key[3] = i
			}
			trials = append(trials, numbers.Of(key))
		}
	}
	return trials
}
