package batch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

var errOutside = errors.New("it lies outside the folders that the worker was started with")

// Fence is the folders that a worker may touch.
type Fence []string

// NewFence returns a fence around some folders.
func NewFence(folders ...string) (f Fence, err error) {
	for _, folder := range folders {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("%s: there is no such folder", folder)
		}
		if folder, err = filepath.Abs(folder); err == nil {
			folder, err = filepath.EvalSymlinks(folder)
		}
		if err != nil {
			return nil, err
		}
		f = append(f, folder)
	}
	return f, nil
}

// check fails unless a file exists, and lies inside once its links are followed.
func (f Fence) check(path string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	for _, folder := range f {
		if inner, err := filepath.Rel(folder, target); err == nil && filepath.IsLocal(inner) {
			return nil
		}
	}
	return fmt.Errorf("%s: %w", path, errOutside)
}

// checkNew fails unless a file that is written at path would lie inside. A nil fence allows all.
func (f Fence) checkNew(path string) error {
	if f == nil {
		return nil
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: a link or a folder is in the way of the output; remove it", path)
	}
	return f.check(filepath.Dir(path))
}
