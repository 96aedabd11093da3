package recording

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"
)

// blob is the bytes of a file or of an archive's member, not yet opened.
type blob struct {
	name string // in its tree
	path string // of the file that holds it
	open func() (content, error)

	onDisk bool // it is the very file at path
}

// content is an open blob.
type content struct {
	io.ReaderAt
	io.Closer
	size int64
}

var noContent = content{strings.NewReader(""), io.NopCloser(nil), 0}

func contentOf(data []byte) content {
	return content{bytes.NewReader(data), noContent.Closer, int64(len(data))}
}

// view finds one content inside another, and closes the outer one with itself.
type view func(content) content

func whole(c content) content { return c }

func (c content) section(offset, size int64) content {
	return content{io.NewSectionReader(c.ReaderAt, offset, size), c.Closer, size}
}

func (c content) reader() *io.SectionReader { return io.NewSectionReader(c.ReaderAt, 0, c.size) }

// fill reads all of dst.
func (c content) fill(dst []byte, offset int64) error {
	if n, err := c.ReadAt(dst, offset); n < len(dst) {
		return cutShort(err)
	}
	return nil
}

// peek returns up to limit bytes from offset on.
func (c content) peek(offset, limit int64) ([]byte, error) {
	data := make([]byte, max(0, min(limit, c.size-offset)))
	return data, c.fill(data, offset)
}

var errCutShort = errors.New("it is cut short; copy or save it again")

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}

// windowBytes spreads the cost of a system call, and stays in the second-level cache.
const windowBytes = 64 << 10

var windowBuffers = sync.Pool{New: func() any { return new([windowBytes]byte) }}

// window reads ahead in a content, for as long as reads follow one another.
type window struct {
	content
	buffer *[windowBytes]byte
	offset int64
	held   []byte
}

// bytes returns n bytes, at most windowBytes, which last until the next call.
func (w *window) bytes(offset int64, n int) ([]byte, error) {
	from := offset - w.offset
	if from >= 0 && from+int64(n) <= int64(len(w.held)) {
		return w.held[from:][:n], nil
	}
	if offset+int64(n) > w.size {
		return nil, errCutShort
	}
	if w.buffer == nil {
		w.buffer = windowBuffers.Get().(*[windowBytes]byte)
	}
	const nearBytes = 4 << 10 // skipping less than this saves nothing
	want := n
	if from >= 0 && from <= int64(len(w.held)+nearBytes) {
		want = int(min(windowBytes, w.size-offset))
	}
	kept := 0 // to read these again, a decompressor would have to start over
	if from >= 0 && from < int64(len(w.held)) {
		kept = copy(w.buffer[:], w.held[from:])
	}
	w.offset, w.held = offset, w.buffer[:want]
	if err := w.fill(w.held[kept:], offset+int64(kept)); err != nil {
		w.held = nil
		return nil, err
	}
	return w.held[:n], nil
}

func (w *window) release() {
	if w.buffer != nil {
		windowBuffers.Put(w.buffer)
	}
	w.buffer, w.held = nil, nil
}
