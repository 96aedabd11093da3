package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/internal/words"
)

func (a *app) identifyCommand() *cobra.Command {
	var flags scoringFlags
	var annotate bool
	cmd := &cobra.Command{
		Use:   "identify MODEL INPUT...",
		Short: "Name the sender of each burst, or say that it is unknown",
		Long: `Name the sender of each burst, or say that it is unknown.

INPUT is a recording, a table of features, a folder, or - for standard input.
The score is the distance from the nearest device: lower is closer, and above
1 the sender is unknown. Start and length count samples.`,
		Example: `  rfprint identify devices.rfp new_433.92M_250k.cu8
  rfprint identify devices.rfp today/ --per file --format csv
  rtl_sdr -f 433.92M -s 250k -b 16384 - | rfprint identify devices.rfp - --type cu8 --rate 250k`,
		Args: takes(2, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := a.newScoring(cmd.Context(), args, flags)
			if err != nil {
				return err
			}
			if annotate {
				return a.identifyAndAnnotate(cmd.Context(), s)
			}
			return a.identify(cmd.Context(), s, nil)
		},
	}
	cmd.Flags().BoolVar(&annotate, "annotate", false, "also save the verdicts as SigMF annotations, beside your own")
	flags.addTo(cmd)
	return cmd
}

// identify prints the verdicts, and gives each to also if that is set.
func (a *app) identify(ctx context.Context, s *scoring, also func(engine.Verdict)) error {
	layout := s.layout(a.format, "")
	w := a.print(layout.Columns()...)
	defer w.Discard()
	err := s.model.Identify(ctx, a.machine, s.inputs, s.query, func(v engine.Verdict) error {
		if also != nil {
			also(v)
		}
		return s.write(w, layout, v)
	})
	// Ctrl-C is how a live stream ends.
	if stopped := ctx.Err() != nil && s.isLive(); err != nil && !stopped {
		return err
	}
	err = w.Close()
	if silent := s.silent(); silent != nil && a.failures == 0 {
		a.notef("no burst was found in %s", words.List(silent))
	}
	return err
}
