package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/evaluate"
	"github.com/rfprint/rfprint/engine/report"
	"github.com/rfprint/rfprint/internal/atomicfile"
)

// evaluateFlags is what a user asked of evaluate.
type evaluateFlags struct {
	engine.Experiment
	reading          dataset.Options
	test, testLabels []string
	report           string
}

func (a *app) evaluateCommand() *cobra.Command {
	var f evaluateFlags
	cmd := &cobra.Command{
		Use:   "evaluate DATA...",
		Short: "Measure accuracy on held-out recordings, and compare methods",
		Long: `Measure how well devices are named and strangers refused.

DATA, as for train, is cross-validated by session or recording, with all that a
model learns kept inside each fold. A burst that is missed or cannot be measured
counts as wrong.

A method may have variants after colons: cosine, euclidean, tune, nominal,
squared, plain, or a kind of feature.`,
		Example: `  rfprint evaluate captures/ --report report.html
  rfprint evaluate monday/ --test friday/
  rfprint evaluate captures/ --features rfdna --method mda,grlvqi,grlvqi:cosine --snr 0:24:2
  rfprint evaluate captures/ --method kld,knn:entropy --format csv`,
		Args: takes(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.evaluate(cmd, args, f) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.test, "test", nil, "test on this `DATA` in place of cross-validating; its other devices are strangers")
	flags.StringArrayVar(&f.testLabels, "test-labels", nil, "label the test data from this `FILE`, as --labels does the rest")
	countFlag(cmd, &f.Folds, "folds", "cross-validate in at most `N` folds (default 5)")
	flags.StringSliceVar(&f.Methods, "method", nil, "compare a `LIST` of "+oneOf(methodNames()))
	complete(cmd, "method", methodNames()...)
	flags.StringVar(&f.Baseline, "baseline", "", "the `METHOD` to measure the others against (default mda if listed, or else the first)")
	complete(cmd, "baseline", methodNames()...)
	valueFlag(cmd, &f.SNRdB, "snr", "also test with noise added down to these `SNRS` in dB: FROM:TO:STEP, or a list", evaluate.ParseSNRs)
	flags.BoolVar(&f.CleanTraining, "clean-training", false, "add that noise to the tested bursts only")
	flags.BoolVar(&f.Margin, "margin", false, "draw ROCs from the margin over the nearest other device, not from the score")
	flags.BoolVar(&f.SkipLeftOut, "skip-left-out", false, "do not train without each device to see it refused")
	flags.StringVar(&f.report, "report", "", "write a report with plots to this HTML `FILE`")
	cmd.MarkFlagsMutuallyExclusive("test", "folds")
	addDataFlags(cmd, &f.reading)
	addTrainingFlags(cmd, &f.Training)
	return cmd
}

func (a *app) evaluate(cmd *cobra.Command, paths []string, f evaluateFlags) error {
	data, err := a.loadData(cmd.Context(), paths, f.reading)
	if err != nil {
		return err
	}
	switch reading := f.reading; {
	case f.test != nil:
		if reading.Labels = f.testLabels; data.Table != nil {
			reading.Columns = data.Table.Columns
		}
		if f.Test, err = a.loadData(cmd.Context(), f.test, reading); err != nil {
			return err
		}
	case f.testLabels != nil:
		return usageError(cmd, errors.New("--test-labels needs --test"))
	}
	// A report that cannot be written fails before the work.
	var page *atomicfile.File
	if f.Pictures = f.report != ""; f.Pictures {
		if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(f.report))) {
			return fmt.Errorf("%s: a report is a web page; give --report a name that ends in .html", f.report)
		}
		if page, err = atomicfile.Create(f.report); err != nil {
			return err
		}
		defer page.Close()
	}
	f.Training = a.training(f.Training)
	result, err := engine.Evaluate(cmd.Context(), a.machine, data, f.Experiment)
	if err != nil {
		return err
	}
	a.endProgress()
	if f.Pictures {
		if _, err := result.Page(reportTitle(paths, f.test)).WriteTo(page); err != nil {
			return err
		}
		if err := page.Commit(); err != nil {
			return err
		}
		defer a.notef("wrote %s", f.report)
	}
	if a.format == output.Table {
		return a.describeEvaluation(result)
	}
	return a.printMeasures(result)
}

func reportTitle(data, test []string) string {
	name := func(paths []string) string {
		full, _ := filepath.Abs(paths[0]) // only to give "." a name
		if len(paths) > 1 {
			return fmt.Sprintf("%s and %d more", filepath.Base(full), len(paths)-1)
		}
		return filepath.Base(full)
	}
	if test != nil {
		return "Evaluation of " + name(data) + ", tested on " + name(test)
	}
	return "Evaluation of " + name(data)
}

func (a *app) describeEvaluation(result *engine.Evaluation) error {
	text := paragraph("Tested", result.Summary())
	for _, t := range result.Tables() {
		if _, err := fmt.Fprintf(a.stdout(), "%s\n%s\n", text, output.Harmless(t.Title)); err != nil {
			return err
		}
		if err := a.printTable(t); err != nil {
			return err
		}
		if text = ""; t.Caption != "" {
			text = paragraph("Note", t.Caption)
		}
	}
	if cautions := result.Warnings(); len(cautions) > 0 {
		text += "\n"
		for _, caution := range cautions {
			text += paragraph("Caution", caution)
		}
	}
	_, err := io.WriteString(a.stdout(), text)
	return err
}

func (a *app) printTable(t report.Table) error {
	columns := make([]output.Column, len(t.Head))
	for j, name := range t.Head {
		columns[j].Name = name
	}
	w := a.print(columns...)
	defer w.Discard()
	for _, row := range t.Rows {
		for _, cell := range row {
			w.Text(cell)
		}
		if err := w.EndRow(); err != nil {
			return err
		}
	}
	return w.Close()
}

func (a *app) printMeasures(result *engine.Evaluation) error {
	for _, caution := range result.Warnings() {
		a.warn(caution)
	}
	w := a.print(
		output.Column{Name: "method"}, output.Column{Name: "measure"}, output.Column{Name: "device"}, output.Column{Name: "detail"},
		output.Column{Name: "at", Kind: output.Float}, output.Column{Name: "value", Kind: output.Float},
		output.Column{Name: "low", Kind: output.Float}, output.Column{Name: "high", Kind: output.Float}, output.Column{Name: "items", Kind: output.Int},
	)
	defer w.Discard()
	for _, f := range result.Figures() {
		for _, text := range []string{f.Method, f.Measure, f.Device, f.Detail} {
			w.TextOrNull(text)
		}
		if w.Floats([]float64{f.At, f.Value, f.Low, f.High}); f.Items > 0 {
			w.Int(int64(f.Items))
		} else {
			w.Null()
		}
		if err := w.EndRow(); err != nil {
			return err
		}
	}
	return w.Close()
}
