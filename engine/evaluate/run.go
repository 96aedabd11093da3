package evaluate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
)

// mostLeftOutRounds bounds the trainings that leave out devices. A larger fleet
// has several left out at a time.
const mostLeftOutRounds = 10

// study is an evaluation under way.
type study struct {
	Options
	machine    *compute.Machine
	set        dataset.Set
	devices    []string
	contenders []contender
	// full holds each contender's model of all the training data.
	full  []*model.Model
	folds []*sides
}

// Run evaluates methods on labelled recordings or a table.
func Run(ctx context.Context, m *compute.Machine, set dataset.Set, o Options) (*Result, error) {
	contenders, err := o.resolve()
	if err != nil {
		return nil, err
	}
	if set.Table != nil && len(o.SNRdB) > 0 {
		return nil, fmt.Errorf("%s: noise is added to samples, and a table has none; leave out --snr, or pass the recordings", set.Table.Name)
	}
	s := &study{Options: o, machine: m, set: set, devices: set.Devices(), contenders: contenders}
	r := &Result{Devices: s.devices, Baseline: o.Baseline, Seed: o.Training.Classifier.Seed, Table: set.Table != nil, Margin: o.Margin, CleanTraining: o.CleanTraining}
	everything := &sides{train: func() dataset.Set { return set }, test: s.tested, isFull: true}
	if !isEmpty(o.Test) {
		s.folds = []*sides{everything}
		if err := s.holdOutTest(r); err != nil {
			return nil, err
		}
	}
	if err := s.trainFull(ctx, everything); err != nil {
		return nil, err
	}
	if isEmpty(o.Test) {
		if err := s.crossValidate(ctx, r); err != nil {
			return nil, err
		}
	}
	r.Recordings = countRecordings(s.tested())
	rounds := s.rounds()
	if err := s.play(ctx, rounds); err != nil {
		return nil, err
	}
	s.sumUp(r, rounds)
	if o.Pictures {
		r.pictures, err = s.takePictures(ctx)
	}
	return r, err
}

func (s *study) holdOutTest(r *Result) (err error) {
	if s.set.Table != nil && s.Test.Table != nil {
		if s.Test.Table, err = s.Test.Table.Select(s.set.Table.Columns); err != nil {
			return err
		}
	}
	tested := s.Test.Devices()
	if len(tested) == 0 {
		return errors.New("the test data names no device; put each device's recordings in a folder of its own, or give a table a label column")
	}
	r.Design, r.Strangers = "a separate test set", where(tested, func(device string) bool { return !s.isEnrolled(device) })
	r.Cautions, err = checkTest(s.set, s.Test)
	return err
}

func (s *study) isEnrolled(device string) bool {
	_, found := slices.BinarySearch(s.devices, device)
	return found
}

// trainFull also finds whatever is wrong with the data or the options, before any fold does.
func (s *study) trainFull(ctx context.Context, everything *sides) error {
	s.progress("training", 0, 1)
	var failures []error
	s.full, failures = s.train(ctx, s.machine, everything, nil, s.Training.Warn)
	for i, err := range failures {
		if err != nil && len(failures) > 1 {
			return fmt.Errorf("%s: %w", s.contenders[i].name, err)
		}
	}
	return failures[0]
}

func (s *study) crossValidate(ctx context.Context, r *Result) error {
	split, err := newSplit(ctx, s.machine, s.set, s.Folds, func() burst.Settings { return s.full[0].Front().Bursts })
	if err != nil {
		return err
	}
	for _, fold := range split.folds {
		s.folds = append(s.folds, &sides{
			train: func() dataset.Set { return split.take(fold.Train) },
			test:  func() dataset.Set { return split.take(fold.Test) },
		})
	}
	r.Design, r.Cautions = split.describe(), split.cautions()
	return nil
}

// tested returns all the data that is tested on.
func (s *study) tested() dataset.Set {
	if isEmpty(s.Test) {
		return s.set
	}
	return s.Test
}

// rounds lists the trainings, and what to test each on.
func (s *study) rounds() (rounds []*round) {
	var noises []*noise
	for _, snrDB := range s.SNRdB {
		noises = append(noises, &noise{snrDB, s.Training.Classifier.Seed})
	}
	trainings, tests := noises, []*noise{nil}
	if s.CleanTraining {
		trainings, tests = nil, append(tests, noises...)
	}
	for _, fold := range s.folds {
		rounds = append(rounds, &round{sides: fold, tests: tests})
	}
	for _, added := range trainings {
		for _, fold := range s.folds {
			rounds = append(rounds, &round{sides: fold, added: added, tests: []*noise{added}})
		}
	}
	return append(rounds, s.leftOutRounds()...)
}

func (s *study) leftOutRounds() (rounds []*round) {
	if s.SkipLeftOut || len(s.devices) == 1 {
		return nil
	}
	candidates := where(s.tested().Devices(), s.isEnrolled)
	count := min(len(candidates), mostLeftOutRounds)
	for turn := range count {
		out := map[string]bool{}
		for i := turn; i < len(candidates); i += count {
			out[candidates[i]] = true
		}
		rounds = append(rounds, &round{leavesOut: true, tests: []*noise{nil}, sides: &sides{
			train: func() dataset.Set { return withDevices(s.set, func(device string) bool { return !out[device] }) },
			test:  func() dataset.Set { return withDevices(s.tested(), func(device string) bool { return out[device] }) },
		}})
	}
	return rounds
}

func (s *study) play(ctx context.Context, rounds []*round) error {
	inner := s.machine
	if len(rounds) >= 2*s.machine.Threads() {
		inner = s.machine.Serial()
	}
	var done atomic.Int64
	return s.machine.Each(ctx, len(rounds), func(_, i int) error {
		defer func() { s.progress("evaluating", int(done.Add(1)), len(rounds)) }()
		return cmp.Or(rounds[i].play(ctx, inner, s), ctx.Err())
	})
}

func (s *study) progress(stage string, done, total int) {
	if s.Training.Progress != nil {
		s.Training.Progress(stage, done, total)
	}
}
