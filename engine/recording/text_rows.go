package recording

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// dialect is how a text file writes a row of numbers.
type dialect struct {
	separator string // a space stands for any run of them
	skipped   int    // leading cells that are not samples
}

// textTop is what the first lines of a text file say.
type textTop struct {
	dialect
	header  [][]string // the cells of the lines above the numbers
	columns int
	values  int // how many were seen, in rows that follow one another
}

// lines reads the lines of a text file that are not blank.
type lines struct {
	scanner  *bufio.Scanner
	searched int // bytes of the next line that hold no line end
	number   int
	text     string
}

func newLines(c content) *lines {
	l := &lines{scanner: bufio.NewScanner(utf8Text(c))}
	l.scanner.Buffer(nil, maxLineBytes)
	l.scanner.Split(l.split)
	return l
}

// split ends a line at LF, CR LF or CR. Unlike bufio.ScanLines, it takes linear
// time over a long line that arrives in pieces.
func (l *lines) split(data []byte, atEOF bool) (int, []byte, error) {
	for end := l.searched; end < len(data)-1; end++ {
		if data[end] == '\n' || data[end] == '\r' && data[end+1] != '\n' {
			l.searched = 0
			return end + 1, data[:end], nil
		}
	}
	if l.searched = max(0, len(data)-1); atEOF && len(data) > 0 {
		l.searched = 0
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (l *lines) next() bool {
	for l.scanner.Scan() {
		l.number++
		if l.text = strings.TrimRight(l.scanner.Text(), ",; \t\r\n\x1a"); l.text != "" {
			return true
		}
	}
	return false
}

func (l *lines) err() error {
	if errors.Is(l.scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is over the limit of %d MiB; save one sample a line", l.number+1, maxLineBytes>>20)
	}
	return l.scanner.Err()
}

// cells appends the cells of a line, without their quotes.
func (d dialect) cells(dst []string, line string) []string {
	for more := true; more; {
		var cell string
		if d.separator == " " {
			line = strings.TrimLeft(line, " ")
		}
		cell, line, more = strings.Cut(line, d.separator)
		dst = append(dst, strings.Trim(strings.TrimSpace(cell), `"`))
	}
	return dst
}

// numbers appends the values among cells, and reports whether all are numbers.
func (d dialect) numbers(dst []complex128, cells []string) ([]complex128, bool) {
	for _, cell := range cells[min(d.skipped, len(cells)):] {
		value, ok := parseCell(cell)
		if !ok {
			return dst, false
		}
		dst = append(dst, value)
	}
	return dst, len(dst) > 0
}

// parseCell reads a number, with either decimal mark, or a complex one as NumPy
// and MATLAB write it.
func parseCell(cell string) (complex128, bool) {
	cell = strings.Replace(cell, ",", ".", 1)
	if value, err := strconv.ParseFloat(cell, 64); err == nil {
		return complex(value, 0), true
	}
	if !strings.ContainsAny(cell, "ij") {
		return 0, false
	}
	value, err := strconv.ParseComplex(strings.Replace(cell, "j", "i", 1), 128)
	return value, err == nil
}

// row returns how many numbers a line holds, or 0 if it holds anything else.
func (d dialect) row(line string) int {
	if values, ok := d.numbers(nil, d.cells(nil, line)); ok {
		return len(values)
	}
	return 0
}

var errNoWaveform = errors.New("it is text with no rows of numbers; export the waveform as CSV, with one sample a line and no column of words")

// readTop finds where the numbers start: at the first two rows of equal length.
func readTop(c content) (textTop, error) {
	var (
		top   []string
		size  int
		input = newLines(c)
	)
	for len(top) < maxHeaderLines && (size < maxHeaderBytes || len(top) < 2) && input.next() {
		top, size = append(top, input.text), size+len(input.text)
	}
	for at := range top {
		for _, d := range dialectsOf(top[at:]) {
			t := textTop{dialect: d, columns: d.row(top[at])}
			for _, line := range top[at:] {
				if t.columns == 0 || d.row(line) != t.columns {
					break
				}
				t.values += t.columns
			}
			isLongRow := t.columns > mostChannelColumns
			if t.values > t.columns || isLongRow {
				for at > 0 && t.endsInDamagedRow(top[:at]) { // it must not pass for a header
					at--
				}
				for _, line := range top[:at] {
					t.header = append(t.header, d.cells(nil, strings.TrimLeft(line, "#% ")))
				}
				return t, nil
			}
		}
	}
	return textTop{}, cmp.Or(input.err(), errNoWaveform)
}

func (t textTop) endsInDamagedRow(lines []string) bool {
	last := len(lines) - 1
	cells := t.cells(nil, lines[last])
	_, startsWithNumber := parseCell(cells[0])
	_, endsInNumber := parseCell(cells[len(cells)-1])
	isUnderNames := last > 0 && strings.HasPrefix(strings.ToLower(lines[last-1]), "time")
	return len(cells) == t.columns && (startsWithNumber || endsInNumber && isUnderNames)
}

// dialectsOf lists the ways in which rows may be written, the likeliest first.
func dialectsOf(rows []string) (dialects []dialect) {
	if strings.HasPrefix(strings.TrimPrefix(rows[0], `"`), "Record Length") { // Tektronix puts its header beside the rows
		dialects = append(dialects, dialect{",", 3})
	}
	for _, separator := range []string{";", "\t", `","`, ","} {
		if strings.Contains(rows[0], separator) && (separator != "," || !slices.ContainsFunc(rows, provesDecimalComma)) {
			dialects = append(dialects, dialect{separator: separator})
		}
	}
	return append(dialects, dialect{separator: " "})
}

// provesDecimalComma reports whether a line, such as 1,05, cannot be two numbers.
func provesDecimalComma(line string) bool {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(line, " +-"), ",")
	return whole == leadingDigits(whole) && len(leadingDigits(fraction)) > 1 && fraction[0] == '0' &&
		!strings.ContainsAny(fraction, ",.")
}

// rows reads the numbers of a text file.
type rows struct {
	*lines
	top    textTop
	cells  []string
	values []complex128
	fault  error
}

func (t textTop) rows(c content) *rows {
	r := &rows{lines: newLines(c), top: t}
	for range t.header {
		r.lines.next()
	}
	return r
}

func (r *rows) next() bool {
	for r.lines.next() {
		if r.text == "#" || strings.HasPrefix(r.text, "# ") {
			continue
		}
		var ok bool
		r.cells = r.top.cells(r.cells[:0], r.text)
		r.values, ok = r.top.numbers(r.values[:0], r.cells)
		if ok && len(r.values) == r.top.columns && !slices.ContainsFunc(r.values, func(z complex128) bool { return isNotFinite(complex64(z)) }) {
			return true
		}
		r.fault = fmt.Errorf("line %d (%.60q) is not %d finite numbers like the rows above it; mend or remove it", r.number, r.text, r.top.columns)
		return false
	}
	r.fault = r.err()
	return false
}
