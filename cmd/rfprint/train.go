package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/internal/atomicfile"
)

func (a *app) trainCommand() *cobra.Command {
	var (
		out     string
		reading dataset.Options
		options model.Options
	)
	cmd := &cobra.Command{
		Use:   "train DATA... -o MODEL",
		Short: "Learn devices from their recordings",
		Long: `Learn devices from their recordings, and report the accuracy on held-out
recordings and what the model relies on. No setting is needed.

DATA is a folder with a subfolder for each device, SigMF with labelled
annotations, a manifest (CSV of file and device), or a table of features.`,
		Example: `  rfprint train captures/ -o devices.rfp
  rfprint train mixed_433.92M_250k.cu8 --labels rtl_433.json -o devices.rfp
  rfprint train bursts.npy --labels labels.npy -o devices.rfp
  rfprint train captures/ --features rfdna --method grlvqi --distance cosine -o paper.rfp`,
		Args: takes(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := a.loadData(cmd.Context(), args, reading)
			if err != nil {
				return err
			}
			if err := refuseOverwrite(out, slices.Concat(args, reading.Labels), data.Recordings); err != nil {
				return err
			}
			return a.saveModel(out, func() (*engine.Model, error) {
				return engine.Train(cmd.Context(), a.machine, data, a.training(options))
			})
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "write the model to this `FILE`")
	require(cmd, "output", "a name for the model, such as -o devices.rfp")
	addDataFlags(cmd, &reading)
	addMethodFlag(cmd, &options.Classifier.Method)
	addTrainingFlags(cmd, &options)
	return cmd
}

// saveModel stores and describes the model that learn returns. A path that
// cannot be written fails before the work, and what it held stays until the end.
func (a *app) saveModel(path string, learn func() (*engine.Model, error)) error {
	if path == "-" {
		return errors.New("a model is written to a file; give -o a name such as devices.rfp")
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !isModel(path) {
		return fmt.Errorf("%s: this file is not a model, so it is not replaced; give -o another name", path)
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	m, err := learn()
	if err != nil {
		return err
	}
	if err := m.Write(file); err != nil {
		return err
	}
	if err := file.Commit(); err != nil {
		return err
	}
	a.endProgress()
	return a.describeModel(path, m, briefDevices)
}

// isModel reports whether a file is meant to be a model, even a damaged one.
func isModel(path string) bool {
	if filepath.Ext(path) == ".rfp" {
		return true
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	_, err := model.Load(path)
	return !errors.Is(err, model.ErrNotModel) && !errors.Is(err, os.ErrPermission)
}
