package output

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"github.com/rfprint/rfprint/internal/atomicfile"
)

// Kind is the type of a column's values. Any value may also be null.
type Kind uint8

// The kinds of column.
const (
	Text Kind = iota
	Int
	Float
	Float32 // a float that is stored, and printed, with only the digits of a float32
	Bool
	Array // a few numbers; a JSON array, which the other formats hold as text
)

func (k Kind) isFloat() bool { return k == Float || k == Float32 }

// Column describes one value of each row.
type Column struct {
	Name string
	Kind Kind
	// Null is what an aligned table shows for null; by default, a dash.
	Null string
	// Decimals is how many an aligned table shows of a float; by default, six
	// significant digits. The other formats always keep every digit.
	Decimals int
}

// value is one cell. Its column says which field counts.
type value struct {
	null    bool
	integer int64 // also a Bool, as 0 or 1
	float   float64
	text    string
	array   []byte // as JSON
}

// encoder puts rows into one format.
type encoder interface {
	encode(row []value) error
	flush() error
	finish() error
}

// Writer writes rows. After an error it writes no more, and every call that can
// return that error does. It is not safe for concurrent use.
type Writer struct {
	columns []Column
	encoder encoder
	file    *atomicfile.File // nil on a stream
	row     []value
	filled  int
	started bool // a row has been written
	err     error
}

// New returns a Writer on a stream.
func New(w io.Writer, format Format, columns []Column) *Writer {
	var e encoder
	switch format {
	case JSON:
		e = newJSON(w, columns)
	case CSV:
		file, isFile := w.(interface{ Fd() uintptr })
		e = newCSV(w, columns, isFile && term.IsTerminal(int(file.Fd())))
	default:
		e = newAligned(w, columns)
	}
	return &Writer{columns: columns, encoder: e, row: make([]value, len(columns))}
}

// Create returns a Writer on a file, in the format that its extension names. A
// .npy file holds just the float columns, as float32 if they are all Float32.
// The path is untouched until Close succeeds; defer Discard.
func Create(path string, columns []Column) (*Writer, error) {
	start, err := encoderFor(path)
	if err != nil {
		return nil, err
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return nil, err
	}
	e, err := start(file, columns)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Writer{columns: columns, encoder: e, file: file, row: make([]value, len(columns))}, nil
}

// CheckPath reports whether Create knows a path's format, so that a command can
// fail before it does its work.
func CheckPath(path string) error {
	_, err := encoderFor(path)
	return err
}

func encoderFor(path string) (func(io.Writer, []Column) (encoder, error), error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		return func(w io.Writer, c []Column) (encoder, error) { return newCSV(w, c, false), nil }, nil
	case ".jsonl", ".ndjson":
		return func(w io.Writer, c []Column) (encoder, error) { return newJSON(w, c), nil }, nil
	case ".parquet":
		return newParquet, nil
	case ".npy":
		return newNPY, nil
	}
	return nil, fmt.Errorf("%s: the name does not say which format to write; end it in .csv, .jsonl, .parquet or .npy", path)
}

// next returns the place for the row's next value, or a spare one after an error.
func (w *Writer) next(fits func(Kind) bool) *value {
	if w.filled == len(w.columns) || !fits(w.columns[w.filled].Kind) {
		w.fail(fmt.Errorf("value %d of a row does not fit its column", w.filled+1))
		return new(value)
	}
	v := &w.row[w.filled]
	v.null = false
	w.filled++
	return v
}

func (k Kind) is(other Kind) bool { return k == other }

func (w *Writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Null adds a null, to a column of any kind.
func (w *Writer) Null() { w.next(func(Kind) bool { return true }).null = true }

// Text adds text.
func (w *Writer) Text(text string) { w.next(Text.is).text = text }

// TextOrNull adds text, or a null in place of empty text.
func (w *Writer) TextOrNull(text string) {
	v := w.next(Text.is)
	v.text, v.null = text, text == ""
}

// Int adds an integer.
func (w *Writer) Int(n int64) { w.next(Int.is).integer = n }

// IntOrNull adds an integer if it is known, and otherwise a null.
func (w *Writer) IntOrNull(n int64, known bool) {
	v := w.next(Int.is)
	v.integer, v.null = n, !known
}

// Bool adds true or false.
func (w *Writer) Bool(b bool) {
	v := w.next(Bool.is)
	v.integer = 0
	if b {
		v.integer = 1
	}
}

// Float adds a number to a Float or Float32 column. NaN is null.
func (w *Writer) Float(x float64) {
	v := w.next(Kind.isFloat)
	v.float, v.null = x, math.IsNaN(x)
}

// Floats calls Float for each number.
func (w *Writer) Floats(x []float64) {
	for _, one := range x {
		w.Float(one)
	}
}

// Array adds a list of numbers.
func (w *Writer) Array(x []float64) {
	v := w.next(Array.is)
	v.array = appendJSONArray(v.array[:0], x, 64)
}

// Samples adds a list of [I, Q] pairs to an Array column.
func (w *Writer) Samples(x []complex64) {
	v := w.next(Array.is)
	v.array = append(v.array[:0], '[')
	for i, sample := range x {
		if i > 0 {
			v.array = append(v.array, ',')
		}
		v.array = appendJSONArray(v.array, []float64{float64(real(sample)), float64(imag(sample))}, 32)
	}
	v.array = append(v.array, ']')
}

// EndRow writes the row, which must have a value for every column.
func (w *Writer) EndRow() error {
	if w.filled != len(w.columns) {
		w.fail(fmt.Errorf("a row has %d values for %d columns", w.filled, len(w.columns)))
	}
	w.filled = 0
	if w.err == nil {
		w.started, w.err = true, w.encoder.encode(w.row)
	}
	return w.err
}

// Flush sends the rows so far down the stream, for a reader who is waiting.
func (w *Writer) Flush() error {
	if w.err == nil {
		w.err = w.encoder.flush()
	}
	return w.err
}

// Close finishes the output, and puts a file in its place. It leaves a stream open.
func (w *Writer) Close() error {
	defer w.Discard()
	// A program needs the header of an empty result, and a reader does not.
	if _, aligned := w.encoder.(*alignedEncoder); w.err == nil && (w.started || !aligned) {
		w.err = w.encoder.finish()
	}
	if w.err == nil && w.file != nil {
		w.err = w.file.Commit()
	}
	return w.err
}

// Discard drops an unfinished file. On a stream it flushes the whole rows so
// far, since they are good. After Close it does nothing.
func (w *Writer) Discard() {
	if w.file != nil {
		w.file.Close()
	} else if w.started {
		_ = w.Flush() // the caller is already reporting a failure
	}
	w.fail(os.ErrClosed)
}
