package recording

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/cmplx"
	"slices"

	"github.com/rfprint/rfprint/kernels"
)

// decoder gives the samples of one open recording.
type decoder interface {
	// decode gives at least one sample from index at on, or an error. Unless it
	// reads a stream, dst does not reach past the last sample.
	decode(dst []complex64, at int64) (int, error)
	release()
}

// Reader reads a recording's samples. It is not safe for concurrent use.
type Reader struct {
	name     string
	layout   *layout
	content  content
	decoder  decoder // nil once closed
	tier     kernels.Tier
	position int64
}

// Info describes the recording.
func (r *Reader) Info() Info {
	info := r.layout.info
	info.Name = r.name
	return info
}

// Annotations returns the stretches that SigMF metadata marks, or an array's
// labelled rows, by Start. All lie inside the recording. rfprint's own verdicts
// are not among them. All readers of a Source share the slice: do not change it.
func (r *Reader) Annotations() ([]Annotation, error) { return slices.Clip(r.layout.annotations), nil }

// Sessions returns the session of each of an array's rows, or one for the whole
// recording, if its file names them. Do not change it.
func (r *Reader) Sessions() []string { return slices.Clip(r.layout.sessions) }

// Read gives finite samples or an error, never both; at the end the error is
// io.EOF. It fills dst, except at the end and on a stream, where it returns what
// has arrived.
func (r *Reader) Read(dst []complex64) (int, error) {
	if r.decoder == nil {
		return 0, named(r.name, fs.ErrClosed)
	}
	info := &r.layout.info
	isStream := info.Samples < 0
	if !isStream && len(dst) > 0 {
		if dst = dst[:min(int64(len(dst)), info.Samples-r.position)]; len(dst) == 0 {
			return 0, io.EOF
		}
	}
	filled := 0
	for filled < len(dst) && (filled == 0 || !isStream) {
		at := r.position + int64(filled)
		n, err := r.decoder.decode(dst[filled:], at)
		if isStream && errors.Is(err, io.EOF) {
			return 0, io.EOF
		}
		if err == nil && info.FullScale == 0 {
			err = r.checkFinite(dst[filled:filled+n], at)
		}
		if err != nil {
			return 0, named(r.name, cutShort(err))
		}
		filled += n
	}
	r.position += int64(filled)
	return filled, nil
}

func (r *Reader) checkFinite(samples []complex64, start int64) error {
	if r.tier.Finite(kernels.Floats(samples)) {
		return nil
	}
	bad := slices.IndexFunc(samples, isNotFinite)
	return fmt.Errorf("sample %d is not a finite number; if the samples are not %s, pass --type, and otherwise mend or cut them",
		start+int64(bad), r.layout.info.Type)
}

func isNotFinite(z complex64) bool { return cmplx.IsNaN(complex128(z)) || cmplx.IsInf(complex128(z)) }

// SeekSample moves to a sample, or to the end. A stream only moves forward.
func (r *Reader) SeekSample(index int64) error {
	switch samples := r.layout.info.Samples; {
	case samples < 0 && index < r.position:
		return named(r.name, errors.New("a stream cannot be read twice; save it to a file first"))
	case samples >= 0 && (index < 0 || index > samples):
		return named(r.name, fmt.Errorf("sample %d is outside its %d samples", index, samples))
	}
	r.position = index
	return nil
}

// SeeksSlowly reports whether SeekSample has to decode all that it passes, as in text or compressed data.
func (r *Reader) SeeksSlowly() bool {
	switch d := r.decoder.(type) {
	case *textDecoder:
		return true
	case *unpacker:
		return d.iWindow.isInflated()
	case *transposer:
		return d.compressed || r.content.isInflated()
	}
	return r.content.isInflated()
}

// Close releases the file. It does not close a reader given to FromReader.
func (r *Reader) Close() error {
	if r.decoder == nil {
		return nil
	}
	r.decoder.release()
	r.decoder = nil
	return r.content.Close()
}
