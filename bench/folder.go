package bench

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/internal/npy"
)

// folder holds one workload's files.
type folder string

func (w Workload) makeFolder() (f folder, remove func(), err error) {
	switch {
	case w.keepIn != "":
		path := filepath.Join(w.keepIn, w.Name)
		return folder(path), func() {}, os.MkdirAll(path, 0o777)
	case w.onDisk:
		path, err := os.MkdirTemp("", "rfprint-bench-")
		return folder(path), func() { os.RemoveAll(path) }, err
	}
	return "", func() {}, nil
}

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) write(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o777); err != nil {
		return err
	}
	return os.WriteFile(f.path(name), data, 0o666)
}

// save writes name.npy, as a vector unless a shape is given.
func save[T npy.Number](f folder, name string, data []T, shape ...int) error {
	if shape == nil {
		shape = []int{len(data)}
	}
	file, err := os.Create(f.path(name + ".npy"))
	if err != nil {
		return err
	}
	return errors.Join(npy.Write(file, shape, data), file.Close())
}

func saveMatrix[T compute.Element](f folder, name string, x compute.Matrix[T]) error {
	return save(f, name, x.Data, x.Rows, x.Cols)
}

func saveIndices(f folder, name string, indices []int) error {
	wide := make([]int64, len(indices))
	for i, index := range indices {
		wide[i] = int64(index)
	}
	return save(f, name, wide)
}
