package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/cmd/rfprint/internal/verdicts"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/internal/words"
)

func (a *app) inspectCommand() *cobra.Command {
	var reading dataset.Options
	cmd := &cobra.Command{
		Use:   "inspect FILE...",
		Short: "Show what a recording or a model holds, and how that is known",
		Long: `Show what a recording or a model holds, and how that is known.

A flag outranks a recording's header, which outranks its name. A model gives the
summary that its training gave.`,
		Example: `  rfprint inspect g001_433.92M_250k.cu8
  rfprint inspect captures/ --format json
  rfprint inspect devices.rfp`,
		Args: takes(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var paths []string
			for _, path := range args {
				if !isModel(path) {
					paths = append(paths, path)
				} else if m, err := verdicts.LoadWhole(path); err != nil {
					a.fail(err)
				} else if err := a.describeModel(path, m, math.MaxInt); err != nil {
					return err
				}
			}
			if paths == nil {
				return nil
			}
			recordings, err := a.listRecordings(cmd.Context(), paths, reading, false)
			if err != nil {
				return err
			}
			return a.inspect(cmd.Context(), recordings)
		},
	}
	addRecordingFlags(cmd, &reading.Hints)
	return cmd
}

// facts are what inspect tells of a recording.
type facts struct {
	recording.Info
	head        []complex64
	annotations int
}

func (a *app) factsOf(r dataset.Recording) (f facts, err error) {
	const headSamples = 4
	reader, err := r.Source.Open(a.machine.Kernels())
	if err != nil {
		return f, err
	}
	defer reader.Close()
	f.Info, f.head = reader.Info(), make([]complex64, 0, headSamples)
	for f.Name = r.Source.Name; len(f.head) < headSamples; {
		n, err := reader.Read(f.head[len(f.head):headSamples])
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return f, err
		}
		f.head = f.head[:len(f.head)+n]
	}
	annotations, err := reader.Annotations()
	f.annotations = len(annotations)
	return f, err
}

func (a *app) inspect(ctx context.Context, recordings []dataset.Recording) error {
	if a.format == output.Table && len(recordings) == 1 {
		f, err := a.factsOf(recordings[0])
		if err == nil {
			err = a.tell(f.prose())
		}
		return err
	}
	columns, write := factColumns(), facts.write
	if a.format == output.Table {
		columns, write = briefFactColumns(), facts.writeBriefly
	}
	w := a.print(columns...)
	defer w.Discard()
	for _, r := range recordings {
		f, err := a.factsOf(r)
		if err != nil {
			a.fail(err)
			continue
		}
		write(f, w)
		if err := cmp.Or(w.EndRow(), ctx.Err()); err != nil {
			return err
		}
	}
	return w.Close()
}

func factColumns() []output.Column {
	return []output.Column{
		{Name: "file"}, {Name: "type"}, {Name: "rate_hz", Kind: output.Float}, {Name: "center_hz", Kind: output.Float},
		{Name: "samples", Kind: output.Int}, {Name: "head", Kind: output.Array},
		{Name: "format"}, {Name: "type_from"}, {Name: "rate_from"}, {Name: "center_from"},
		{Name: "row_length", Kind: output.Int}, {Name: "annotations", Kind: output.Int},
	}
}

func (f facts) write(w *output.Writer) {
	w.Text(f.Name)
	w.Text(f.Type)
	w.Float(orNaN(f.RateHz))
	w.Float(orNaN(f.CenterHz))
	w.IntOrNull(f.Samples, f.Samples >= 0)
	w.Samples(f.head)
	w.Text(f.Format)
	for _, from := range []recording.Origin{f.TypeFrom, f.RateFrom, f.CenterFrom} {
		w.TextOrNull(string(from))
	}
	w.IntOrNull(f.RowLength, f.RowLength > 0)
	w.Int(int64(f.annotations))
}

// orNaN turns the zero that stands for unknown into a null.
func orNaN(hertz float64) float64 {
	if hertz == 0 {
		return math.NaN()
	}
	return hertz
}

func briefFactColumns() []output.Column {
	return []output.Column{{Name: "file"}, {Name: "type"}, {Name: "rate"}, {Name: "centre"}, {Name: "samples", Kind: output.Int}}
}

func (f facts) writeBriefly(w *output.Writer) {
	w.Text(f.Name)
	for _, text := range f.settings("%s (%s)") {
		w.TextOrNull(text)
	}
	w.IntOrNull(f.Samples, f.Samples >= 0)
}

// settings returns the type, rate and centre, each with its origin, or empty if it is unknown.
func (f facts) settings(layout string) [3]string {
	texts := [3]string{f.Type, words.WithPrefix(f.RateHz, "S/s"), words.WithPrefix(f.CenterHz, "Hz")}
	for i, from := range []recording.Origin{f.TypeFrom, f.RateFrom, f.CenterFrom} {
		if from != "" {
			texts[i] = fmt.Sprintf(layout, texts[i], from)
		} else if i > 0 {
			texts[i] = ""
		}
	}
	return texts
}

func (f facts) prose() string {
	settings := f.settings("%s, from the %s")
	size := []string{fmt.Sprint(f.Samples)}
	if f.Samples < 0 {
		size[0] = "a stream"
	} else if f.RateHz > 0 {
		size = append(size, fmt.Sprintf("lasting %.4g s", float64(f.Samples)/f.RateHz))
	}
	if f.RowLength > 0 {
		size = append(size, fmt.Sprintf("in %s of %d", words.Counted(f.Samples/f.RowLength, "row"), f.RowLength))
	}
	if f.annotations > 0 {
		size = append(size, "with "+words.Counted(f.annotations, "annotation"))
	}
	if len(f.Breaks) > 0 {
		size = append(size, "in "+words.Counted(len(f.Breaks)+1, "unbroken part"))
	}
	if len(f.Retunes) > 0 {
		settings[2] = cmp.Or(settings[2], "unknown") + ", then retuned " + words.Counted(len(f.Retunes), "time")
	}
	var head []string
	for _, sample := range f.head {
		if f.Real {
			head = append(head, fmt.Sprintf("%.4g", real(sample)))
		} else {
			head = append(head, fmt.Sprintf("%.4g%+.4gi", real(sample), imag(sample)))
		}
	}
	return paragraph("File", fmt.Sprintf("%s (%s)", f.Name, f.Format)) +
		paragraph("Type", settings[0]) +
		paragraph("Rate", cmp.Or(settings[1], "unknown; --rate gives it")) +
		paragraph("Centre", cmp.Or(settings[2], "unknown; --center gives it")) +
		paragraph("Samples", strings.Join(size, ", ")) +
		paragraph("Begins", strings.Join(head, ", "))
}
