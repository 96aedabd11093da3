package recording

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sort"

	"github.com/rfprint/rfprint/internal/atomicfile"
	"github.com/rfprint/rfprint/internal/bulkjson"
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

// merger copies metadata piece by piece, and puts verdicts among its annotations.
type merger struct {
	in       *json.Decoder
	out      io.Writer // remembers its first error
	verdicts []annotationJSON
	parser   bulkjson.Parser
	items    int
}

var errNotPlainSigMF = errors.New("its metadata is not laid out as SigMF asks, so annotations are not added to it")

func (m *merger) document() error {
	if opening, err := m.in.Token(); opening != json.Delim('{') {
		return cmp.Or(err, errNotPlainSigMF)
	}
	var hasGlobal, hasAnnotations bool
	for separator := "{"; m.in.More(); separator = "," {
		key, err := m.in.Token()
		if err != nil {
			return err
		}
		quoted, _ := json.Marshal(key)
		fmt.Fprintf(m.out, "%s\n  %s: ", separator, quoted)
		if hasGlobal = hasGlobal || key == "global"; key == "annotations" {
			hasAnnotations, err = true, m.annotations()
		} else {
			var value json.RawMessage
			err = m.in.Decode(&value)
			fmt.Fprintf(m.out, "%s", value)
		}
		if err != nil {
			return err
		}
	}
	if _, err := m.in.Token(); err != nil || !hasGlobal {
		return cmp.Or(err, errNotPlainSigMF)
	}
	if !hasAnnotations {
		fmt.Fprint(m.out, ",\n  \"annotations\": [")
		if err := m.endList(); err != nil {
			return err
		}
	}
	_, err := fmt.Fprint(m.out, "\n}\n")
	return err
}

func (m *merger) annotations() error {
	opening, err := m.in.Token()
	if err != nil || opening != nil && opening != json.Delim('[') {
		return cmp.Or(err, errNotPlainSigMF)
	}
	fmt.Fprint(m.out, "[")
	if m.items = 0; opening == nil {
		return m.endList()
	}
	var text json.RawMessage
	for m.in.More() {
		if err := m.in.Decode(&text); err != nil {
			return err
		}
		item, err := m.parser.Parse(text)
		if err != nil {
			return err
		}
		if isVerdict(item.Get("core:generator").Bytes()) {
			continue
		}
		start, _ := jsonCount(nil, item.Get("core:sample_start"))
		if err := m.verdictsBefore(start); err != nil {
			return err
		}
		m.item(text)
	}
	if _, err := m.in.Token(); err != nil {
		return err
	}
	return m.endList()
}

func (m *merger) endList() error {
	err := m.verdictsBefore(math.MaxInt64)
	fmt.Fprint(m.out, "\n  ]")
	return err
}

func (m *merger) verdictsBefore(start int64) error {
	for ; len(m.verdicts) > 0 && m.verdicts[0].Start < start; m.verdicts = m.verdicts[1:] {
		text, err := json.Marshal(m.verdicts[0])
		if err != nil {
			return err
		}
		m.item(text)
	}
	return nil
}

func (m *merger) item(text []byte) {
	fmt.Fprintf(m.out, "%s\n    %s", ","[:min(m.items, 1)], text)
	m.items++
}
