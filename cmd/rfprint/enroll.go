package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/verdicts"
	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/table"
)

func (a *app) enrollCommand() *cobra.Command {
	var (
		out     string
		reading dataset.Options
		change  engine.Change
	)
	cmd := &cobra.Command{
		Use:   "enroll MODEL [DATA...]",
		Short: "Add, renew or remove a model's devices",
		Long: `Add, renew or remove a model's devices, without the old recordings.

DATA is as for train; a single device's folder gives the device its name. If
that name is enrolled, the new bursts join the old, so that the model knows
the device on both days. The model's file is replaced whole or not at all.`,
		Example: `  rfprint enroll devices.rfp captures/garage/
  rfprint enroll devices.rfp captures/porch/ --replace
  rfprint enroll devices.rfp --remove shed -o fewer.rfp`,
		Args: takes(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && change.Remove == nil {
				return usageError(cmd, errors.New("enroll needs a device's folder, or --remove NAME"))
			}
			old, err := verdicts.LoadWhole(args[0])
			if err != nil {
				return err
			}
			if len(args) > 1 {
				reading.Columns = tableColumns(old)
				if change.Add, err = a.loadData(cmd.Context(), args[1:], reading); err != nil {
					return err
				}
			}
			out, change.Listener = cmp.Or(out, args[0]), a.listener()
			if err := refuseOverwrite(out, slices.Concat(args[1:], reading.Labels), change.Add.Recordings); err != nil {
				return err
			}
			for i, name := range change.Remove {
				change.Remove[i] = table.CleanLabel(name)
			}
			return a.saveModel(out, func() (*engine.Model, error) { return engine.Enroll(cmd.Context(), a.machine, old, change) })
		},
	}
	cmd.Flags().StringArrayVar(&change.Remove, "remove", nil, "drop the device of this `NAME`")
	cmd.Flags().BoolVar(&change.Replace, "replace", false, "forget what was known of a device that is enrolled again")
	cmd.Flags().StringVarP(&out, "output", "o", "", "write the model to this `FILE`, and leave MODEL as it is")
	completeDevices(cmd, "remove")
	addDataFlags(cmd, &reading)
	return cmd
}

// tableColumns returns the columns that a model reads from a table, or nil if it reads recordings.
func tableColumns(m *engine.Model) []string {
	if m.Front() != nil {
		return nil
	}
	return m.Columns()
}
