package table

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/internal/words"
)

// Read loads the table in a file.
func Read(path string, o Options) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Parse(path, file, o)
}

// Parse loads a table from a stream. The name is for messages.
func Parse(name string, r io.Reader, o Options) (*Table, error) {
	sheet, err := NewSheet(name, r, o)
	if err != nil {
		return nil, err
	}
	l := loader{sheet: sheet, options: o, table: &Table{Name: name}, shortest: math.MaxInt}
	for {
		if err := sheet.Next(); errors.Is(err, io.EOF) {
			return l.finish()
		} else if err != nil {
			return nil, err
		}
		if err := l.addRow(); err != nil {
			return nil, err
		}
	}
}

// loader gathers every column that might be a feature, since only the whole
// file shows which are.
type loader struct {
	sheet   *Sheet
	options Options
	table   *Table

	label, session int
	candidates     []candidate
	columnsSeen    int
	blocks         []compute.Matrix[float64] // in blocks, so that growing copies nothing
	rows           int

	shortest    int
	shortestErr error
}

// candidate is a column that might be a feature.
type candidate struct {
	column       int
	counts       [ambiguous + 1]int
	firstBadCell error
}

// noticeColumns takes up the columns that are new in the current row.
func (l *loader) noticeColumns() (err error) {
	if l.label, err = l.sheet.FindLabel(l.options.Label); err != nil {
		return err
	}
	l.session = -1
	for _, role := range []Role{SessionRole, recordingRole, FileRole} {
		if l.session < 0 {
			if l.session, err = l.sheet.Find(role); err != nil {
				return err
			}
		}
	}
	for names := l.sheet.Columns(); l.columnsSeen < len(names); l.columnsSeen++ {
		if l.columnsSeen != l.label && !isBookkeeping(key(names[l.columnsSeen])) {
			l.candidates = append(l.candidates, candidate{column: l.columnsSeen})
		}
	}
	return nil
}

func (l *loader) addRow() (err error) {
	if l.rows == 0 || l.columnsSeen < len(l.sheet.Columns()) {
		if err := l.noticeColumns(); err != nil {
			return err
		}
	}
	if (l.rows+1)*len(l.candidates) > MaxCells {
		return l.sheet.Errorf("the table has more than %d cells; train on a part of it", MaxCells)
	}
	if width := l.sheet.rows.width(); width < l.shortest {
		l.shortest, l.shortestErr = width, l.sheet.shortRow()
	}
	values := l.newRow()
	for i := range l.candidates {
		c := &l.candidates[i]
		value, k := l.sheet.rows.number(c.column)
		values[i] = value
		c.counts[k]++
		if k >= text && c.firstBadCell == nil {
			c.firstBadCell = l.sheet.badCell(c.column, k)
		}
	}
	if l.table.Labels, err = l.appendLabel(l.table.Labels, l.label); err != nil {
		return err
	}
	l.table.Sessions, err = l.appendLabel(l.table.Sessions, l.session)
	l.rows++
	return err
}

func (l *loader) newRow() []float64 {
	const blockCells = 1 << 17
	width, last := len(l.candidates), len(l.blocks)-1
	if last < 0 || l.blocks[last].Cols != width || (l.blocks[last].Rows+1)*width > len(l.blocks[last].Data) {
		cells := min(blockCells, 1+l.rows*width)
		if last >= 0 && l.blocks[last].Cols != width {
			cells = 0
		}
		l.blocks = append(l.blocks, compute.Matrix[float64]{Cols: width, Data: make([]float64, max(width, cells))})
	}
	block := &l.blocks[len(l.blocks)-1]
	block.Rows++
	return block.Row(block.Rows - 1)
}

func (l *loader) appendLabel(labels []string, column int) ([]string, error) {
	if column < 0 {
		return nil, nil
	}
	label, err := l.sheet.Label(column)
	return append(append(labels, make([]string, l.rows-len(labels))...), label), err
}

func (l *loader) finish() (*Table, error) {
	if l.rows == 0 {
		return nil, fmt.Errorf("%s: the table has no rows below its header", l.table.Name)
	}
	choose := l.numericFeatures
	if l.options.Columns != nil {
		choose = l.namedFeatures
	}
	features, err := choose()
	if err != nil {
		return nil, err
	}
	for _, i := range features {
		c := l.candidates[i]
		if c.firstBadCell != nil {
			return nil, c.firstBadCell
		}
		if c.column >= l.shortest {
			return nil, l.shortestErr
		}
		name := l.sheet.Columns()[c.column]
		if _, err := l.sheet.Find(Role{name}); err != nil {
			return nil, err
		}
		l.table.Columns = append(l.table.Columns, name)
	}
	if l.options.Columns != nil {
		l.table.Columns = l.options.Columns
	}
	if !slices.ContainsFunc(l.table.Sessions, isFilled) {
		l.table.Sessions = nil
	}
	l.table.Values = l.gather(features)
	return l.table, nil
}

// namedFeatures returns the candidates that the options name.
func (l *loader) namedFeatures() ([]int, error) {
	names := newHeader(nil)
	for _, c := range l.candidates {
		names.add(l.sheet.Columns()[c.column])
	}
	features, err := names.pick(l.options.Columns)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.table.Name, err)
	}
	return features, nil
}

// numericFeatures returns the candidates that hold numbers in at least half of
// the rows, and names the other columns. A few words among numbers are slips to
// report; more make a column of text, such as hexadecimal ids.
func (l *loader) numericFeatures() ([]int, error) {
	var features []int
	var texts, empties []string
	for i, c := range l.candidates {
		numbers, title := c.counts[number]+c.counts[ambiguous], l.sheet.header.title(c.column)
		switch {
		case c.counts[text] >= max(1, numbers) || c.counts[text] > max(1, numbers/20):
			texts = append(texts, title)
		case 2*numbers < l.rows:
			empties = append(empties, title)
		default:
			features = append(features, i)
		}
	}
	if features == nil {
		return nil, fmt.Errorf("%s: no column holds features, which are plain numbers in most rows; the columns are %s", l.table.Name, words.List(l.sheet.Columns()))
	}
	l.leaveOut("columns of text", texts)
	l.leaveOut("mostly empty columns", empties)
	l.leaveOut("columns that count or place rows", l.counters())
	return features, nil
}

// counters names the bookkeeping columns that a user might have meant as
// features. Beside a file column, a burst's place needs no remark.
func (l *loader) counters() (titles []string) {
	var expected Role
	if file, _ := l.sheet.Find(FileRole); file >= 0 {
		expected = slices.Concat(FileRole, StartRole, LengthRole, RowRole)
	}
	for column, name := range l.sheet.Columns() {
		k := key(name)
		isPadding := k == "" && column > 0 && column == len(l.sheet.Columns())-1
		if isBookkeeping(k) && column != l.label && column != l.session && !isPadding && !slices.Contains(expected, k) {
			titles = append(titles, l.sheet.header.title(column))
		}
	}
	return titles
}

func (l *loader) leaveOut(what string, titles []string) {
	if titles != nil {
		l.sheet.warnf("left out %s: %s", what, words.List(titles))
	}
}

func (l *loader) gather(features []int) compute.Matrix[float64] {
	values := compute.Matrix[float64]{Rows: l.rows, Cols: len(features), Data: make([]float64, 0, l.rows*len(features))}
	for _, block := range l.blocks {
		for i := range block.Rows {
			row := block.Row(i)
			for _, feature := range features {
				value := math.NaN()
				if feature < len(row) {
					value = row[feature]
				}
				values.Data = append(values.Data, value)
			}
		}
	}
	return values
}
