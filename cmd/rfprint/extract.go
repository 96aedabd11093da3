package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/internal/words"
)

type extractFlags struct {
	out, model string
	reading    dataset.Options
	cut        burst.Cut
	recipe     fingerprint.Recipe
}

func (a *app) extractCommand() *cobra.Command {
	var f extractFlags
	cmd := &cobra.Command{
		Use:   "extract FILE... [--features F] [-o OUT]",
		Short: "Write each burst's fingerprint",
		Long: `Write each burst's fingerprint, as .csv, .jsonl, .parquet or .npy.

A .npy file is bursts by features and nothing else. The others also say where
each burst lies, and its device and session where those are known. Every burst
has a row: one that cannot be measured gets empty values, or NaN.

Traits and the shared region are learned from the recordings given. To measure
other recordings in just the same way later, train a model and pass --model.`,
		Example: `  rfprint extract captures/ -o traits.csv
  rfprint extract bursts.npy --features rfdna --region whole -o features.npy
  rfprint extract today/ --model devices.rfp -o today.parquet`,
		Args: takes(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.extract(cmd.Context(), args, f) },
	}
	cmd.Flags().StringVarP(&f.out, "output", "o", "", "write to this `FILE` (default standard output)")
	cmd.Flags().StringVar(&f.model, "model", "", "write the fingerprints that this `MODEL` reads")
	addFeatureFlags(cmd, &f.cut, &f.recipe)
	addDataFlags(cmd, &f.reading)
	return cmd
}

func (a *app) extract(ctx context.Context, paths []string, f extractFlags) (err error) {
	if err := checkOutput(f.out); err != nil {
		return err
	}
	scan := engine.Scan{Failed: a.skip, Listener: a.listener()}
	if f.model != "" {
		if f.cut != burst.Auto || f.recipe != (fingerprint.Recipe{}) {
			return errors.New("a model keeps its own cut, region and features; leave out those flags, or --model")
		}
		if scan.Front, err = frontOf(f.model); err != nil {
			return err
		}
	}
	learns := scan.Front == nil && (f.cut <= 0 || f.recipe.Features == 0 || f.recipe.NeedsSignal())
	recordings, err := a.labelledRecordings(ctx, paths, f.reading, learns)
	if err == nil {
		err = refuseOverwrite(f.out, slices.Concat(paths, f.reading.Labels, []string{f.model}), recordings)
	}
	if err == nil && scan.Front == nil {
		scan.Front, err = engine.LearnFront(ctx, a.machine, recordings, f.cut, f.recipe)
	}
	if err != nil {
		return err
	}
	return a.writeFingerprints(ctx, f.out, recordings, scan)
}

// labelledRecordings is listRecordings, with the devices that train would give them.
func (a *app) labelledRecordings(ctx context.Context, paths []string, o dataset.Options, learns bool) ([]dataset.Recording, error) {
	if o.WholeArrays = true; o.Labels != nil {
		set, err := a.loadData(ctx, paths, o)
		return set.Recordings, err
	}
	recordings, err := a.listRecordings(ctx, paths, o, learns)
	if err != nil || len(recordings) < 2 || slices.ContainsFunc(paths, isStream) {
		return recordings, err
	}
	// Recordings that cannot be trained on are still measured, without labels.
	if set, err := dataset.Load(paths, o); err == nil && len(set.Devices()) > 1 {
		labelled := make(map[string]dataset.Recording, len(set.Recordings))
		for _, r := range set.Recordings {
			labelled[r.Source.Name] = r
		}
		for i := range recordings {
			r := &recordings[i]
			r.Device, r.Session = cmp.Or(r.Device, labelled[r.Source.Name].Device), cmp.Or(r.Session, labelled[r.Source.Name].Session)
		}
	}
	return recordings, nil
}

func (a *app) writeFingerprints(ctx context.Context, out string, recordings []dataset.Recording, scan engine.Scan) error {
	columns := placeColumns()
	hasDevices := len(engine.Data{Recordings: recordings}.Devices()) > 0
	if hasDevices {
		columns = append(columns, output.Column{Name: "device"})
	}
	hasSessions := slices.ContainsFunc(recordings, dataset.Recording.HasSessions)
	if hasSessions {
		columns = append(columns, output.Column{Name: "session"})
	}
	names := scan.Front.Plan.Names()
	for _, name := range names {
		columns = append(columns, output.Column{Name: name, Kind: output.Float})
	}
	w, err := a.create(out, columns)
	if err != nil {
		return err
	}
	defer w.Discard()
	var tally burstTally
	err = engine.Extract(ctx, a.machine, recordings, scan, func(b engine.Burst, values []float64) error {
		r := &recordings[b.Recording]
		tally.add(r.Source.Name, b)
		writePlace(w, recordings, b)
		if hasDevices {
			w.TextOrNull(b.Device)
		}
		if hasSessions {
			w.Text(cmp.Or(r.SessionAt(b.Start), r.Source.Name))
		}
		w.Floats(values)
		return endRow(w, r.Source.Path == "")
	})
	switch {
	case err != nil:
		return err
	case a.failures > 0 && isArray(out):
		return fmt.Errorf("%s was not written, since an array cannot show which bursts are missing; leave out what cannot be read, or write .csv", out)
	case tally.bursts == 0 && a.failures == 0:
		return model.NoBurstIn(recordings)
	}
	if err := w.Close(); err != nil {
		return err
	}
	tally.warn(a, "their rows are empty")
	if out != "" && out != "-" {
		a.notef("wrote %s: %s by %s", out, words.Counted(tally.bursts, "burst"), words.Counted(len(names), "feature"))
	}
	return nil
}

func isArray(path string) bool { return strings.EqualFold(filepath.Ext(path), ".npy") }

// burstTally counts bursts, and remembers the first that has no fingerprint.
type burstTally struct {
	bursts, unmeasured int
	first              string
}

func (t *burstTally) add(file string, b engine.Burst) {
	if t.bursts++; b.Err == nil {
		return
	}
	if t.unmeasured++; t.unmeasured == 1 {
		t.first = fmt.Sprintf("%s at sample %d: %v", file, b.Start, b.Err)
	}
}

func (t *burstTally) warn(a *app, outcome string) {
	if t.unmeasured > 0 {
		a.warn(fmt.Sprintf("%d of %s could not be measured, and %s. The first is %s", t.unmeasured, words.Counted(t.bursts, "burst"), outcome, t.first))
	}
}
