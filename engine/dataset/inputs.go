package dataset

import (
	"errors"
	"io"
	"os"

	"github.com/rfprint/rfprint/engine/recording"
)

// Input is something to score: a recording, or else a table of features.
type Input struct {
	Recording
	Table string // a path
	// OpenTable, if set, gives the table's text, and Table is only its name.
	OpenTable func() (io.ReadCloser, error)
}

// ReadTable opens the table's text.
func (in Input) ReadTable() (io.ReadCloser, error) {
	if in.OpenTable != nil {
		return in.OpenTable()
	}
	return os.Open(in.Table)
}

// Inputs lists what there is to score, in order. Each path is a file, a folder,
// a manifest, or "-" for samples on standard input. No labels are needed, and a
// damaged recording is listed, to fail when it is opened.
func Inputs(paths []string, o Options) ([]Input, error) {
	var inputs []Input
	firstPaths, folders := map[string]string{}, realFolders{}
	for _, path := range paths {
		files, err := o.inputsAt(path, len(paths) > 1)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if len(paths) > 1 && file.sheet == "" && file.Source.Path == path && file.Source.Annotated() {
				// A shell's * brings both files of a SigMF pair.
				name := folders.identity(file.Source)
				if first, seen := firstPaths[name]; seen && first != path {
					continue
				}
				firstPaths[name] = path
			}
			inputs = append(inputs, Input{Recording: file.Recording, Table: file.sheet})
		}
	}
	if inputs == nil {
		return nil, errors.New("there is nothing to read; pass a recording, a folder of them, or - for standard input")
	}
	return inputs, nil
}

func (o Options) inputsAt(path string, amongOthers bool) ([]placed, error) {
	var recordings []Recording
	var err error
	switch {
	case path == "-":
		if o.Stdin == nil {
			return nil, errors.New("there is no standard input to read; pass a file")
		}
		source, err := recording.FromReader(path, o.Stdin, o.Hints)
		return []placed{{Recording: Recording{Source: source}}}, err
	case amongOthers && isStray(path):
		return nil, nil
	case isFolder(path):
		f, err := o.readFolder(path)
		return f.files, err
	case o.isTable(path):
		if recordings, err = o.readManifest(path, false); recordings == nil {
			return []placed{{sheet: path}}, err
		}
	default:
		recordings, err = o.find(path)
	}
	files := make([]placed, len(recordings))
	for i, r := range recordings {
		files[i].Recording = r
	}
	return files, err
}
