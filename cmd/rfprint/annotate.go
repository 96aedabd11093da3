package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/internal/words"
)

// identifyAndAnnotate saves each recording's verdicts once it has been read to its end.
func (a *app) identifyAndAnnotate(ctx context.Context, s *scoring) error {
	for _, in := range s.inputs {
		if in.Source.Path == "" {
			return errors.New(nameOf(in) + ": only a recording on disk can be annotated; leave out --annotate")
		}
	}
	var (
		verdicts []recording.Verdict
		scored   int // inputs that have ended
		damaged  = map[int]bool{}
		next     int // the input that verdicts belong to
		saved    []string
	)
	saveBefore := func(input int) {
		for ; next < input; next, verdicts = next+1, verdicts[:0] {
			if damaged[next] {
				continue
			}
			if path, err := s.inputs[next].Source.WriteVerdicts(verdicts); err != nil {
				a.fail(err)
			} else {
				saved = append(saved, path)
			}
		}
	}
	s.query.Progress = func(stage string, done, total int) {
		scored = done
		a.progress(stage, done, total)
	}
	s.query.Failed = func(err error) error {
		damaged[scored-1] = true
		return a.skip(err)
	}
	err := a.identify(ctx, s, func(v engine.Verdict) {
		if saveBefore(v.Input); v.Length > 0 {
			verdicts = append(verdicts, annotationOf(v))
		}
	})
	if err != nil {
		return err
	}
	if saveBefore(len(s.inputs)); len(saved) == 1 {
		a.notef("annotated %s", saved[0])
	} else {
		a.notef("annotated %s", words.Counted(len(saved), "recording"))
	}
	return nil
}

func annotationOf(v engine.Verdict) recording.Verdict {
	comment := "could not be measured"
	if v.Nearest != "" {
		comment = fmt.Sprintf("score %.2f from %s; the limit is 1", v.Score, v.Nearest)
	}
	return recording.Verdict{Annotation: recording.Annotation{Start: v.Start, Length: v.Length, Label: cmp.Or(v.Device, "unknown")}, Comment: comment}
}
