package recording

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/rfprint/rfprint/kernels"
)

// Source is one recording. It holds no open file, and can be opened again and
// concurrently, unless it is a stream. Its header is read once, on the first Open.
type Source struct {
	Name string // its path; inside an archive of several, with the member's after it
	Path string // the file that it was found in; empty for a reader or for memory

	open func() (*layout, content, error)
	bare bool // it cannot have annotations
	once bool
}

// IsStream reports, without opening it, whether the recording can be read only
// once, and may keep its reader waiting.
func (s Source) IsStream() bool { return s.once }

// Annotated reports, without opening it, whether the recording could have annotations.
func (s Source) Annotated() bool { return !s.bare }

// layout is all that is needed to read a recording's samples.
type layout struct {
	info        Info
	data        blob
	decoder     func(content, kernels.Tier) decoder
	annotations []Annotation
	sessions    []string

	packing *packing // set if the samples lie in data in a way that SigMF can describe
	meta    *blob    // the SigMF metadata, if there is any
	// firstIndex is what the metadata's annotations call the first sample.
	firstIndex int64
}

// describer reads a recording's header, and leaves its data open.
type describer func(Hints) (*layout, content, error)

var errNoSamples = errors.New("it holds no samples; record or copy it again")

func newSource(name, path string, h Hints, describe describer) Source {
	var (
		mutex sync.Mutex
		known *layout
	)
	return Source{Name: name, Path: path, open: func() (*layout, content, error) {
		mutex.Lock()
		defer mutex.Unlock()
		if known != nil {
			c, err := known.data.open()
			return known, c, err
		}
		l, c, err := describe(h.about(name))
		if err != nil {
			return nil, noContent, err
		}
		if l.info.Samples == 0 {
			c.Close()
			return nil, noContent, errNoSamples
		}
		l.info.settle(h, parseName(name, l.info.Format == "raw"))
		known = l
		return l, c, nil
	}}
}

// failedSource puts an error off until Open, so that one bad file does not hide the rest.
func failedSource(name, path string, err error) Source {
	return Source{Name: name, Path: path, open: func() (*layout, content, error) { return nil, noContent, err }}
}

// Open starts reading at the first sample, converting on the given tier.
func (s Source) Open(tier kernels.Tier) (*Reader, error) {
	if s.open == nil {
		return nil, errors.New("the Source is empty; get one from Find, FromReader or FromSamples")
	}
	l, c, err := s.open()
	if err != nil {
		return nil, named(s.Name, err)
	}
	return &Reader{name: s.Name, layout: l, content: c, decoder: l.decoder(c, tier), tier: tier}, nil
}

// Files lists the files on disk that the recording is read from.
func (s Source) Files() ([]string, error) {
	r, err := s.Open(kernels.Go)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	files := []string{s.Path, r.layout.data.path}
	if r.layout.meta != nil {
		files = append(files, r.layout.meta.path)
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(path string) bool { return path == "" }), nil
}

// named puts a recording's name before an error, once.
func named(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == name {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// FromSamples returns a recording that reads from samples, without copying them.
func FromSamples(info Info, samples []complex64) Source {
	info.Samples = int64(len(samples))
	if info.Format == "" {
		info.Format = "memory"
	}
	if info.Type == "" {
		info.Type = sampleType{float32Number, !info.Real}.String()
	}
	l := &layout{info: info, decoder: func(content, kernels.Tier) decoder { return memory(samples) }}
	return Source{Name: info.Name, bare: true, open: func() (*layout, content, error) { return l, noContent, nil }}
}

type memory []complex64

func (m memory) decode(dst []complex64, at int64) (int, error) { return copy(dst, m[at:]), nil }
func (memory) release()                                        {}
