package evaluate

import (
	"context"
	"reflect"
	"sync"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
)

// mostImpostorClaims bounds the false claims that a method's ROCs are drawn from.
const mostImpostorClaims = 1 << 22

// sides make a round's data when it is played, so that the folds are not all in memory at once.
type sides struct {
	train, test func() dataset.Set
	// isFull says that train gives all the training data.
	isFull bool

	once   sync.Once
	bursts *burst.Settings
}

// detector learns how to find bursts in the training side, once for every method
// and SNR. It returns nil on a fault, which training then meets and reports.
func (s *sides) detector(ctx context.Context, m *compute.Machine, set dataset.Set, cut burst.Cut) *burst.Settings {
	s.once.Do(func() {
		if len(set.Recordings) == 0 {
			return
		}
		if settings, err := burst.Learn(ctx, m, set.Recordings, cut); err == nil {
			s.bursts = &settings
		}
	})
	return s.bursts
}

// round trains every contender on one side of a split, and tests it on the other.
type round struct {
	*sides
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
	if r.failures = make([]error, len(models)); !r.isFull || r.added != nil {
		models, r.failures = s.train(ctx, m, r.sides, r.added, nil)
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
func (s *study) train(ctx context.Context, m *compute.Machine, on *sides, added *noise, warn func(string)) ([]*model.Model, []error) {
	set := on.train()
	models, failures := make([]*model.Model, len(s.contenders)), make([]error, len(s.contenders))
	for i, c := range s.contenders {
		if c.Bursts == nil {
			c.Bursts = on.detector(ctx, m, set, c.Cut)
		}
		if i == 0 {
			c.Warn = warn
		}
		// Added noise is to show the features' own limit, not that of the check.
		c.AnyKind = c.AnyKind || added != nil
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
