package output

import (
	"io"
	"math"
	"strconv"
)

// lines buffers text, and writes only whole lines.
type lines struct {
	w      io.Writer
	buffer []byte
}

func (l *lines) endLine() error {
	const enoughBytes = 32 << 10
	if l.buffer = append(l.buffer, '\n'); len(l.buffer) < enoughBytes {
		return nil
	}
	return l.flush()
}

func (l *lines) flush() error {
	if len(l.buffer) == 0 {
		return nil
	}
	_, err := l.w.Write(l.buffer)
	l.buffer = l.buffer[:0]
	return err
}

func (l *lines) finish() error { return l.flush() }

// appendScalar appends an Int, a Bool or a float in full.
func appendScalar(dst []byte, kind Kind, v *value) []byte {
	switch kind {
	case Int:
		return strconv.AppendInt(dst, v.integer, 10)
	case Bool:
		return strconv.AppendBool(dst, v.integer != 0)
	case Float32:
		return appendFloat(dst, v.float, 32)
	}
	return appendFloat(dst, v.float, 64)
}

// appendFloat appends the fewest digits that read back as x, with an exponent
// only for very small and very large numbers.
func appendFloat(dst []byte, x float64, bits int) []byte {
	size := math.Abs(x)
	switch {
	case size < 1<<24 && x == math.Trunc(x): // counts are common, and far quicker this way
		return strconv.AppendInt(dst, int64(x), 10)
	case size < 1e-5 || size >= 1e16:
		return strconv.AppendFloat(dst, x, 'e', -1, bits)
	}
	return strconv.AppendFloat(dst, x, 'f', -1, bits)
}
