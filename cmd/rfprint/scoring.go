package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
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
	model   *engine.Model
	inputs  []dataset.Input
	query   model.Query
	streams map[string]string
	heard   []bool // whether each input has had a verdict
}

func (a *app) newScoring(ctx context.Context, args []string, f scoringFlags) (*scoring, error) {
	m, err := loadModel(args[0])
	if err == nil && f.falseReject > 0 {
		m, err = m.WithFalseReject(f.falseReject)
	}
	if err != nil {
		return nil, err
	}
	paths := args[1:]
	if f.reading.Columns = tableColumns(m); f.reading.Columns != nil {
		if paths, err = a.saveStreams(ctx, paths); err != nil {
			return nil, err
		}
	}
	inputs, err := a.listInputs(paths, f.reading)
	f.Reference, f.Failed, f.Listener = table.CleanLabel(f.Reference), a.skip, a.listener()
	return &scoring{model: m, inputs: inputs, query: f.Query, streams: a.streams, heard: make([]bool, len(inputs))}, err
}

// startRow says where a verdict's burst lies.
func (s *scoring) startRow(w *output.Writer, p places, v engine.Verdict) {
	w.Text(cmp.Or(s.streams[v.File], v.File))
	if p.samples {
		intOrNull(w, v.Start, v.Length > 0)
		intOrNull(w, v.Length, v.Length > 0)
	}
	if p.rows {
		intOrNull(w, v.Row, v.Row >= 0)
	}
}

func (s *scoring) endRow(w *output.Writer, v engine.Verdict) error {
	s.heard[v.Input] = true
	return endRow(w, isLive(s.inputs[v.Input]))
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

// places says which columns tell where a verdict's burst lies.
type places struct{ samples, rows bool }

// places leaves a reader's table free of columns that would be empty.
func (s *scoring) places(format output.Format) places {
	isTable := func(in dataset.Input) bool { return in.Table != "" }
	return places{
		samples: format != output.Table || slices.ContainsFunc(s.inputs, func(in dataset.Input) bool { return !isTable(in) }),
		rows:    !s.query.PerFile && slices.ContainsFunc(s.inputs, isTable),
	}
}

func (p places) columns(others ...output.Column) []output.Column {
	columns := []output.Column{{Name: "file"}}
	if p.samples {
		columns = append(columns, output.Column{Name: "start", Kind: output.Int}, output.Column{Name: "length", Kind: output.Int})
	}
	if p.rows {
		columns = append(columns, output.Column{Name: "row", Kind: output.Int})
	}
	return append(columns, others...)
}

func intOrNull(w *output.Writer, n int64, known bool) {
	if known {
		w.Int(n)
	} else {
		w.Null()
	}
}

var scoreColumn = output.Column{Name: "score", Kind: output.Float, Decimals: 2}
