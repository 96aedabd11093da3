package recording

import (
	"bytes"
	"io"

	"github.com/rfprint/rfprint/kernels"
)

// transposeSamples is how many samples of a column-major array are held at once.
const transposeSamples = 1 << 21

// transposer gives the rows of an array that is stored column by column. It holds
// a block of whole rows, or part of one very long row.
type transposer struct {
	columns      decoder
	rows, length int64
	compressed   bool // so each block would take another pass; a copy is made instead
	copied       io.Closer

	start int64
	block []complex64
}

func (t *transposer) decode(dst []complex64, at int64) (int, error) {
	if at < t.start || at >= t.start+int64(len(t.block)) {
		if err := t.load(at); err != nil {
			t.block = t.block[:0]
			return 0, err
		}
	}
	return copy(dst, t.block[at-t.start:]), nil
}

func (t *transposer) load(at int64) error {
	if t.compressed && t.rows*t.length > 4*transposeSamples {
		if err := t.decompress(); err != nil {
			return err
		}
	}
	height, width := max(1, transposeSamples/t.length), min(t.length, transposeSamples)
	firstRow, firstColumn := at/t.length/height*height, at%t.length/width*width
	height, width = min(height, t.rows-firstRow), min(width, t.length-firstColumn)
	t.start = firstRow*t.length + firstColumn
	if int64(cap(t.block)) < height*width {
		t.block = make([]complex64, height*width)
	}
	t.block = t.block[:height*width]

	// Several columns at a time fill whole cache lines of the block.
	const tileColumns = 16
	tile := make([]complex64, min(tileColumns, width)*height)
	for left := int64(0); left < width; left += tileColumns {
		columns := min(tileColumns, width-left)
		for c := range columns {
			if err := decodeAll(t.columns, tile[c*height:][:height], (firstColumn+left+c)*t.rows+firstRow); err != nil {
				return err
			}
		}
		for r := range height {
			row := t.block[r*width+left:][:columns]
			for c := range row {
				row[c] = tile[int64(c)*height+r]
			}
		}
	}
	return nil
}

func (t *transposer) decompress() error {
	c, err := spool(&sampleBytes{decoder: t.columns, end: t.rows * t.length})
	if err != nil {
		return err
	}
	t.columns.release()
	p, _ := framed(sampleType{float32Number, true}, 1, false, Hints{})
	t.columns, t.copied, t.compressed = p.decoder(c, c, kernels.Go), c, false
	return nil
}

func (t *transposer) release() {
	t.columns.release()
	if t.copied != nil {
		t.copied.Close()
	}
}

func decodeAll(d decoder, dst []complex64, at int64) error {
	for len(dst) > 0 {
		n, err := d.decode(dst, at)
		if err != nil {
			return err
		}
		dst, at = dst[n:], at+int64(n)
	}
	return nil
}

// sampleBytes reads a decoder's samples as cf32.
type sampleBytes struct {
	decoder
	next, end int64
	block     [4096]complex64
	unread    bytes.Reader
}

func (s *sampleBytes) Read(p []byte) (int, error) {
	if s.unread.Len() == 0 && s.next < s.end {
		n, err := s.decode(s.block[:min(int64(len(s.block)), s.end-s.next)], s.next)
		if err != nil {
			return 0, err
		}
		s.next += int64(n)
		s.unread.Reset(bytesOf(kernels.Floats(s.block[:n])))
	}
	return s.unread.Read(p)
}
