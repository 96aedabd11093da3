//go:build js

package main

import (
	"context"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/table"
)

// The keys of these are the command line's.
type (
	judged struct {
		File   string `json:"file"`
		Start  *int64 `json:"start"`
		Length *int64 `json:"length"`
		Row    *int64 `json:"row,omitempty"`
		Score  number `json:"score"`
		Bursts int    `json:"bursts"`
	}
	identified struct {
		judged
		Device  *string `json:"device"`
		Nearest *string `json:"nearest"`
	}
	verified struct {
		judged
		Claim    string `json:"claim"`
		Accepted bool   `json:"accepted"`
		Rejected int    `json:"rejected_bursts"`
	}
)

// scored holds verdicts, and the error of each input that could not be read to its end.
type scored[Verdict any] struct {
	Verdicts []Verdict `json:"verdicts"`
	Failures []string  `json:"failures"`
}

type scorer func(*engine.Model, []dataset.Input, model.Query, func(engine.Verdict) error) error

func score[Verdict any](c *call, perFile bool, run scorer, verdictOf func(judged, engine.Verdict) Verdict) (scored[Verdict], error) {
	s := scored[Verdict]{[]Verdict{}, []string{}}
	m, err := c.model()
	if err != nil {
		return s, err
	}
	inputs, err := dataset.Inputs(c.Paths, c.readingFor(m))
	if err != nil {
		return s, err
	}
	query := model.Query{PerFile: perFile, Reference: table.CleanLabel(c.Reference), Listener: c.listener, Failed: func(err error) error {
		s.Failures = append(s.Failures, err.Error())
		return nil
	}}
	err = run(m, inputs, query, func(v engine.Verdict) error {
		j := judged{v.File, orNull(v.Start, v.Length > 0), orNull(v.Length, v.Length > 0), orNull(v.Row, v.Row >= 0), number(v.Score), v.Bursts}
		s.Verdicts = append(s.Verdicts, verdictOf(j, v))
		return nil
	})
	return s, err
}

func identify(c *call) (scored[identified], error) {
	return score(c, c.Per == "file", func(m *engine.Model, inputs []dataset.Input, q model.Query, emit func(engine.Verdict) error) error {
		return m.Identify(context.Background(), c.machine, inputs, q, emit)
	}, func(j judged, v engine.Verdict) identified {
		return identified{j, textOrNull(v.Device), textOrNull(v.Nearest)}
	})
}

func verify(c *call) (scored[verified], error) {
	claim := table.CleanLabel(c.Claim)
	return score(c, c.Per != "burst", func(m *engine.Model, inputs []dataset.Input, q model.Query, emit func(engine.Verdict) error) error {
		return m.Verify(context.Background(), c.machine, inputs, claim, q, emit)
	}, func(j judged, v engine.Verdict) verified {
		return verified{j, claim, v.Accepted(), v.Rejected}
	})
}
