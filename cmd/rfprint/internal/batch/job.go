package batch

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/verdicts"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/recording"
)

// Job is a planned batch. It is safe for concurrent use.
type Job struct {
	// Folder holds its record and parts.
	Folder string
	record
	model verdicts.Model

	listed []dataset.Input // nil in a worker, which finds what it needs
	fence  Fence           // nil but in a worker
	mutex  sync.Mutex
	found  map[Path]func() ([]recording.Source, error)
}

// Open returns a job that another process planned. It reads and writes nothing beyond the fence.
func Open(folder string, fence Fence) (j *Job, err error) {
	j = &Job{Folder: folder, fence: fence, found: map[Path]func() ([]recording.Source, error){}}
	if err := fence.check(j.path(recordName)); err != nil {
		return nil, err
	}
	if j.record, err = readRecord(j.path(recordName)); err != nil {
		return nil, err
	}
	path, err := j.locate(string(j.Model))
	if err != nil {
		return nil, err
	}
	if j.model, err = verdicts.LoadModel(path, j.Options.FalseReject, true); err == nil && j.model.SHA256 != j.ModelSHA256 {
		err = fmt.Errorf("%s: the model has changed since the job began", j.Model)
	}
	return j, err
}

// Shard returns the numbers of every count-th piece, from index.
func (j *Job) Shard(index, count int) (pieces []int) {
	for n := index; n < len(j.Pieces); n += count {
		pieces = append(pieces, n)
	}
	return pieces
}

// locate returns where this process finds a file that the record names.
func (j *Job) locate(name string) (string, error) {
	if j.listed != nil {
		return name, nil
	}
	if !filepath.IsAbs(name) {
		// Join would drop a "..", which after a link is not the same place.
		name = string(j.Directory) + string(filepath.Separator) + name
	}
	return name, j.fence.check(name)
}

// files is a job's files under the names that the record gives them, so that verdicts have those names too.
type files struct{ *Job }

func (f files) Open(name string) (fs.File, error) {
	path, err := f.locate(filepath.FromSlash(name))
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

func (f files) Stat(name string) (fs.FileInfo, error) {
	path, err := f.locate(filepath.FromSlash(name))
	if err != nil {
		return nil, err
	}
	return os.Stat(path)
}

func (j *Job) stamp(path Path) (stamp, error) {
	info, err := files{j}.Stat(string(path))
	if err != nil {
		return stamp{Path: path}, err
	}
	return stamp{path, info.Size(), info.ModTime().UnixNano()}, nil
}

// input returns an input, ready to score.
func (j *Job) input(i int, warn func(string)) (in dataset.Input, err error) {
	if j.listed != nil {
		return j.listed[i], nil
	}
	ref := j.Inputs[i]
	if ref.Table {
		return dataset.Input{Table: ref.name(), OpenTable: func() (io.ReadCloser, error) { return files{j}.Open(ref.name()) }}, nil
	}
	sources, err := j.find(ref.Path, warn)()
	if err != nil {
		return in, err
	}
	member := slices.IndexFunc(sources, func(s recording.Source) bool { return s.Name == ref.name() })
	if member < 0 || sources[member].IsStream() {
		return in, fmt.Errorf("%s: the recording is no longer in %s", ref.name(), ref.Path)
	}
	if ref.Spans == nil {
		in.Recording, err = dataset.FromSource(sources[member])
		return in, err
	}
	in.Source = sources[member]
	for _, span := range ref.Spans {
		in.Spans = append(in.Spans, dataset.Span{Start: span[0], Length: span[1]})
	}
	return in, nil
}

// find remembers a few files' recordings, since an archive or a long recording is in many pieces.
func (j *Job) find(path Path, warn func(string)) func() ([]recording.Source, error) {
	const remembered = 256
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.found[path] == nil {
		if len(j.found) == remembered {
			clear(j.found)
		}
		j.found[path] = sync.OnceValues(func() ([]recording.Source, error) {
			return recording.FindFS(files{j}, string(path), j.Options.hints(warn))
		})
	}
	return j.found[path]
}
