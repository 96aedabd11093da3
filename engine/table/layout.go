package table

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// sampleRows is how many rows are looked at to learn a file's layout.
const sampleRows = 200

// layout is one reading of the top of a delimited file.
type layout struct {
	separator byte
	rows      []row
	header    int // an index into rows; -1 if there is no header
	known     int // how many of the header's names mean something to the reader
	splitRows int // how many rows the separator splits
}

// findLayout tries each separator, and keeps the one that gives the most
// familiar header or, failing that, splits the most rows. The comma comes last,
// since it also splits rows that have decimal commas.
func findLayout(head []byte, whole bool, isKnown func(name string) bool) layout {
	best := layout{separator: ',', header: -1, known: -1}
	for _, separator := range []byte("\t;|,") {
		if separator != ',' && bytes.IndexByte(head, separator) < 0 {
			continue
		}
		l := sampleLayout(head, whole, separator)
		l.findHeader(isKnown)
		if l.known > best.known || l.known == best.known && (l.splitRows > best.splitRows || best.splitRows == 0) {
			best = l
		}
	}
	return best
}

func sampleLayout(head []byte, whole bool, separator byte) layout {
	if !whole {
		head = head[:bytes.LastIndexAny(head, "\r\n")+1]
	}
	l := layout{separator: separator, header: -1}
	for s := newSplitter(bytes.NewReader(head), separator); len(l.rows) < sampleRows; {
		r, err := s.next()
		if err != nil {
			break // reading the rows in earnest will report it
		}
		l.rows = append(l.rows, r.clone())
		if len(r.cells) > 1 {
			l.splitRows++
		}
	}
	return l
}

func count(cells []string, holds func(string) bool) (n int) {
	for _, cell := range cells {
		if holds(cell) {
			n++
		}
	}
	return n
}

// findHeader passes over titles and group names. Of the rows above the first
// numbers that are about as full as the data, the header is the one with the
// most known names, and then the fullest. A title may hold a number, such as a
// year, so a short row of numbers does not end the search.
func (l *layout) findHeader(isKnown func(string) bool) {
	usual, bestFilled := l.usualFill(), 0
	for i, r := range l.rows {
		names := headerNames(r.cells)
		filled, known := count(names, isFilled), count(names, isKnown)
		followsIndex := names[0] == "" && known > 0 // pandas leaves its index unnamed
		if filled < usual-1 || filled < min(2, usual) && !followsIndex {
			continue
		}
		isData := 2*count(names, isNumber) >= filled && !countsUp(names)
		if isData && (known == 0 || l.header >= 0) {
			if max(filled, bestFilled) >= usual {
				return
			}
		} else if l.header < 0 || known > l.known || known == l.known && filled > bestFilled {
			l.header, l.known, bestFilled = i, known, filled
		}
	}
}

// usualFill is the median number of filled cells in the sample's later rows.
func (l *layout) usualFill() int {
	var fills []int
	for _, r := range l.rows[len(l.rows)/2:] {
		fills = append(fills, count(r.cells, isFilled))
	}
	if fills == nil {
		return 0
	}
	slices.Sort(fills)
	return fills[len(fills)/2]
}

// countsUp reports whether a row is 0, 1, 2..., as pandas names an array's columns.
func countsUp(cells []string) bool {
	if cells[0] == "" {
		cells = cells[1:]
	}
	for i, cell := range cells {
		if cell != strconv.Itoa(i) {
			return false
		}
	}
	return len(cells) > 1
}

// headerNames cleans a row's cells, and drops the comment mark that NumPy puts before a header.
func headerNames(cells []string) []string {
	names := make([]string, len(cells))
	for i, cell := range cells {
		names[i] = CleanLabel(unguard(cell))
	}
	if names[0] != "#" {
		names[0] = strings.TrimLeft(names[0], "# ")
	}
	return names
}

// hasUnitsRow reports whether the row below the header has words only where the
// next row has numbers.
func (l *layout) hasUnitsRow() bool {
	if len(l.rows) < l.header+3 {
		return false
	}
	units, data := l.rows[l.header+1].cells, l.rows[l.header+2].cells
	for i, cell := range units {
		if isFilled(cell) && (isNumber(cell) || isMissing(cell) && cell != "-" || i >= len(data) || !isNumber(data[i])) {
			return false
		}
	}
	return true
}

// notations gives each column the decimal mark that its own cells prove, or
// else the one that most of the file has, or else the separator's usual one.
func (l *layout) notations() []notation {
	columns := make([]notation, len(l.rows[l.header].cells))
	commaLead := 0
	for _, r := range l.rows[l.header+1:] {
		for i, cell := range r.cells[:min(len(r.cells), len(columns))] {
			if columns[i].certain {
				continue
			}
			switch mark := decimalMark(cell); mark {
			case ',':
				columns[i], commaLead = notation{mark, true}, commaLead+1
			case '.':
				columns[i], commaLead = notation{mark, true}, commaLead-1
			}
		}
	}
	usual := notation{decimal: '.', certain: commaLead != 0}
	if commaLead > 0 || commaLead == 0 && l.separator == ';' {
		usual.decimal = ','
	}
	for i := range columns {
		if !columns[i].certain {
			columns[i] = usual
		}
	}
	return columns
}
