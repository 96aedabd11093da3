package main

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/engine/reproduce"
	"github.com/rfprint/rfprint/internal/atomicfile"
)

func (a *app) reproduceCommand() *cobra.Command {
	var report string
	cmd := &cobra.Command{
		Use:   "reproduce [EXPERIMENT...]",
		Short: "Run the papers' experiments, beside their printed figures",
		Long:  "Run the papers' experiments on simulated signals, and set our figures beside theirs.\n",
		Example: `  rfprint reproduce
  rfprint reproduce chaos ais --report papers.html`,
		RunE: func(cmd *cobra.Command, args []string) error {
			experiments, err := reproduce.Experiments(args...)
			if err != nil {
				return err
			}
			if report == "" {
				_, err := a.reproduce(cmd.Context(), experiments)
				return err
			}
			return atomicfile.Write(report, func(w io.Writer) error {
				results, err := a.reproduce(cmd.Context(), experiments)
				if err == nil {
					_, err = reproduce.Page(results).WriteTo(w)
				}
				return err
			})
		},
	}
	all, _ := reproduce.Experiments() // only a name can be wrong
	for _, e := range all {
		cmd.ValidArgs = append(cmd.ValidArgs, e.Name)
		cmd.Long += "\n" + strings.TrimSpace(paragraph(e.Name, e.Title))
	}
	cmd.Flags().StringVar(&report, "report", "", "also write the figures, with plots, to this HTML `FILE`")
	return cmd
}

// reproduce prints each result as its experiment ends.
func (a *app) reproduce(ctx context.Context, experiments []reproduce.Experiment) (results []reproduce.Result, err error) {
	show := func(r reproduce.Result) error {
		text := r.Text()
		if len(results) == 0 {
			text = reproduce.Preface + "\n\n" + text
		}
		return a.tell(text)
	}
	if a.format != output.Table {
		w := a.print(
			output.Column{Name: "experiment"}, output.Column{Name: "table"}, output.Column{Name: "row"}, output.Column{Name: "column"},
			output.Column{Name: "ours", Kind: output.Float}, output.Column{Name: "paper", Kind: output.Float},
		)
		show = func(r reproduce.Result) error { return writeFigures(w, r) }
	}
	for i, e := range experiments {
		a.progress("reproducing", i, len(experiments))
		result, err := e.Run(ctx, a.machine, a.seed)
		if err == nil {
			err = show(result)
		}
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

func writeFigures(w *output.Writer, r reproduce.Result) error {
	for _, f := range r.Figures() {
		w.Text(f.Experiment)
		w.Text(f.Table)
		w.Text(f.Row)
		w.Text(f.Column)
		w.Float(f.Ours)
		w.Float(f.Paper)
		if err := w.EndRow(); err != nil {
			return err
		}
	}
	return w.Flush()
}
