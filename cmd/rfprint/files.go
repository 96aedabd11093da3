package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/verdicts"
	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/recording"
)

func (a *app) reading(o dataset.Options) dataset.Options {
	o.Warn, o.Hints.Warn, o.Stdin = a.warn, a.warn, os.Stdin
	return o
}

// loadData gathers the labelled DATA of a command's arguments.
func (a *app) loadData(ctx context.Context, paths []string, o dataset.Options) (dataset.Set, error) {
	paths, err := a.saveStreams(ctx, paths)
	if err != nil {
		return dataset.Set{}, err
	}
	return dataset.Load(paths, a.reading(o))
}

// listInputs finds the INPUT of a command's arguments. A path that cannot be
// listed is reported, and the others are kept.
func (a *app) listInputs(paths []string, o dataset.Options) ([]dataset.Input, error) {
	o = a.reading(o)
	if slices.Contains(paths, "-") && isTerminal(os.Stdin) {
		return nil, errTerminal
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

// listRecordings is listInputs for a command that takes no table. It leaves out,
// and reports, what does not open. If there is to be learning, streams are spooled.
func (a *app) listRecordings(ctx context.Context, paths []string, o dataset.Options, learns bool) ([]dataset.Recording, error) {
	inputs, err := a.listInputs(paths, o)
	if err != nil {
		return nil, err
	}
	faults := make([]error, len(inputs))
	for i := range inputs {
		if in := &inputs[i]; in.Table != "" {
			faults[i] = fmt.Errorf("%s: this is a table of features, not a recording; train and identify read tables. If it is a waveform, name its column with --channel", in.Table)
		} else if learns {
			in.Recording, faults[i] = a.spool(ctx, in.Recording, o)
		}
	}
	err = a.machine.Each(ctx, len(inputs), func(_, i int) error {
		if faults[i] == nil && learns {
			var reader *recording.Reader
			if reader, faults[i] = inputs[i].Source.Open(a.machine.Kernels()); faults[i] == nil {
				return reader.Close()
			}
		}
		return nil
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	var recordings []dataset.Recording
	for i, fault := range faults {
		switch {
		case fault == nil:
			recordings = append(recordings, inputs[i].Recording)
		case recordings == nil && i == len(faults)-1:
			return nil, fault
		default:
			a.fail(fault)
		}
	}
	return recordings, nil
}

// frontOf loads the model that --model names, and returns how it reads recordings.
func frontOf(path string) (*engine.Front, error) {
	m, err := verdicts.LoadModel(path, 0, false)
	if err != nil {
		return nil, err
	}
	if m.Front() == nil {
		return nil, fmt.Errorf("%s: the model was trained on a table, so it cannot read recordings; leave out --model", path)
	}
	return m.Front(), nil
}

func nameOf(in dataset.Input) string { return cmp.Or(in.Table, in.Source.Name) }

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
