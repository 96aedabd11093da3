package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/kernels"
)

// FromSource returns a recording whose spans are the source's annotations. It
// may open the source, so it is not for a stream.
func FromSource(source recording.Source) (Recording, error) {
	r := Recording{Source: source}
	if !source.Annotated() {
		return r, nil
	}
	reader, err := source.Open(kernels.Go)
	if err != nil {
		return r, err
	}
	defer reader.Close()
	r.rows = rowSessions{reader.Sessions(), reader.Info().RowLength}
	annotations, err := reader.Annotations()
	if len(annotations) > 0 {
		r.Spans = make([]Span, len(annotations))
	}
	for i, a := range annotations {
		r.Spans[i] = Span{Start: a.Start, Length: a.Length, Device: table.CleanLabel(a.Label)}
	}
	return r, err
}

func readInfo(source recording.Source) (recording.Info, error) {
	reader, err := source.Open(kernels.Go)
	if err != nil {
		return recording.Info{}, err
	}
	defer reader.Close()
	return reader.Info(), nil
}

// find returns the recordings at a path. One that does not open is listed all
// the same, so that a bad file does not hide the rest.
func (o Options) find(path string) ([]Recording, error) {
	o.Hints.Label = cmp.Or(o.Hints.Label, o.Label)
	sources, err := recording.Find(path, o.Hints)
	recordings := make([]Recording, len(sources))
	for i, source := range sources {
		r, fault := Recording{Source: source}, error(nil)
		if source.Path == "" {
			fault = errStream(path)
		} else {
			r, fault = FromSource(source)
		}
		recordings[i] = r
		recordings[i].fault = fault
	}
	return recordings, err
}

func errStream(name string) error {
	return fmt.Errorf("%s: labelled data is read more than once, so it cannot be a stream; save it to a file", name)
}

// readFolder lists a folder's recordings or, if it has none, its tables.
func (o Options) readFolder(path string) (folder, error) {
	f := folder{path: path}
	recordings, err := o.find(path)
	for _, r := range recordings {
		f.files = append(f.files, placed{Recording: r, below: foldersBetween(path, r.Source.Path)})
	}
	if !errors.Is(err, recording.ErrNone) {
		return f, err
	}
	none := err
	// The last separator makes the walk enter a link to a folder.
	err = filepath.WalkDir(path+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		isTop := filepath.Clean(name) == filepath.Clean(path)
		switch {
		case err != nil || isTop:
			return err
		case entry.IsDir() && recording.IsLitter(name):
			return fs.SkipDir
		case isSheet(name):
			f.files = append(f.files, placed{sheet: filepath.Clean(name), below: foldersBetween(path, name)})
		}
		return nil
	})
	if f.files == nil {
		err = cmp.Or(err, none)
	}
	return f, err
}

// isTable is table.Is, except that a label or features named by the user make
// a table of a file that could be a waveform, such as one of x and y, and a
// channel makes a waveform of a file that has it for a column.
func (o Options) isTable(path string) bool {
	isText := slices.Contains([]string{".csv", ".tsv", ".txt"}, strings.ToLower(filepath.Ext(path)))
	switch {
	case isText && (o.Label != "" || o.Columns != nil):
		return true
	case isText && o.Hints.Channel != "" && table.HasColumn(path, o.Hints.Channel):
		return false
	}
	return table.Is(path)
}

// isSheet is stricter than table.Is, for files that the user did not name.
func isSheet(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv", ".tsv", ".jsonl":
		return !strings.HasPrefix(filepath.Base(path), ".") && table.Is(path)
	}
	return false
}

func foldersBetween(top, file string) []string {
	inner, err := filepath.Rel(top, filepath.Dir(file))
	if err != nil || inner == "." {
		return nil
	}
	names := strings.Split(inner, string(filepath.Separator))
	for i, name := range names {
		names[i] = table.CleanLabel(name)
	}
	return names
}
