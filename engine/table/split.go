package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"
)

var errLongRow = fmt.Errorf("a row is longer than %d MiB; is this a table, and are its quotes closed?", maxRowBytes>>20)

// splitter cuts delimited text into rows of cells. Unlike encoding/csv it
// allocates nothing for a row, bounds a row's size, and takes bare carriage
// returns, spaces around quotes and a quote inside an unquoted cell.
type splitter struct {
	lines     *bufio.Scanner
	separator byte
	linesRead int
	cells     []string
	unquoted  []byte
}

// row is a line of cells, or several lines if a quoted cell holds line ends.
type row struct {
	cells []string
	line  int
}

func (r row) clone() row {
	r.cells = slices.Clone(r.cells)
	for i, cell := range r.cells {
		r.cells[i] = strings.Clone(cell)
	}
	return r
}

func newSplitter(r io.Reader, separator byte) *splitter {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 64<<10), maxRowBytes)
	lines.Split(scanLine)
	return &splitter{lines: lines, separator: separator}
}

// scanLine ends a line at LF, CRLF or CR.
func scanLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	advance, line, err = bufio.ScanLines(data, atEOF)
	searched := line
	if advance == 0 {
		searched = data[:max(0, len(data)-1)] // a last CR may be half of a CRLF
	}
	if at := bytes.IndexByte(searched, '\r'); at >= 0 {
		return at + 1, data[:at], nil
	}
	return advance, line, err
}

// view returns bytes as a string that is good only until they change.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func (s *splitter) nextLine() (string, error) {
	if s.lines.Scan() {
		s.linesRead++
		return view(s.lines.Bytes()), nil
	}
	return "", endOf(s.lines)
}

// endOf says why a scanner stopped.
func endOf(scanner *bufio.Scanner) error {
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return errLongRow
	}
	return cmp.Or(scanner.Err(), io.EOF)
}

// next returns the next row that holds anything, good until the next call.
func (s *splitter) next() (row, error) {
	for {
		first := s.linesRead + 1
		line, err := s.nextLine()
		if err == nil {
			err = s.split(line)
		}
		if err != nil || slices.ContainsFunc(s.cells, isFilled) {
			return row{cells: s.cells, line: first}, err
		}
	}
}

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

func (s *splitter) split(line string) error {
	s.cells = s.cells[:0]
	if strings.IndexByte(line, '"') >= 0 {
		return s.splitQuoted(line)
	}
	cells := s.cells
	for len(cells) < maxColumns {
		at := strings.IndexByte(line, s.separator)
		if at < 0 {
			s.cells = append(cells, line)
			return nil
		}
		cells, line = append(cells, line[:at]), line[at+1:]
	}
	return errManyColumns
}

var errManyColumns = fmt.Errorf("there are more than %d columns", maxColumns)

func (s *splitter) splitQuoted(line string) (err error) {
	s.unquoted = s.unquoted[:0]
	for more := true; more; {
		if len(s.cells) == maxColumns {
			return errManyColumns
		}
		from := len(s.unquoted)
		inside, quoted := strings.CutPrefix(strings.TrimLeft(line, " "), `"`)
		if quoted {
			if line, err = s.readToClosingQuote(inside); err != nil {
				return err
			}
		}
		var cell string
		cell, line, more = strings.Cut(line, string(s.separator))
		if !quoted {
			s.unquoted = append(s.unquoted, cell...)
		} else if isFilled(cell) {
			return fmt.Errorf("%.20q follows a closing quote; double any quote inside a quoted cell", cell)
		}
		s.cells = append(s.cells, view(s.unquoted[from:]))
	}
	return nil
}

// readToClosingQuote appends a quoted cell's text, and returns the rest of its last line.
func (s *splitter) readToClosingQuote(line string) (rest string, err error) {
	for len(s.unquoted) <= maxRowBytes {
		before, after, found := strings.Cut(line, `"`)
		s.unquoted = append(s.unquoted, before...)
		switch {
		case !found:
			s.unquoted = append(s.unquoted, '\n')
			if line, err = s.nextLine(); errors.Is(err, io.EOF) {
				return "", errors.New("a quote is never closed")
			} else if err != nil {
				return "", err
			}
		case strings.HasPrefix(after, `"`):
			s.unquoted, line = append(s.unquoted, '"'), after[1:]
		default:
			return after, nil
		}
	}
	return "", errLongRow
}
