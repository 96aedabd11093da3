package npy

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/rfprint/rfprint/internal/lists"
)

// Number is an item that is read and written as it lies in memory, which is
// little-endian on every system that rfprint builds for.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64 | ~complex64 | ~complex128
}

// TypeOf returns the type that Write gives an array of T.
func TypeOf[T Number]() DType {
	t := reflect.TypeFor[T]()
	// Go's kinds start with NumPy's letters: int, uint, float, complex.
	return DType{Kind: t.Kind().String()[0], Bytes: int(t.Size())}
}

// Write writes data as an array of the given shape, in C order.
func Write[T Number](w io.Writer, shape []int, data []T) error {
	items := 1
	for _, length := range shape {
		items *= length
	}
	if items != len(data) || slices.ContainsFunc(shape, func(length int) bool { return length < 0 }) {
		return fmt.Errorf("%d values do not make an array of shape %v", len(data), shape)
	}
	if _, err := w.Write(header(TypeOf[T](), shape, 0)); err != nil {
		return err
	}
	_, err := w.Write(lists.Bytes(data))
	return err
}

// Read reads an array that Write wrote: of exactly type T, in C order, with at
// most maxBytes of items. It reads to the end, so a zip member's checksum is
// checked, and refuses bytes after the array.
func Read[T Number](r io.Reader, maxBytes int64) (shape []int, data []T, err error) {
	h, err := ReadHeader(r)
	if err != nil {
		return nil, nil, err
	}
	return ReadItems[T](r, h, maxBytes)
}

// ReadItems is Read for a caller that has read the header to learn the type.
func ReadItems[T Number](r io.Reader, h Header, maxBytes int64) (shape []int, data []T, err error) {
	switch want := TypeOf[T](); {
	case h.DType != want:
		return nil, nil, fmt.Errorf("the array's type is %s, not %s", h.DType, want)
	case h.Fortran && len(h.Shape) > 1:
		return nil, nil, errors.New("the array is in Fortran order, not C order")
	case h.Items()*int64(h.Bytes) > maxBytes:
		return nil, nil, fmt.Errorf("the array of shape %v is over the limit of %d bytes", h.Shape, maxBytes)
	}
	// Growing with what arrives keeps a false header from claiming memory.
	const firstItems = 1 << 18
	for items := int(h.Items()); len(data) < items; {
		from := len(data)
		more := min(items-from, max(firstItems, 3*from))
		data = slices.Grow(data, more)[:from+more]
		if _, err := io.ReadFull(r, lists.Bytes(data[from:])); err != nil {
			return nil, nil, cutShort(err)
		}
	}
	if _, err := io.ReadFull(r, make([]byte, 1)); err == nil {
		return nil, nil, errors.New("more bytes follow the array")
	} else if !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	for _, length := range h.Shape {
		shape = append(shape, int(length))
	}
	return shape, data, nil
}
