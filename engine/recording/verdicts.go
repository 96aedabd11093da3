package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"

	"github.com/rfprint/rfprint/internal/atomicfile"
	"github.com/rfprint/rfprint/kernels"
)

// Verdict is what to say of a burst in a SigMF annotation.
type Verdict struct {
	Annotation
	Comment string
}

// WriteVerdicts saves verdicts as SigMF annotations, and returns the file that
// holds them: the recording's own metadata, or new metadata beside a raw, WAV or
// .npy file. They take the place of earlier verdicts. All else in the metadata
// stays as it is, the file is replaced atomically, and [Reader.Annotations]
// never returns them.
func (s Source) WriteVerdicts(verdicts []Verdict) (path string, err error) {
	r, err := s.Open(kernels.Go)
	if err != nil {
		return "", err
	}
	l, dataBytes := r.layout, r.content.size
	r.Close()
	meta, err := l.metaFor(dataBytes)
	if err != nil {
		return "", named(s.Name, err)
	}
	err = atomicfile.Write(meta.path, func(w io.Writer) error {
		c, err := meta.open()
		if err != nil {
			return err
		}
		defer c.Close()
		m := merger{in: json.NewDecoder(utf8Text(c)), out: w, verdicts: l.verdictsJSON(verdicts)}
		return m.document()
	})
	if err != nil {
		return "", named(s.Name, err)
	}
	return meta.path, nil
}

// metaFor returns the metadata that verdicts are added to, which may not be on the disk yet.
func (l *layout) metaFor(dataBytes int64) (blob, error) {
	if l.meta != nil && l.meta.onDisk {
		return *l.meta, nil
	}
	p := l.packing
	if _, err := parseType(l.info.Type); err != nil || !l.data.onDisk || p == nil ||
		!p.interleaved() && (p.q.bytes != 0 || p.i.step != int64(p.i.bytes)) {
		return blob{}, errors.New("annotations can be written for SigMF pairs, and beside raw, WAV and .npy files of one signal in a SigMF type; unpack or convert it first")
	}
	meta := fileTree{disk{}}.file(sidecarName(l.data.path))
	if _, err := os.Lstat(meta.path); !errors.Is(err, fs.ErrNotExist) {
		if m, err := readMetadata(meta); err != nil || !m.describes(meta.path, l.data.path) {
			return blob{}, fmt.Errorf("%s is there already and is not about it; rename one of the two", filepath.Base(meta.path))
		}
		return meta, nil
	}
	var text bytes.Buffer
	meta.open = func() (content, error) { return contentOf(text.Bytes()), nil }
	return meta, l.sidecar(dataBytes).write(&text)
}

// sidecar describes samples that are not in a SigMF pair.
func (l *layout) sidecar(dataBytes int64) metaJSON {
	p := l.packing
	m := metaJSON{Global: globalJSON{Datatype: l.info.Type, Version: sigmfVersion, RateHz: l.info.RateHz}}
	if extension(l.data.path) != dataExtension {
		m.Global.Dataset = filepath.Base(l.data.path)
	}
	runs, skipped := p.runs, -p.i.offset
	if len(runs) == 0 {
		runs = []run{{}}
	}
	for _, r := range runs {
		m.Captures = append(m.Captures, captureJSON{r.start, l.info.CenterHz, r.skipped - skipped})
		skipped = r.skipped
	}
	if l.info.Format != "raw" { // a raw file may still be growing
		m.Global.TrailingBytes = dataBytes - p.i.offset - skipped - l.info.Samples*p.i.step
	}
	return m
}

func (l *layout) verdictsJSON(verdicts []Verdict) []annotationJSON {
	all := make([]annotationJSON, len(verdicts))
	for i, v := range verdicts {
		all[i] = annotationJSON{Start: v.Start + l.firstIndex, Length: v.Length, Label: v.Label, Comment: v.Comment, Generator: verdictGenerator}
		if l.info.RateHz == 0 {
			continue
		}
		// Viewers draw a box between two frequencies, so it is given the whole band.
		centerHz, retunes := l.info.CenterHz, l.info.Retunes
		if n := sort.Search(len(retunes), func(n int) bool { return retunes[n].Start > v.Start }); n > 0 {
			centerHz = retunes[n-1].CenterHz
		}
		all[i].LowerHz, all[i].UpperHz = new(centerHz-l.info.RateHz/2), new(centerHz+l.info.RateHz/2)
	}
	slices.SortStableFunc(all, compareAnnotationJSON)
	return all
}
