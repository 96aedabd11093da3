package recording

// transposeSamples is how many samples of a column-major array are held at once.
const transposeSamples = 1 << 21

// transposer gives the rows of an array that is stored column by column. It holds
// a block of whole rows, or part of one very long row.
type transposer struct {
	columns      decoder
	rows, length int64
	compressed   bool // so each block would take another pass; a copy is made instead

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
		copied, err := copyOf(t.columns, t.rows*t.length)
		if err != nil {
			return err
		}
		t.columns.release()
		t.columns, t.compressed = copied, false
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

func (t *transposer) release() { t.columns.release() }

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
