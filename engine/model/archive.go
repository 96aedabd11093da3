package model

import (
	"archive/zip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/internal/npy"
)

// archiveReader keeps the first error of many reads.
type archiveReader struct {
	zip        *zip.Reader
	room       int64
	withSample bool
	headerText []byte
	checksums  map[string]uint32 // of the arrays that were read
	err        error
}

func (a *archiveReader) require(holds bool, otherwise string) {
	if !holds && a.err == nil {
		a.err = errors.New(otherwise)
	}
}

func get[T npy.Number](a *archiveReader, name string, shape ...int) []T {
	_, data := getShaped[T](a, name, shape...)
	return data
}

// getShaped reads a finite array of some shape, in which -1 is any length.
func getShaped[T npy.Number](a *archiveReader, name string, want ...int) (shape []int, data []T) {
	if a.err != nil {
		return nil, nil
	}
	file, err := a.zip.Open(name + ".npy")
	if err == nil {
		defer file.Close()
		sum := crc32.NewIEEE()
		shape, data, err = npy.Read[T](io.TeeReader(file, sum), a.room)
		a.checksums[name+".npy"] = sum.Sum32()
	}
	switch {
	case err != nil:
	case !slices.EqualFunc(shape, want, func(has, wanted int) bool { return has == wanted || wanted < 0 }):
		err = fmt.Errorf("its shape is %v", shape)
	case slices.ContainsFunc(data, func(v T) bool { return v-v != 0 }): //nolint:staticcheck // only NaN and infinities leave something
		err = errors.New("it holds NaN or an infinity")
	}
	if a.room -= int64(len(data) * npy.TypeOf[T]().Bytes); err != nil {
		a.err = fmt.Errorf("%s.npy: %w", name, err)
	}
	return shape, data
}

// skip reads an array only for its checksum.
func (a *archiveReader) skip(name string) {
	if a.err != nil {
		return
	}
	file, err := a.zip.Open(name + ".npy")
	if err == nil {
		defer file.Close()
		sum, size := crc32.NewIEEE(), int64(0)
		size, err = io.Copy(sum, io.LimitReader(file, a.room))
		a.checksums[name+".npy"], a.room = sum.Sum32(), a.room-size
	}
	if err != nil {
		a.err = fmt.Errorf("%s.npy: %w", name, err)
	}
	a.require(a.room > 0, "its arrays are too large")
}

// archiveWriter keeps the first error of many writes.
type archiveWriter struct {
	zip       *zip.Writer
	bytes     int64
	checksums map[string]uint32
	err       error
}

func (a *archiveWriter) member(name string, write func(io.Writer) error) {
	if a.err != nil {
		return
	}
	// Floats barely compress, and stored ones load at once. The date is 1980's first.
	var w io.Writer
	if w, a.err = a.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, ModifiedDate: 1<<5 | 1}); a.err == nil { //nolint:staticcheck // Modified would add a time zone
		sum := crc32.NewIEEE()
		a.err = write(io.MultiWriter(w, sum))
		a.checksums[name] = sum.Sum32()
	}
}

func put[T npy.Number](a *archiveWriter, name string, data []T, shape ...int) {
	if len(shape) == 0 {
		shape = []int{len(data)}
	}
	a.bytes += int64(len(data) * npy.TypeOf[T]().Bytes)
	a.member(name+".npy", func(w io.Writer) error { return npy.Write(w, shape, data) })
}

func putMatrix(a *archiveWriter, name string, m compute.Matrix[float64]) {
	put(a, name, m.Data, m.Rows, m.Cols)
}
