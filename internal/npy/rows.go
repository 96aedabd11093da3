package npy

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"github.com/rfprint/rfprint/internal/lists"
)

// rowsHeaderBytes has room for any two lengths.
const rowsHeaderBytes = 128

// RowWriter writes a 2-D array whose number of rows is known only at the end.
type RowWriter[T Number] struct {
	out        io.Writer
	start      int64    // of the header, when out can seek
	spool      *os.File // holds the rows, when it cannot
	buffer     *bufio.Writer
	rows, cols int
}

// NewRowWriter starts an array of cols columns. If w cannot seek, the rows wait
// in a temporary file until Close.
func NewRowWriter[T Number](w io.Writer, cols int) (*RowWriter[T], error) {
	rw := &RowWriter[T]{out: w, cols: cols}
	var err error
	if seeker, ok := w.(io.Seeker); ok {
		if rw.start, err = seeker.Seek(0, io.SeekCurrent); err == nil {
			rw.buffer = bufio.NewWriter(w)
			_, err = rw.buffer.Write(rw.header())
			return rw, err
		}
	}
	if rw.spool, err = os.CreateTemp("", "rfprint-*.npy"); err != nil {
		return nil, err
	}
	_ = os.Remove(rw.spool.Name()) // so that a kill leaves nothing; Windows waits for Close
	rw.buffer = bufio.NewWriter(rw.spool)
	return rw, nil
}

func (w *RowWriter[T]) header() []byte {
	return header(TypeOf[T](), []int{w.rows, w.cols}, rowsHeaderBytes)
}

// Write adds one or more whole rows.
func (w *RowWriter[T]) Write(rows []T) error {
	if w.cols <= 0 || len(rows)%w.cols != 0 {
		return fmt.Errorf("%d values do not fill rows of %d", len(rows), w.cols)
	}
	w.rows += len(rows) / w.cols
	_, err := w.buffer.Write(lists.Bytes(rows))
	return err
}

// Close finishes the array. It does not close the writer under it.
func (w *RowWriter[T]) Close() error {
	if w.spool != nil {
		defer os.Remove(w.spool.Name())
		defer w.spool.Close()
	}
	if err := w.buffer.Flush(); err != nil {
		return err
	}
	if w.spool != nil {
		return w.copySpool()
	}
	return w.patchHeader(w.out.(io.Seeker))
}

func (w *RowWriter[T]) itemBytes() int64 {
	return int64(w.rows) * int64(w.cols) * int64(TypeOf[T]().Bytes)
}

func (w *RowWriter[T]) copySpool() error {
	if _, err := w.out.Write(w.header()); err != nil {
		return err
	}
	_, err := io.Copy(w.out, io.NewSectionReader(w.spool, 0, w.itemBytes()))
	return err
}

func (w *RowWriter[T]) patchHeader(seeker io.Seeker) error {
	if _, err := seeker.Seek(w.start, io.SeekStart); err != nil {
		return err
	}
	if _, err := w.out.Write(w.header()); err != nil {
		return err
	}
	_, err := seeker.Seek(w.itemBytes(), io.SeekCurrent)
	return err
}
