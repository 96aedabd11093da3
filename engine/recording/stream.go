package recording

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/rfprint/rfprint/kernels"
)

// FromReader returns the recording that r holds. The name may give its type, rate
// and centre frequency. Nothing is read until Open.
//
// If r can seek and has ReadAt, it is read as a file is. Otherwise raw samples and
// a WAV of open length are read as they arrive, and other formats are copied whole
// to memory or a temporary file; either way the source opens only once.
func FromReader(name string, r io.Reader, h Hints) (Source, error) {
	if err := h.check(); err != nil {
		return Source{}, err
	}
	if c, ok := asContent(r); ok {
		return newSource(name, "", h, func(h Hints) (*layout, content, error) { return describeAlone(c, name, h) }), nil
	}
	return streamSource(name, func() (io.ReadCloser, error) { return io.NopCloser(r), nil }, h), nil
}

// asContent returns the unread part of r, if r is not a stream.
func asContent(r io.Reader) (content, bool) {
	file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return content{}, false
	}
	start, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return content{}, false
	}
	end, err := file.Seek(0, io.SeekEnd)
	return content{file, noContent.Closer, end}.section(start, end-start), err == nil && end > start
}

// describeAlone reads a file that has no others beside it, and may be an archive.
func describeAlone(c content, name string, h Hints) (*layout, content, error) {
	head, err := c.peek(0, headBytes)
	if err != nil {
		return nil, c, err
	}
	b := blob{name: name, open: func() (content, error) { return c, nil }}
	format := formatByMagic(head)
	if format == "gz" {
		b = gunzipped(b)
		if format, err = b.format(); err != nil {
			return nil, c, err
		}
	}
	if format != "tar" && (format != "zip" || isNPZ(c)) {
		return describeFile(b, h)
	}
	sources, err := archiveSources(b, h)
	if err == nil && len(sources) > 1 {
		err = fmt.Errorf("it holds %d recordings, and a stream must be one; give the archive's path instead", len(sources))
	}
	if err != nil {
		return nil, c, err
	}
	return sources[0].open()
}

func streamSource(name string, open func() (io.ReadCloser, error), h Hints) Source {
	var opened atomic.Bool
	once := newSource(name, "", h, func(h Hints) (*layout, content, error) {
		r, err := open()
		if err != nil {
			return nil, noContent, err
		}
		l, c, err := describeStream(r, name, h)
		if err != nil {
			r.Close()
		}
		return l, c, err
	})
	// Asking a stream for its annotations would use it up.
	return Source{Name: name, bare: true, once: true, open: func() (*layout, content, error) {
		if opened.Swap(true) {
			return nil, noContent, errors.New("a stream cannot be read twice; save it to a file first")
		}
		return once.open()
	}}
}

func describeStream(r io.ReadCloser, name string, h Hints) (*layout, content, error) {
	input := bufio.NewReaderSize(r, windowBytes)
	t, origin, typeErr := rawType(name, h)
	format := extension(name)
	if typeErr == nil && !isArchive(name) && !isAmong(format, "gz wav npy npz mat") && !isTextExtension(format) {
		p, _ := framed(t, 1, false, h)
		l := p.streamLayout("raw", input, h)
		l.info.TypeFrom = origin
		return l, content{Closer: r}, nil
	}
	head, err := input.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, noContent, err
	}
	if l := describeLiveWAV(input, head, h); l != nil {
		return l, content{Closer: r}, nil
	}
	// An endless stream of unknown samples must be refused before it is copied.
	if typeErr != nil && len(head) == headBytes && formatByMagic(head) == "" && !isText(head) && !isTextExtension(format) {
		return nil, noContent, typeErr
	}
	copied, err := spool(input)
	if err != nil {
		return nil, noContent, err
	}
	r.Close()
	l, c, err := describeAlone(content{copied.ReaderAt, noContent.Closer, copied.size}, name, h)
	if err != nil {
		copied.Close()
	}
	c.Closer = copied.Closer
	return l, c, err
}

func (p *packing) streamLayout(format string, input *bufio.Reader, h Hints) *layout {
	return &layout{
		info: p.sampleType().info(format, -1),
		decoder: func(_ content, tier kernels.Tier) decoder {
			return &stream{packing: p, tier: tier, input: input, hints: h}
		},
	}
}

// stream decodes binary samples as they arrive.
type stream struct {
	*packing
	tier    kernels.Tier
	input   *bufio.Reader
	hints   Hints
	next    int64
	checked bool
	err     error
}

func (s *stream) decode(dst []complex64, at int64) (int, error) {
	for {
		if s.err == nil {
			s.err = s.await()
		}
		if s.err != nil {
			return 0, s.err
		}
		step := int(s.i.step)
		arrived, _ := s.input.Peek(s.input.Buffered())
		count, wanted := len(arrived)/step, s.next == at
		if wanted {
			count = min(count, len(dst))
			s.unpack(s.tier, dst[:count], arrived[s.i.offset:], arrived[s.q.offset:])
		} else {
			count = int(min(int64(count), at-s.next))
		}
		s.next += int64(count)
		if _, err := s.input.Discard(count * step); wanted {
			return count, err
		}
	}
}

// await waits for one whole sample.
func (s *stream) await() error {
	if rest, err := s.input.Peek(int(s.i.step)); err != nil {
		if errors.Is(err, io.EOF) && s.next == 0 {
			return errNoSamples
		}
		if errors.Is(err, io.EOF) && len(rest) > 0 {
			s.hints.warnf("the last sample is incomplete, and is left out")
		}
		return err
	}
	if s.checked {
		return nil
	}
	s.checked = true
	head, _ := s.input.Peek(min(s.input.Buffered(), headBytes))
	if format := formatByMagic(head); format != "" {
		return fmt.Errorf("it is a .%s file, not raw samples; leave out --type", format)
	}
	return checkSamples(s.i.number, head, s.hints)
}

func (*stream) release() {}
