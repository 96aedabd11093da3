package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rfprint/rfprint/internal/words"
)

var errEmpty = errors.New("the table is empty")

// cursor is the current row of a table in some format.
type cursor interface {
	next() error // io.EOF at the end
	line() int
	width() int             // how many columns the row reaches
	text(column int) string // good until next
	number(column int) (float64, kind)
}

// Sheet reads any table row by row. Its errors name the file and the line.
type Sheet struct {
	name   string
	warn   func(string)
	header header
	rows   cursor
	texts  map[string]string
}

// NewSheet reads the top of a table, and tells its format from what it finds.
// The text is UTF-8, or UTF-16 with a byte-order mark.
func NewSheet(name string, r io.Reader, o Options) (*Sheet, error) {
	wanted := newHeader(append([]string{o.Label}, o.Columns...))
	return newSheet(name, r, o.Warn, func(name string) bool {
		k := key(name)
		return k != "" && (isBookkeeping(k) || wanted.byKey[k] != nil && !isNumber(name))
	})
}

// newSheet takes for the header the row with the most names that isKnown.
func newSheet(name string, r io.Reader, warn func(string), isKnown func(name string) bool) (*Sheet, error) {
	s := &Sheet{name: name, warn: warn, texts: map[string]string{}}
	if err := s.start(asUTF8(r), isKnown); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return s, nil
}

func (s *Sheet) start(r io.Reader, isKnown func(string) bool) error {
	head, whole, err := readHead(r)
	if err != nil {
		return err
	}
	if err := refuseBinary(head); err != nil {
		return err
	}
	r = io.MultiReader(bytes.NewReader(head), r)
	if isJSON(head) {
		s.header = newHeader(nil)
		s.rows = newObjects(r, head, &s.header)
		return nil
	}
	rows, err := newDelimited(r, findLayout(head, whole, isKnown), s.warnf)
	if err != nil {
		return err
	}
	s.header, s.rows = newHeader(headerNames(rows.header.cells)), rows
	if i := slices.IndexFunc(s.header.names, func(name string) bool { return !utf8.ValidString(name) }); i >= 0 {
		return notUTF8(s.header.names[i])
	}
	return nil
}

func (s *Sheet) warnf(format string, args ...any) {
	if s.warn != nil {
		s.warn(s.name + ": " + fmt.Sprintf(format, args...))
	}
}

// Errorf returns an error about the current row.
func (s *Sheet) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: line %d: %w", s.name, s.rows.line(), fmt.Errorf(format, args...))
}

// Columns returns the columns' names. In JSON Lines, later rows can add to them.
func (s *Sheet) Columns() []string { return s.header.names }

// Find returns the one column that has a role, or -1 if there is none.
func (s *Sheet) Find(role Role) (int, error) {
	column, err := s.header.find(role...)
	if err != nil {
		return -1, fmt.Errorf("%s: %w", s.name, err)
	}
	return column, nil
}

// FindLabel returns the column of this name, which must exist. With no name it
// returns the label or device column, or -1.
func (s *Sheet) FindLabel(name string) (int, error) {
	if name == "" {
		column, err := s.Find(LabelRole)
		if err != nil {
			return -1, fmt.Errorf("%w, or choose one with --label NAME", err)
		}
		return column, nil
	}
	column, err := s.Find(Role{name})
	if err == nil && column < 0 {
		err = fmt.Errorf("%s: --label names the column %q, but the columns are %s", s.name, name, words.List(s.Columns()))
	}
	return column, err
}

// Next moves to the next row. It returns io.EOF after the last.
func (s *Sheet) Next() error {
	err := s.rows.next()
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return s.Errorf("%w", err)
}

// Text returns a cell of the current row as it stands, less the spaces around
// it. Column -1 is empty.
func (s *Sheet) Text(column int) string {
	if column < 0 {
		return ""
	}
	return strings.Clone(strings.TrimSpace(s.rows.text(column)))
}

// Label is Text for a name that many rows share. See [CleanLabel].
func (s *Sheet) Label(column int) (string, error) {
	if column < 0 {
		return "", nil
	}
	cell := s.rows.text(column)
	if label, seen := s.texts[cell]; seen {
		return label, nil
	}
	if !utf8.ValidString(cell) {
		return "", s.Errorf("%w", notUTF8(cell))
	}
	cell = strings.Clone(cell)
	s.texts[cell] = CleanLabel(cell)
	return s.texts[cell], nil
}

// Count returns a cell that counts samples or rows, or -1 if it is empty.
func (s *Sheet) Count(column int) (int64, error) {
	if column < 0 {
		return -1, nil
	}
	if n, err := strconv.ParseInt(s.rows.text(column), 10, 64); err == nil && n >= 0 {
		return n, nil
	}
	value, k := s.rows.number(column)
	cell := strings.TrimSpace(s.rows.text(column))
	mayBeThousands := value > 0 && value < 1000 && (strings.HasSuffix(cell, ".000") || strings.HasSuffix(cell, ",000"))
	switch {
	case k == missing:
		return -1, nil
	case k == number && !mayBeThousands && value >= 0 && value <= 1<<53 && value == math.Trunc(value):
		return int64(value), nil
	}
	return -1, s.Errorf("%s is %.40q; give a whole number from 0 up, in plain digits", s.header.title(column), cell)
}

// Measurements names the columns, other than the label's, that might be features
// to judge by the current row.
func (s *Sheet) Measurements(label int) (names []string) {
	for column, name := range s.Columns() {
		if _, k := s.rows.number(column); k != text && column != label && !isBookkeeping(key(name)) {
			names = append(names, name)
		}
	}
	return names
}

// badCell explains why a cell of the current row is no number.
func (s *Sheet) badCell(column int, k kind) error {
	title, cell := s.header.title(column), s.rows.text(column)
	if k == ambiguous {
		return s.Errorf("%q in %q could have decimals or thousands; save the numbers without thousands separators, or with more decimals", cell, title)
	}
	return s.Errorf("%.40q in %q is not a number; correct the cell, or empty it", cell, title)
}

// shortRow explains a row that ends before a feature.
func (s *Sheet) shortRow() error {
	return s.Errorf("the row has %d cells and the header %d; was the file cut short?", s.rows.width(), len(s.Columns()))
}
