package evaluate

import (
	"context"
	"reflect"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
)

// mostImpostorClaims bounds the false claims that a method's ROCs are drawn from.
const mostImpostorClaims = 1 << 22

// sides make a round's data when it is played. With no train, it is all the training data.
type sides struct{ train, test func() dataset.Set }

// round trains every contender on one side of a split, and tests it on the other.
type round struct {
	sides
	leavesOut bool     // the tested devices are not trained on
	added     *noise   // to the training bursts
	tests     []*noise // to the tested ones, in turn; nil leaves them as recorded

	// For each contender:
	answers  [][]answers // to each test
	choices  []model.Candidate
	failures []error // why it could not be trained
}

func (r *round) play(ctx context.Context, m *compute.Machine, s *study) error {
	models := s.full
	switch r.failures = make([]error, len(models)); {
	case r.train != nil:
		models, r.failures = s.train(ctx, m, r.train(), r.added, nil)
	case r.added != nil:
		models, r.failures = s.train(ctx, m, s.set, r.added, nil)
	}
	r.answers, r.choices = make([][]answers, len(models)), make([]model.Candidate, len(models))
	test := r.test()
	for _, added := range r.tests {
		var last *model.Front
		var e *exam
		for i, taught := range models {
			// Even without a model, the bursts that it fails on must be counted.
			front := s.full[i].Front()
			if taught != nil {
				front, r.choices[i] = taught.Front(), taught.Summary().Candidate
			}
			var err error
			if e == nil || !reflect.DeepEqual(front, last) {
				if e, err = newExam(ctx, m, front, test, added); err != nil {
					return err
				}
			}
			got, err := sit(ctx, m, taught, e)
			if err == nil && added == nil && !r.leavesOut {
				if err = got.nameRecordings(ctx); err == nil {
					err = got.claim(ctx, s.devices, s.Margin, mostImpostorClaims/len(s.folds))
				}
			}
			if err != nil {
				return err
			}
			last, r.answers[i] = front, append(r.answers[i], got.answers)
		}
	}
	return nil
}

// train returns each contender's model, or nil and why it has none.
func (s *study) train(ctx context.Context, m *compute.Machine, set dataset.Set, added *noise, warn func(string)) ([]*model.Model, []error) {
	models, failures := make([]*model.Model, len(s.contenders)), make([]error, len(s.contenders))
	for i, c := range s.contenders {
		if i == 0 {
			c.Warn = warn
		}
		if own := c.Alter; added != nil && own != nil {
			c.Alter = func(b *burst.Burst) *burst.Burst { return added.copyOf(own(b)) }
		} else if added != nil {
			c.Alter = added.copyOf
		}
		if models[i], failures[i] = model.Train(ctx, m, set, c.Options); failures[i] != nil {
			models[i] = nil
		}
	}
	return models, failures
}
