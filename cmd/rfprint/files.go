package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/recording"
)

func (a *app) reading(o dataset.Options) dataset.Options {
	o.Warn, o.Hints.Warn, o.Stdin = a.warn, a.warn, os.Stdin
	return o
}

// loadData gathers the labelled DATA of a command's arguments.
func (a *app) loadData(_ context.Context, paths []string, o dataset.Options) (dataset.Set, error) {
	return dataset.Load(paths, a.reading(o))
}

// listInputs finds the INPUT of a command's arguments. A path that cannot be
// listed is reported, and the others are kept.
func (a *app) listInputs(paths []string, o dataset.Options) ([]dataset.Input, error) {
	o = a.reading(o)
	if slices.Contains(paths, "-") && isTerminal(os.Stdin) {
		return nil, errors.New("-: standard input is a terminal; pipe samples in, or pass a file")
	}
	inputs, err := dataset.Inputs(paths, o)
	if err == nil || len(paths) == 1 || slices.Contains(paths, "-") {
		return inputs, err
	}
	var good []string
	var faults []error
	for _, path := range paths {
		if _, err := dataset.Inputs([]string{path}, o); err == nil {
			good = append(good, path)
		} else if !recording.IsLitter(path) || errors.Is(err, fs.ErrNotExist) {
			faults = append(faults, err)
		}
	}
	if good == nil {
		return nil, err
	}
	for _, fault := range faults {
		a.fail(fault)
	}
	return dataset.Inputs(good, o)
}

func isLive(in dataset.Input) bool { return in.Table == "" && in.Source.Path == "" }

func nameOf(in dataset.Input) string { return cmp.Or(in.Table, in.Source.Name) }

func loadModel(path string) (*engine.Model, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s: this is a folder, and the model comes first; make one with rfprint train", path)
	}
	m, err := model.Load(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("%s: cannot read the model: %w", path, pathErr.Err)
	}
	return m, err
}

// refuseOverwrite fails if the output is one of the paths, or holds part of a recording.
func refuseOverwrite(out string, paths []string, recordings []dataset.Recording) error {
	target, err := os.Stat(out)
	if err != nil || !target.Mode().IsRegular() {
		return nil
	}
	paths = slices.Clone(paths)
	for _, r := range recordings {
		paths = append(paths, r.Source.Path)
		if r.Source.Path != "" && r.Source.Annotated() {
			files, _ := r.Source.Files() // a fault shows when the recording is read
			paths = append(paths, files...)
		}
	}
	for _, path := range paths {
		if source, err := os.Stat(path); err == nil && os.SameFile(source, target) {
			return fmt.Errorf("%s: this is one of the inputs; write the output under another name", out)
		}
	}
	return nil
}
