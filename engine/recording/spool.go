package recording

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

const spoolMemoryBytes = 16 << 20

// spool copies all of r to where it can be read in any order.
func spool(r io.Reader) (content, error) {
	start, err := io.ReadAll(io.LimitReader(r, spoolMemoryBytes))
	if err != nil || len(start) < spoolMemoryBytes {
		return content{bytes.NewReader(start), noContent.Closer, int64(len(start))}, err
	}
	f, err := os.CreateTemp("", "rfprint-")
	if err != nil {
		return content{}, err
	}
	_ = os.Remove(f.Name()) // so that a kill leaves nothing; Windows waits for Close
	c := content{ReaderAt: f, Closer: temporary{f}}
	c.size, err = io.Copy(f, io.LimitReader(io.MultiReader(bytes.NewReader(start), r), maxSpoolBytes+1))
	if c.size > maxSpoolBytes {
		err = fmt.Errorf("it is over the limit of %d GiB for a temporary copy; save it to an uncompressed file first", maxSpoolBytes>>30)
	}
	if err != nil {
		c.Close()
	}
	return c, err
}

type temporary struct{ file *os.File }

func (t temporary) Close() error {
	defer os.Remove(t.file.Name())
	return t.file.Close()
}
