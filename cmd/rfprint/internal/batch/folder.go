package batch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// isJobFolder keeps --replace from any folder that Plan did not name.
func isJobFolder(name string) bool {
	id, found := strings.CutPrefix(name, folderPrefix)
	return found && len(id) == 12 && strings.Trim(id, "0123456789abcdef") == ""
}

func isPart(path string) bool { return isJobFolder(filepath.Base(filepath.Dir(path))) }

// settle leaves the job's folder alone in the output, with its record. An
// earlier run's pieces are kept, however this one would have cut them.
func (j *Job) settle(output string, replace bool) error {
	folders, err := jobsIn(output)
	if err != nil {
		return err
	}
	var found *record
	for _, folder := range folders {
		old, err := readRecord(filepath.Join(folder, recordName))
		if err == nil && found == nil && j.change(&old.order) == "" {
			j.Folder, j.Pieces, found = folder, old.Pieces, &old
			continue
		}
		switch {
		case errors.Is(err, fs.ErrNotExist) && folder == j.Folder:
			err = nil // another process is starting this same job
		case replace:
			err = os.RemoveAll(folder)
		case errors.Is(err, fs.ErrNotExist) && os.Remove(folder) == nil:
			err = nil // a job that was killed before it had a record
		case err != nil:
			err = fmt.Errorf("%w; %s", err, wayOut)
		default:
			err = fmt.Errorf("%s holds the verdicts of another job, since %s; %s", output, j.change(&old.order), wayOut)
		}
		if err != nil {
			return err
		}
	}
	if found != nil && found.Directory == j.Directory && found.Model == j.Model {
		return nil
	}
	if err := os.MkdirAll(j.Folder, 0o777); err != nil {
		return err
	}
	return writeJSON(filepath.Join(j.Folder, recordName), &j.record)
}

const wayOut = "pass --replace to delete its verdicts, or write to another folder"

func jobsIn(output string) (folders []string, err error) {
	entries, err := os.ReadDir(output)
	for _, entry := range entries {
		if isJobFolder(entry.Name()) {
			folders = append(folders, filepath.Join(output, entry.Name()))
		}
	}
	return folders, err
}

func (j *Job) partName(piece int) string {
	if j.Options.Parquet {
		return fmt.Sprintf("%06d.parquet", piece)
	}
	return fmt.Sprintf("%06d.jsonl", piece)
}

// failuresName begins as the files do that readers of a Parquet folder pass over.
func failuresName(piece int) string { return fmt.Sprintf("_%06d.failed.json", piece) }

func (j *Job) path(name string) string { return filepath.Join(j.Folder, name) }

// listing is the names in a job's folder, sorted.
type listing []fs.DirEntry

func (l listing) has(name string) bool {
	_, found := slices.BinarySearchFunc(l, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
	return found
}

// Missing returns those of the pieces that have no part.
func (j *Job) Missing(pieces []int) ([]int, error) {
	files, err := os.ReadDir(j.Folder)
	return slices.DeleteFunc(slices.Clone(pieces), func(n int) bool { return listing(files).has(j.partName(n)) }), err
}

// failed returns those of the pieces that have a list of failures.
func (j *Job) failed(pieces []int) ([]int, error) {
	files, err := os.ReadDir(j.Folder)
	return slices.DeleteFunc(slices.Clone(pieces), func(n int) bool { return !listing(files).has(failuresName(n)) }), err
}

// Resume returns those of the pieces that are still to do. One with an input that
// could not be read is done again, since the fault may have passed.
func (j *Job) Resume(pieces []int) ([]int, error) {
	failed, err := j.failed(pieces)
	if err != nil {
		return nil, err
	}
	for _, n := range failed {
		// In this order, no part is ever without its failures.
		for _, name := range []string{j.partName(n), failuresName(n)} {
			if err := os.Remove(j.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
	}
	return j.Missing(pieces)
}

// SetAside records why a piece was given up. It stays missing.
func (j *Job) SetAside(piece int, reason string) error {
	// A worker that was cut off from the queue may have finished it after all.
	if missing, err := j.Missing([]int{piece}); err != nil || len(missing) == 0 {
		return err
	}
	p := j.Pieces[piece]
	what := j.Inputs[p.First].name()
	if p.Count > 1 {
		what += fmt.Sprintf(" and %d more", p.Count-1)
	}
	return writeJSON(j.path(failuresName(piece)), []string{fmt.Sprintf("piece %d (%s) was set aside: %s", piece, what, reason)})
}

// Failures lists what went wrong in the pieces, each message once.
func (j *Job) Failures(pieces []int) (messages []string, err error) {
	if folders, _ := jobsIn(filepath.Dir(j.Folder)); len(folders) > 1 {
		messages = append(messages, filepath.Dir(j.Folder)+": two different jobs were started here at once; run the right one again with --replace")
	}
	failed, err := j.failed(pieces)
	if err != nil {
		return nil, err
	}
	for _, n := range failed {
		var own []string
		text, err := os.ReadFile(j.path(failuresName(n)))
		if err == nil {
			err = json.Unmarshal(text, &own)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", j.path(failuresName(n)), err)
		}
		messages = append(messages, own...)
	}
	return slices.Compact(messages), nil
}
