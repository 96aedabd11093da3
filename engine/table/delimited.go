package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

var errNoHeader = errors.New("no row names the columns; put a header above the data, such as label,f0,f1")

// delimited is the rows of a CSV or TSV file, without what people put around them.
type delimited struct {
	splitter  *splitter
	header    row
	dataLine  int // the first line that can hold data
	notations []notation
	current   row
	ahead     *row
	warn      func(format string, args ...any)
}

func newDelimited(r io.Reader, l layout, warn func(string, ...any)) (*delimited, error) {
	d := &delimited{splitter: newSplitter(r, l.separator), warn: warn}
	if l.header < 0 {
		return nil, d.whyNoHeader(len(l.rows))
	}
	d.header, d.notations = l.rows[l.header], l.notations()
	d.dataLine = d.header.line + 1
	if l.hasUnitsRow() {
		d.dataLine = l.rows[l.header+2].line
	}
	return d, nil
}

// whyNoHeader prefers the fault that cut the sample short, if there was one.
func (d *delimited) whyNoHeader(sampled int) error {
	for range sampled + 1 {
		r, err := d.splitter.next()
		if errors.Is(err, io.EOF) && sampled == 0 {
			return errEmpty
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("line %d: %w", r.line, err)
		}
	}
	return errNoHeader
}

func (d *delimited) next() (err error) {
	if d.ahead != nil {
		d.current, d.ahead = *d.ahead, nil
	} else if d.current, err = d.nextData(); err != nil {
		return err
	}
	if isSummary(d.current.cells[0]) {
		if err := d.lookAhead(); err != nil {
			return err
		}
	}
	if cells, width := d.current.cells, len(d.header.cells); len(cells) > width && slices.ContainsFunc(cells[width:], isFilled) {
		return fmt.Errorf("the row has %d cells and the header %d; quote any cell that holds a %q", len(cells), width, d.splitter.separator)
	}
	return nil
}

// nextData passes over comments, and the header again where files were joined.
func (d *delimited) nextData() (row, error) {
	for {
		r, err := d.splitter.next()
		if err != nil {
			return r, err
		}
		isComment := isRemark(r.cells[0]) && count(r.cells, isFilled) == 1
		isHeader := slices.Equal(r.cells, d.header.cells) && !countsUp(r.cells)
		if r.line >= d.dataLine && !isComment && !isHeader {
			return r, nil
		}
	}
}

func isSummary(firstCell string) bool {
	words := [...]string{"total", "totals", "grand total", "sum", "average", "mean"}
	return slices.ContainsFunc(words[:], func(word string) bool {
		return len(word) == len(firstCell) && strings.EqualFold(word, firstCell)
	})
}

// lookAhead ends the table at the current row if no other follows it.
func (d *delimited) lookAhead() error {
	d.current = d.current.clone()
	ahead, err := d.nextData()
	switch {
	case err == nil:
		d.ahead = &ahead
	case errors.Is(err, io.EOF):
		d.warn("left out the last row, %q, as a summary", d.current.cells[0])
	default:
		d.current = ahead
	}
	return err
}

func (d *delimited) line() int  { return d.current.line }
func (d *delimited) width() int { return len(d.current.cells) }

func (d *delimited) text(column int) string {
	if column >= len(d.current.cells) {
		return ""
	}
	return unguard(d.current.cells[column])
}

func (d *delimited) number(column int) (float64, kind) {
	cell := ""
	if column < len(d.current.cells) {
		cell = d.current.cells[column]
	}
	return d.notations[column].parse(cell)
}
