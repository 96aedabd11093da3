package recording

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/rfprint/rfprint/internal/npy"
)

func describeNPY(c content, h Hints) (*layout, error) {
	v := numpyVariable(c, whole)
	switch {
	case v.err != nil:
		return nil, v.err
	case v.texts != nil:
		return nil, errors.New("the array holds text, not samples")
	}
	if v.i.offset+v.items()*v.i.step < c.size {
		h.warnf("more bytes follow the array, and are left out")
	}
	return v.layout("npy", 0, h)
}

// isNPZ tells NumPy's zip files from archives of recordings.
func isNPZ(c content) bool {
	members, _ := listZip(c)
	for _, m := range members {
		if extension(m.name) != "npy" {
			return false
		}
	}
	return true
}

func describeNPZ(c content, h Hints) (*layout, error) {
	members, err := listZip(c)
	if err != nil {
		return nil, err
	}
	if len(members) > maxVariables {
		return nil, errVariables
	}
	var variables []variable
	for _, m := range members {
		if extension(m.name) != "npy" {
			continue
		}
		v := variable{err: m.err}
		if m.err == nil {
			v = numpyVariable(c, m.view)
		}
		v.name, v.compressed = stem(m.name), m.compressed
		// Damage must not make another variable pass for the samples.
		if v.err != nil && !errors.Is(v.err, npy.ErrPickle) && !errors.Is(v.err, npy.ErrType) {
			return nil, fmt.Errorf("%.80q: %w", v.name, v.err)
		}
		variables = append(variables, v)
	}
	if len(variables) == 0 {
		return nil, errors.New("it is a zip file with no NumPy array; if it holds recordings, name it .zip")
	}
	return describeVariables(c, "npz", variables, h)
}

func numpyVariable(outer content, find view) variable {
	c := find(outer)
	header, err := npy.ReadHeader(c.reader())
	if err != nil {
		return variable{err: err, unreadBytes: c.size}
	}
	itemBytes := int64(header.Bytes)
	if header.Items()*itemBytes > c.size-header.Offset {
		return variable{err: errCutShort}
	}
	v := variable{array: array{shape: header.Shape, fortran: header.Fortran, iView: find, qView: find}}
	kind, bytes, isComplex := header.Kind, header.Bytes, header.Kind == 'c' || header.Pair
	if isComplex {
		bytes /= 2
	}
	switch kind {
	case 'c':
		kind = floating
	case 'b':
		kind = unsigned
	case 'S', 'U':
		v.i = plane{offset: header.Offset, step: itemBytes}
		v.texts = numpyTexts(v, header.DType)
		return v
	}
	v.class = newNumber(kind, bytes, header.BigEndian)
	v.i = plane{v.class, header.Offset, itemBytes}
	if isComplex {
		v.q = plane{v.class, header.Offset + int64(bytes), itemBytes}
	}
	return v
}

// numpyTexts reads strings, which are bytes or UTF-32, padded with zeros.
func numpyTexts(v variable, t npy.DType) func(content, func([]byte) error) error {
	return func(c content, yield func([]byte) error) error {
		if t.Bytes > windowBytes {
			return errLabels
		}
		var text []byte
		codePoint := newNumber(unsigned, 4, t.BigEndian)
		return v.eachItem(c, v.items(), func(item []byte) error {
			if t.Kind == 'U' {
				for text = text[:0]; len(item) > 0; item = item[4:] {
					text = utf8.AppendRune(text, rune(codePoint.word(item)))
				}
				item = text
			}
			return yield(bytes.TrimRight(item, "\x00"))
		})
	}
}
