//go:build js

package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/evaluate"
)

type evaluation struct {
	Summary  string    `json:"summary"`
	Cautions []string  `json:"cautions"`
	Figures  []figure  `json:"figures"`
	Sections []section `json:"sections"`
	Report   string    `json:"report"`
}

// figure has the command line's keys.
type figure struct {
	Method  *string `json:"method"`
	Measure *string `json:"measure"`
	Device  *string `json:"device"`
	Detail  *string `json:"detail"`
	At      number  `json:"at"`
	Value   number  `json:"value"`
	Low     number  `json:"low"`
	High    number  `json:"high"`
	Items   *int    `json:"items"`
}

type section struct {
	Title string `json:"title"`
	Plots string `json:"plots"`
}

func evaluateData(c *call) (e evaluation, err error) {
	experiment, reading := engine.Experiment{Training: c.training(), Methods: c.Methods, Folds: c.Folds, Pictures: true}, c.reading()
	data, err := dataset.Load(c.Paths, reading)
	if err == nil && len(c.Test) > 0 {
		if reading.Labels = nil; data.Table != nil {
			reading.Columns = data.Table.Columns
		}
		experiment.Test, err = dataset.Load(c.Test, reading)
	}
	if err == nil && c.SNR != "" {
		experiment.SNRdB, err = evaluate.ParseSNRs(c.SNR)
	}
	if err != nil {
		return e, err
	}
	result, err := engine.Evaluate(context.Background(), c.machine, data, experiment)
	if err != nil {
		return e, err
	}
	for _, f := range result.Figures() {
		e.Figures = append(e.Figures, figure{textOrNull(f.Method), textOrNull(f.Measure), textOrNull(f.Device), textOrNull(f.Detail),
			number(f.At), number(f.Value), number(f.Low), number(f.High), orNull(f.Items, f.Items > 0)})
	}
	page := result.Page(cmp.Or(c.Title, "Evaluation"))
	for _, s := range page.Sections {
		e.Sections = append(e.Sections, section{s.Title, markup(s.Blocks)})
	}
	var report strings.Builder
	_, err = page.WriteTo(&report)
	e.Summary, e.Cautions, e.Report = result.Summary(), append([]string{}, result.Warnings()...), report.String()
	return e, err
}
