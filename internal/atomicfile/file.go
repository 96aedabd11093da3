package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const bufferBytes = 64 << 10

// File is a buffered draft that takes its name on Commit.
type File struct {
	path   string // as the caller gave it
	target string // the regular file to replace; empty when writing in place
	draft  string // the draft's own name; empty while it has none
	file   *os.File
	buffer *bufio.Writer
}

// Write replaces path with what write writes. If write fails, path is untouched
// and its error is returned as it is.
func Write(path string, write func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := write(f); err != nil {
		return err
	}
	return f.Commit()
}

// Create starts a draft of path. Defer Close, and call Commit when it is whole.
func Create(path string) (*File, error) {
	f := &File{path: path}
	if err := f.open(); err != nil {
		f.Close()
		return nil, f.explain(err)
	}
	f.buffer = bufio.NewWriterSize(f.file, bufferBytes)
	return f, nil
}

func (f *File) open() error {
	old, err := os.Stat(f.path)
	if err != nil && (f.path == "" || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	target, isDescriptor := resolve(f.path)
	if isDescriptor || old != nil && !old.Mode().IsRegular() {
		// Appending suits both of the shell's redirections, > and >>.
		f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
		return err
	}
	f.target = target
	if old == nil {
		return f.openDraft(0o666)
	}
	if err := checkWritable(target); err != nil {
		return err
	}
	if err := f.openDraft(old.Mode().Perm()); err != nil {
		return err
	}
	// This undoes the umask. File systems without permissions refuse it, harmlessly.
	_ = f.file.Chmod(old.Mode().Perm())
	return nil
}

func (f *File) openDraft(mode fs.FileMode) (err error) {
	if f.file = openUnnamed(filepath.Dir(f.target), mode); f.file != nil {
		return nil
	}
	name := draftName(f.target)
	if f.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err == nil {
		f.draft = name
	}
	return err
}

// Write adds to the draft.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.buffer.Write(p)
	return n, f.explain(err)
}

// Seek moves within the draft. It fails on a file that is written in place.
func (f *File) Seek(offset int64, whence int) (int64, error) {
	if f.target == "" {
		return 0, f.explain(errors.ErrUnsupported)
	}
	if err := f.buffer.Flush(); err != nil {
		return 0, f.explain(err)
	}
	position, err := f.file.Seek(offset, whence)
	return position, f.explain(err)
}

// Commit puts the draft on the disk and gives it its name.
func (f *File) Commit() error {
	defer f.Close()
	return f.explain(f.commit())
}

func (f *File) commit() error {
	if err := f.buffer.Flush(); err != nil {
		return err
	}
	if f.target == "" {
		return f.file.Close()
	}
	if err := f.file.Sync(); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if f.draft == "" {
		name := draftName(f.target)
		if err := link(f.file, name); err != nil {
			return err
		}
		f.draft = name
	}
	if err := f.file.Close(); err != nil {
		return err
	}
	if err := os.Rename(f.draft, f.target); err != nil {
		return err
	}
	f.draft = ""
	syncFolder(filepath.Dir(f.target))
	return nil
}

// Close drops the draft, unless it was committed.
func (f *File) Close() error {
	if f.file != nil {
		f.file.Close()
	}
	if f.draft == "" {
		return nil
	}
	draft := f.draft
	f.draft = ""
	return os.Remove(draft)
}

// explain names the user's file instead of the draft.
func (f *File) explain(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", f.path, err)
}
