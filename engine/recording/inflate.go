package recording

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
)

// codec starts a decompressor.
type codec func(*bufio.Reader) (io.Reader, error)

func gzipCodec(r *bufio.Reader) (io.Reader, error)  { return gzip.NewReader(r) }
func zlibCodec(r *bufio.Reader) (io.Reader, error)  { return zlib.NewReader(r) }
func flateCodec(r *bufio.Reader) (io.Reader, error) { return flate.NewReader(r), nil }

var errInflation = fmt.Errorf("it expands past the limit of %d MiB and %d times its size; unpack it yourself if you trust it",
	freeInflatedBytes>>20, maxInflation)

func inflationLimit(compressedBytes int64) int64 {
	return max(freeInflatedBytes, maxInflation*compressedBytes)
}

// inflater reads compressed data at any offset. A decompressor only goes forward,
// so it keeps a few, each where it stopped, and takes the nearest. They hold no
// file, so an archive's members can share them from one Open to the next.
type inflater struct {
	codec  codec
	mutex  sync.Mutex
	parked []*cursor // the latest used last

	skippedBytes atomic.Int64
}

const maxCursors = 32

type cursor struct {
	input                content // lent for one read
	inputOffset, reached int64
	output               io.Reader
}

func (c *cursor) Read(p []byte) (int, error) {
	n, err := c.input.ReadAt(p, c.inputOffset)
	if c.inputOffset += int64(n); n > 0 {
		err = nil
	}
	return n, err
}

// inflated returns the content of the given size that compressed expands to.
func (f *inflater) inflated(compressed content, size int64) content {
	return content{inflation{f, compressed}, compressed.Closer, size}.section(0, size)
}

func (c content) isInflated() bool {
	for at := c.ReaderAt; ; {
		switch outer := at.(type) {
		case *io.SectionReader:
			at, _, _ = outer.Outer()
		case *summed:
			at = outer.ReaderAt
		default:
			_, inflates := at.(inflation)
			return inflates
		}
	}
}

type inflation struct {
	*inflater
	compressed content
}

func (f inflation) ReadAt(p []byte, offset int64) (n int, err error) {
	c, err := f.advance(f.compressed, offset)
	for err == nil && n < len(p) {
		var more int
		more, err = c.output.Read(p[n:])
		n += more
	}
	if err == nil || errors.Is(err, io.EOF) {
		c.reached += int64(n)
		f.park(c)
		return n, err
	}
	return 0, damaged(err)
}

// advance returns a cursor at offset, or at the end with io.EOF.
func (f *inflater) advance(compressed content, offset int64) (c *cursor, err error) {
	c = f.take(offset)
	if c.input = compressed; c.output == nil {
		if c.output, err = f.codec(bufio.NewReaderSize(c, 16<<10)); err != nil {
			return c, cutShort(err)
		}
	}
	skipped, err := io.CopyN(io.Discard, c.output, offset-c.reached)
	c.reached += skipped
	f.skippedBytes.Add(skipped)
	return c, err
}

// measure returns the size that compressed expands to, and checks its checksum.
func (f *inflater) measure(compressed content) (int64, error) {
	c, err := f.advance(compressed, inflationLimit(compressed.size)+1)
	switch {
	case err == nil:
		return 0, errInflation
	case errors.Is(err, io.EOF):
		return c.reached, nil
	}
	return 0, damaged(err)
}

func damaged(err error) error {
	if _, isSystem := errors.AsType[*fs.PathError](err); isSystem || errors.Is(cutShort(err), errCutShort) {
		return cutShort(err)
	}
	return fmt.Errorf("its compressed data is damaged (%w); copy it again", err)
}

func (f *inflater) take(offset int64) *cursor {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	best := -1
	for i, c := range f.parked {
		if c.reached <= offset && (best < 0 || c.reached > f.parked[best].reached) {
			best = i
		}
	}
	if best < 0 {
		return new(cursor)
	}
	c := f.parked[best]
	f.parked = slices.Delete(f.parked, best, best+1)
	return c
}

func (f *inflater) park(c *cursor) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	c.input = content{}
	f.parked = append(slices.Delete(f.parked, 0, max(0, len(f.parked)+1-maxCursors)), c)
}

// gunzipped returns what a gzip file holds. Its size is found by one pass, on the
// first open. A tar's decompressors are kept, so that its members, read in order,
// take linear time. If they are read in another order, it is copied after all.
func gunzipped(b blob) blob {
	var (
		mutex  sync.Mutex
		size   = int64(-1)
		shared *inflater
		copied content // never closed: it goes with its last reference
	)
	open := b.open
	b.onDisk = false
	b.open = func() (content, error) {
		c, err := open()
		if err != nil {
			return c, err
		}
		mutex.Lock()
		defer mutex.Unlock()
		f := shared
		if f == nil {
			f = &inflater{codec: gzipCodec}
		}
		if size < 0 {
			measured, err := f.measure(c)
			if err != nil {
				c.Close()
				return c, err
			}
			size = measured
			if head, _ := f.inflated(c, size).peek(0, headBytes); formatByMagic(head) == "tar" {
				shared = f
			}
		}
		const mostPasses = 6
		if copied.size == 0 && f.skippedBytes.Load() > mostPasses*size {
			if plain, err := spool(f.inflated(c, size).reader()); err == nil {
				copied = plain
			}
			f.skippedBytes.Store(0) // with no room for a copy, reading is only slower
		}
		if copied.size > 0 {
			return content{copied.ReaderAt, c.Closer, size}, nil
		}
		return f.inflated(c, size), nil
	}
	return b
}
