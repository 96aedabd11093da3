package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/dataset"
)

func (a *app) detectCommand() *cobra.Command {
	var (
		modelPath string
		reading   dataset.Options
		scan      engine.Scan
	)
	cmd := &cobra.Command{
		Use:   "detect FILE...",
		Short: "List the bursts in recordings",
		Long: `List the bursts in recordings. Start and length count samples.

What to look for is learned from the recordings themselves, so a stream is read
to its end first. With --model, bursts are listed as they arrive.`,
		Example: `  rfprint detect g001_433.92M_250k.cu8
  rfprint detect capture.bin --type ci16 --format csv
  rfprint detect today/ --model devices.rfp`,
		Args: takes(1, -1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if modelPath != "" {
				if cmd.Flags().Changed("cut") {
					return errors.New("a model keeps its own --cut; leave out one of the two")
				}
				if scan.Front, err = frontOf(modelPath); err != nil {
					return err
				}
			}
			recordings, err := a.listRecordings(cmd.Context(), args, reading, scan.Front == nil && scan.Cut <= 0)
			if err != nil {
				return err
			}
			w := a.print(placeColumns()...)
			defer w.Discard()
			scan.Failed, scan.Listener = a.skip, a.listener()
			found := false
			err = engine.Detect(cmd.Context(), a.machine, recordings, scan, func(b engine.Burst) error {
				found = true
				writePlace(w, recordings, b)
				return endRow(w, recordings[b.Recording].Source.Path == "")
			})
			if err != nil {
				return err
			}
			if !found && a.failures == 0 {
				defer a.notef("no burst was found; check the sample type with rfprint inspect, or pass --cut whole if each file is one burst")
			}
			return w.Close()
		},
	}
	addCutFlag(cmd, &scan.Cut)
	cmd.Flags().StringVar(&modelPath, "model", "", "find the bursts that this `MODEL` would")
	addRecordingFlags(cmd, &reading.Hints)
	return cmd
}

func writePlace(w *output.Writer, recordings []dataset.Recording, b engine.Burst) {
	w.Text(recordings[b.Recording].Source.Name)
	w.Int(b.Start)
	w.Int(b.Length)
}

// endRow finishes a row, at once if it comes from a stream, since someone may be waiting for it.
func endRow(w *output.Writer, live bool) error {
	if err := w.EndRow(); err != nil || !live {
		return err
	}
	return w.Flush()
}

// placeColumns say where a burst lies.
func placeColumns() []output.Column {
	return []output.Column{{Name: "file"}, {Name: "start", Kind: output.Int}, {Name: "length", Kind: output.Int}}
}
