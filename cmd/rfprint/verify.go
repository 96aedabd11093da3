package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/words"
)

func (a *app) verifyCommand() *cobra.Command {
	var flags scoringFlags
	var claim string
	cmd := &cobra.Command{
		Use:   "verify MODEL INPUT... --claim NAME",
		Short: "Accept or reject the claim that a device is the sender",
		Long: `Accept or reject the claim that a device is the sender of each recording.

A recording passes if most of its bursts do, and none is plainly another
radio's. Silence is rejected. The score is the distance from the claimed
device, and the limit is 1. The exit status is 1 if any claim is rejected.`,
		Example: `  rfprint verify devices.rfp new_433.92M_250k.cu8 --claim garage && echo genuine
  rfprint verify devices.rfp today/ --claim garage --per burst --false-reject 5%`,
		Args: takes(2, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := a.newScoring(cmd.Context(), args, flags)
			if err != nil {
				return err
			}
			return a.verify(cmd.Context(), s, table.CleanLabel(claim))
		},
	}
	cmd.Flags().StringVar(&claim, "claim", "", "the enrolled `DEVICE` that is said to be the sender")
	require(cmd, "claim", "the name of an enrolled device, as --claim NAME")
	completeDevices(cmd, "claim")
	flags.PerFile = true
	flags.addTo(cmd)
	return cmd
}

func (a *app) verify(ctx context.Context, s *scoring, claim string) error {
	layout := s.layout(a.format, claim)
	w := a.print(layout.Columns()...)
	defer w.Discard()
	rejected := false
	err := s.model.Verify(ctx, a.machine, s.inputs, claim, s.query, func(v engine.Verdict) error {
		rejected = rejected || !v.Accepted()
		return s.write(w, layout, v)
	})
	if err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	if silent := s.silent(); silent != nil && a.failures == 0 {
		a.notef("no burst was found in %s, so the claim is rejected", words.List(silent))
		rejected = true
	}
	if rejected {
		return errRejected
	}
	return nil
}
