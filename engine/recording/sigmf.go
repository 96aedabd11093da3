package recording

import (
	"cmp"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// sidecarName returns the name of the metadata that may describe a file.
func sidecarName(name string) string { return stem(name) + "." + metaExtension }

// dataName returns the file that holds the samples that m describes.
func (m *metadata) dataName(metaName string) (string, error) {
	if m.dataset == "" {
		return stem(metaName) + "." + dataExtension, nil
	}
	if strings.ContainsAny(m.dataset, `/\`) || !filepath.IsLocal(m.dataset) {
		return "", fmt.Errorf("its core:dataset is %.80q, and must be the bare name of a file in the same folder", m.dataset)
	}
	return filepath.Join(filepath.Dir(metaName), m.dataset), nil
}

// describes reports whether m, read from metaName, is about the file name.
func (m *metadata) describes(metaName, name string) bool {
	data, err := m.dataName(metaName)
	return err == nil && filepath.Clean(data) == filepath.Clean(name)
}

// describeSigMF reads a recording by its metadata.
func describeSigMF(t tree, metaName string, h Hints) (*layout, content, error) {
	m, err := readMetadata(t.file(metaName))
	if err != nil {
		return nil, noContent, err
	}
	name, err := m.dataName(metaName)
	switch {
	case err != nil:
	case !t.exists(name) && m.metadataOnly:
		err = errors.New("it is metadata only, with no samples")
	case !t.exists(name):
		err = fmt.Errorf("its samples are missing; put %q beside it", filepath.Base(name))
	case m.dataset != "":
		err = checkInside(t, metaName, name)
	}
	if err != nil {
		return nil, noContent, err
	}
	return m.describe(t.file(metaName), t.file(name), h)
}

// describeWithSidecar reads a file, with the metadata beside it if that is about it.
func describeWithSidecar(t tree, name string, h Hints) (*layout, content, error) {
	b := t.file(name)
	if extension(name) == "gz" {
		return describeFile(gunzipped(b), h)
	}
	metaName := sidecarName(name)
	if !t.exists(metaName) {
		return describeFile(b, h)
	}
	m, err := readMetadata(t.file(metaName))
	if err != nil {
		return nil, noContent, fmt.Errorf("%s: %w", filepath.Base(metaName), err)
	}
	if !m.describes(metaName, name) && extension(name) != dataExtension {
		return describeFile(b, h)
	}
	return m.describe(t.file(metaName), b, h)
}

func (m *metadata) describe(meta, data blob, h Hints) (*layout, content, error) {
	c, err := data.open()
	if err != nil {
		return nil, c, err
	}
	l, err := m.layout(c, data.name, h)
	if err == nil && h.Checksum {
		err = verify(c, m.sha512, h)
	}
	if err != nil {
		c.Close()
		return nil, c, err
	}
	l.data, l.meta = data, &meta
	if l.info.RateHz == 0 || m.rateHz > 0 {
		l.info.RateHz = m.rateHz
	}
	m.addFrequencies(&l.info)
	l.info.Breaks = m.breaks(l.info.Samples)
	if placed := m.placeAnnotations(l, h); len(placed) > 0 {
		l.annotations = placed
	}
	return l, c, nil
}

func (m *metadata) layout(c content, dataName string, h Hints) (*layout, error) {
	m.placeCaptures(h)
	head, err := c.peek(0, headBytes)
	if err != nil {
		return nil, err
	}
	// A WAV or an array says more of itself than SigMF can, such as its rows.
	if m.dataset != "" && isAmong(formatByMagic(head), "wav npy") {
		return describeContent(c, dataName, h)
	}
	if m.datatype == "" && h.Type == "" {
		return nil, errors.New("its metadata has no core:datatype; add one, or pass --type")
	}
	t, err := parseType(cmp.Or(h.Type, m.datatype))
	if err != nil {
		return nil, err
	}
	p, err := framed(t, m.channels, false, h)
	if err != nil {
		return nil, err
	}
	samples, err := m.addRuns(p, c.size, h)
	if err != nil {
		return nil, err
	}
	l := p.layout("sigmf", samples)
	if h.Type != "" {
		l.info.TypeFrom = FromFlag
	}
	if len(p.runs) > 0 {
		_, skipped, count := p.locate(0)
		if head, err = c.peek(skipped, min(headBytes, min(count, samples)*p.i.step)); err != nil {
			return nil, err
		}
	}
	return l, checkStored(c, l, head, h)
}

func verify(c content, want string, h Hints) error {
	if want == "" {
		h.warnf("it has no SHA-512 sum to check")
		return nil
	}
	sum := sha512.New()
	if _, err := io.Copy(sum, c.reader()); err != nil {
		return err
	}
	if !strings.EqualFold(hex.EncodeToString(sum.Sum(nil)), want) {
		return errors.New("it does not match its SHA-512 sum, so it was changed or damaged; copy it again")
	}
	return nil
}

// coveredBySigMF returns the files among names that another of them stands for.
// A pair goes by its metadata, and any other file with a sidecar by its own name.
func coveredBySigMF(t tree, names []string, h Hints) map[string]bool {
	covered := map[string]bool{}
	for _, name := range names {
		if extension(name) != metaExtension {
			continue
		}
		if data := stem(name) + "." + dataExtension; t.exists(data) {
			covered[data] = true
			continue
		}
		m, err := readMetadata(t.file(name))
		if err != nil {
			continue // it is reported when it is opened
		}
		switch data, _ := m.dataName(name); {
		case m.metadataOnly && !t.exists(data):
			h.about(name).warnf("left out, as it is metadata only")
			covered[name] = true
		case t.exists(data) && sidecarName(data) == name && data != name:
			covered[name] = true
		case data != name:
			covered[data] = true
		}
	}
	return covered
}
