package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/cmd/rfprint/internal/verdicts"
	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/table"
)

// scoringFlags are those of the commands that take MODEL INPUT...
type scoringFlags struct {
	model.Query
	reading     dataset.Options
	falseReject float64
	hashed      bool // the command records which model scored
}

func (f *scoringFlags) addTo(cmd *cobra.Command) {
	units := []string{"burst", "file"}
	usage := "give a verdict for each `UNIT`: burst or file (default burst)"
	if f.PerFile {
		usage = "give a verdict for each `UNIT`: file or burst (default file)"
	}
	valueFlag(cmd, &f.PerFile, "per", usage, func(text string) (bool, error) {
		i, err := indexOf(text, units)
		return i == 1, err
	})
	complete(cmd, "per", units...)
	addFalseRejectFlag(cmd, &f.falseReject, "the model's")
	cmd.Flags().StringVar(&f.Reference, "reference", "", "cancel the receiver's frequency error by this enrolled `DEVICE`, which is in every recording")
	completeDevices(cmd, "reference")
	addRecordingFlags(cmd, &f.reading.Hints)
}

// scoring is a model and what it is to score.
type scoring struct {
	model   verdicts.Model
	inputs  []dataset.Input
	query   model.Query
	streams map[string]string
	heard   []bool // whether each input has had a verdict
}

func (a *app) newScoring(ctx context.Context, args []string, f scoringFlags) (*scoring, error) {
	m, err := verdicts.LoadModel(args[0], f.falseReject, f.hashed)
	if err != nil {
		return nil, err
	}
	paths := args[1:]
	if f.reading.Columns = tableColumns(m.Model); f.reading.Columns != nil {
		if paths, err = a.saveStreams(ctx, paths); err != nil {
			return nil, err
		}
	}
	inputs, err := a.listInputs(paths, f.reading)
	f.Reference, f.Failed, f.Listener = table.CleanLabel(f.Reference), a.skip, a.listener()
	return &scoring{model: m, inputs: inputs, query: f.Query, streams: a.streams, heard: make([]bool, len(inputs))}, err
}

// layout leaves a reader's table free of columns that would be empty, and gives
// a live stream's verdicts the time of day.
func (s *scoring) layout(format output.Format, claim string) verdicts.Layout {
	isTable := func(in dataset.Input) bool { return in.Table != "" }
	l := verdicts.For(s.model.Model, s.query, claim, slices.ContainsFunc(s.inputs, isTable))
	clock := "2006-01-02T15:04:05.000Z07:00"
	if format == output.Table {
		l.Samples = l.Samples && slices.ContainsFunc(s.inputs, func(in dataset.Input) bool { return !isTable(in) })
		clock = "15:04:05.000"
	}
	if s.isLive() {
		l.Clock = clock
	}
	return l
}

// isLive reports whether verdicts come as a stream's bursts end.
func (s *scoring) isLive() bool { return !s.query.PerFile && slices.ContainsFunc(s.inputs, isLive) }

func (s *scoring) write(w *output.Writer, l verdicts.Layout, v engine.Verdict) error {
	s.heard[v.Input], v.File = true, cmp.Or(s.streams[v.File], v.File)
	if err := l.Write(w, v); err != nil || !isLive(s.inputs[v.Input]) {
		return err
	}
	return w.Flush()
}

// silent lists the inputs that have had no verdict.
func (s *scoring) silent() (names []string) {
	for i, heard := range s.heard {
		if !heard {
			names = append(names, nameOf(s.inputs[i]))
		}
	}
	return names
}
