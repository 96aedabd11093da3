package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

// Limits on a header.
const (
	maxHeaderBytes = 64 << 10
	maxAxes        = 64
)

// ErrPickle is returned for an array of Python objects.
var ErrPickle = errors.New("the array holds pickled Python objects, which are not safe to read; save it with astype(numpy.complex64), or astype(str) for labels")

// ErrType is wrapped by the error for a valid array of a type that is not read.
var ErrType = errors.New("the array's type is not read")

// DType is the type of an array's items.
type DType struct {
	Kind      byte // NumPy's letter: b, i, u, f, c, S or U
	Bytes     int  // of one item
	BigEndian bool
	Pair      bool // the item is a record of two numbers of this kind, I then Q
}

// Header describes an array.
type Header struct {
	DType
	Fortran bool // the first axis varies fastest
	Shape   []int64
	Offset  int64 // of the first item
}

// Items returns the number of items. Times Bytes, it fits an int64.
func (h Header) Items() int64 {
	items := int64(1)
	for _, length := range h.Shape {
		items *= length
	}
	return items
}

// ReadHeader reads up to the first item, and no further.
func ReadHeader(r io.Reader) (Header, error) {
	var start [12]byte
	if _, err := io.ReadFull(r, start[:10]); err != nil {
		return Header{}, cutShort(err)
	}
	if string(start[:len(Magic)]) != Magic {
		return Header{}, errors.New("not a NumPy array: its first bytes are not those of a .npy file")
	}
	prefix := 10
	switch start[6] {
	case 1:
	case 2, 3:
		prefix = 12
		if _, err := io.ReadFull(r, start[10:]); err != nil {
			return Header{}, cutShort(err)
		}
	default:
		return Header{}, fmt.Errorf(".npy version %d is unknown; versions 1 to 3 are read", start[6])
	}
	length := binary.LittleEndian.Uint32(start[8:])
	if length > maxHeaderBytes {
		return Header{}, fmt.Errorf("the .npy header claims %d bytes, over the limit of %d", length, maxHeaderBytes)
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(r, text); err != nil {
		return Header{}, cutShort(err)
	}
	h, err := parseHeader(string(text))
	h.Offset = int64(prefix + len(text))
	return h, err
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the array is cut short; copy or save it again")
	}
	return err
}

// header returns a version 1 header of at least minBytes, for little-endian
// items in C order.
func header(t DType, shape []int, minBytes int) []byte {
	axes := make([]string, len(shape))
	for i, length := range shape {
		axes[i] = strconv.Itoa(length)
	}
	tuple := strings.Join(axes, ", ")
	if len(shape) == 1 {
		tuple += ","
	}
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", t, tuple)
	const prefix, alignment = 10, 64
	total := max(minBytes, (prefix+len(text)+alignment)/alignment*alignment)
	b := binary.LittleEndian.AppendUint16([]byte(Magic+"\x01\x00"), uint16(total-prefix))
	return fmt.Appendf(b, "%-*s\n", total-prefix-1, text)
}

// String returns NumPy's name for the type, such as <f4.
func (t DType) String() string {
	order, size := '<', t.Bytes
	if t.BigEndian {
		order = '>'
	}
	if t.Pair {
		size /= 2
	}
	if size == 1 || t.Kind == 'S' {
		order = '|'
	}
	if t.Kind == 'U' {
		size /= 4
	}
	name := fmt.Sprintf("%c%c%d", order, t.Kind, size)
	if t.Pair {
		return name + "," + name
	}
	return name
}

func (h Header) fits() bool {
	total := int64(h.Bytes)
	for _, length := range h.Shape {
		if length > 0 && total > math.MaxInt64/2/length {
			return false
		}
		total *= max(length, 1)
	}
	return true
}
