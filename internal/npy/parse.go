package npy

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var errHeader = errors.New("the .npy header is damaged; copy or save the array again")

// literal is the unread part of a header, which is a Python dict.
type literal string

func (l *literal) accept(token string) bool {
	rest, found := strings.CutPrefix(strings.TrimLeft(string(*l), " \t\r\n"), token)
	*l = literal(rest)
	return found
}

func (l *literal) quoted() (text string, ok bool) {
	for _, quote := range []string{"'", `"`} {
		if l.accept(quote) {
			text, rest, closed := strings.Cut(string(*l), quote)
			*l = literal(rest)
			return text, closed
		}
	}
	return "", false
}

// list reads items between brackets, with commas between them and maybe after them.
func (l *literal) list(opening, closing string, item func() error) error {
	if !l.accept(opening) {
		return errHeader
	}
	for !l.accept(closing) {
		if err := item(); err != nil {
			return err
		}
		if !l.accept(",") && !strings.HasPrefix(string(*l), closing) {
			return errHeader
		}
	}
	return nil
}

func parseHeader(text string) (Header, error) {
	var (
		h    Header
		seen []string
		l    = literal(text)
	)
	err := l.list("{", "}", func() (err error) {
		key, ok := l.quoted()
		if !ok || !l.accept(":") || slices.Contains(seen, key) {
			return errHeader
		}
		seen = append(seen, key)
		switch key {
		case "descr":
			h.DType, err = l.dtype()
		case "shape":
			h.Shape, err = l.shape()
		case "fortran_order":
			if h.Fortran = l.accept("True"); !h.Fortran && !l.accept("False") {
				err = errHeader
			}
		default:
			err = errHeader
		}
		return err
	})
	if err == nil && (len(seen) != 3 || !h.fits()) {
		err = errHeader
	}
	return h, err
}

func (l *literal) shape() (shape []int64, err error) {
	err = l.list("(", ")", func() error {
		rest := strings.TrimLeft(string(*l), "0123456789")
		length, err := strconv.ParseInt(string(*l)[:len(*l)-len(rest)], 10, 64)
		if err != nil || len(shape) == maxAxes {
			return errHeader
		}
		shape = append(shape, length)
		*l = literal(strings.TrimPrefix(rest, "L")) // Python 2's long integers
		return nil
	})
	return shape, err
}

func (l *literal) dtype() (DType, error) {
	if descr, ok := l.quoted(); ok {
		return parseDType(descr)
	}
	var words []string
	err := l.list("[", "]", func() error {
		return l.list("(", ")", func() error {
			word, ok := l.quoted()
			if !ok {
				return errHeader
			}
			words = append(words, strings.ToLower(word))
			return nil
		})
	})
	pairs := []string{"re im", "real imag", "r i", "i q", "f0 f1"}
	if err != nil || len(words) != 4 || words[1] != words[3] || !slices.Contains(pairs, words[0]+" "+words[2]) {
		return DType{}, fmt.Errorf("%w: it holds records other than an I and a Q; save the field with the samples on its own", ErrType)
	}
	t, err := parseDType(words[1])
	if err == nil && !strings.ContainsRune("iuf", rune(t.Kind)) {
		err = errHeader
	}
	t.Pair, t.Bytes = true, 2*t.Bytes
	return t, err
}

func parseDType(descr string) (DType, error) {
	name := strings.TrimLeft(descr, "<>|=")
	if name == "" {
		return DType{}, errHeader
	}
	t := DType{Kind: name[0], BigEndian: descr[0] == '>'}
	t.Bytes, _ = strconv.Atoi(name[1:])
	var known bool
	switch t.Kind {
	case 'O':
		return t, ErrPickle
	case 'b':
		known = t.Bytes == 1
	case 'i', 'u':
		known = t.Bytes == 1 || t.Bytes == 2 || t.Bytes == 4 || t.Bytes == 8
	case 'f':
		known = t.Bytes == 2 || t.Bytes == 4 || t.Bytes == 8
	case 'c':
		known = t.Bytes == 8 || t.Bytes == 16
	case 'S', 'U':
		known = t.Bytes > 0 && t.Bytes < 1<<24
		if t.Kind == 'U' {
			t.Bytes *= 4
		}
	}
	if !known {
		return t, fmt.Errorf("%w: it is %.40q; save it with astype(numpy.complex64) or astype(numpy.float32)", ErrType, descr)
	}
	return t, nil
}
