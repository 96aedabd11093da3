package engine

import (
	"io"

	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/recording"
)

type (
	// Data is labelled recordings, or a table of features.
	Data = dataset.Set
	// Recording is a source of samples. Set its Device to label it.
	Recording = dataset.Recording
	// Hints give a recording's sample type, rate and centre frequency, where its header and name do not.
	Hints = recording.Hints
)

// Open gathers labelled data. Each path is a folder with a subfolder for each
// device, SigMF with labelled annotations, a manifest or a feature table.
// [dataset.Load] takes options.
func Open(paths ...string) (Data, error) { return dataset.Load(paths, dataset.Options{}) }

// Spool returns the recording in r, in any format, ready to be read many times.
// The name may give its type and tuning, as g001_433.92M_250k.cu8 does. A file or
// a bytes.Reader is read in place, and must stay open; a stream is first copied to its end.
func Spool(name string, r io.Reader, h Hints) (Recording, error) {
	source, err := recording.Spool(name, r, h)
	if err != nil {
		return Recording{}, err
	}
	return dataset.FromSource(source)
}
