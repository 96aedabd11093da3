package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/words"
)

const (
	// A manifest may note a few numbers, such as a distance. More are features.
	mostNotes = 4
	// How far, in samples, a start with no length may be from its burst's.
	roughStartSlack = 256
)

// manifest is a table that lists recordings, or bursts in them.
type manifest struct {
	Options
	path  string
	sheet *table.Sheet

	file, device, session, start, length, row int // columns, or -1

	recordings     []Recording
	byCell, byPath map[listing]*entry // a file may be spelled in several ways
}

type listing struct{ file, session string }

// entry is what the rows about one file share.
type entry struct {
	from, to int             // its recordings; a folder or an archive has several
	device   string          // of the whole file
	info     *recording.Info // read once a row places a burst
}

// readManifest returns the recordings that a manifest lists, or nil if the file
// is a table of features.
func (o Options) readManifest(path string, needsDevice bool) ([]Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	m := manifest{Options: o, path: path, byCell: map[listing]*entry{}, byPath: map[listing]*entry{}}
	if m.sheet, err = table.NewSheet(path, file, table.Options{Label: o.Label, Columns: o.Columns}); err != nil {
		return nil, err
	}
	if m.file, err = m.sheet.Find(table.FileRole); m.file < 0 {
		return nil, err
	}
	if err := m.sheet.Next(); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: the table has no rows below its header", path)
	} else if err != nil {
		return nil, err
	}
	if err := m.findColumns(); err != nil || m.holdsFeatures() {
		return nil, err
	}
	if needsDevice && m.device < 0 && o.Labels == nil {
		return nil, fmt.Errorf("%s: the manifest has no column named device or label; name the one that holds the device with --label NAME", path)
	}
	return m.readRows()
}

func (m *manifest) findColumns() (err error) {
	find := func(role table.Role) int {
		column, failure := m.sheet.Find(role)
		err = cmp.Or(err, failure)
		return column
	}
	if m.device, err = m.sheet.FindLabel(m.Label); m.device < 0 {
		m.device = find(table.Role{"id"})
	}
	m.session, m.start, m.length, m.row = find(table.SessionRole), find(table.StartRole), find(table.LengthRole), find(table.RowRole)
	return err
}

// holdsFeatures tells, by its first row, a table of fingerprints that also says where each came from.
func (m *manifest) holdsFeatures() bool {
	numbers := m.sheet.Measurements(m.device)
	if len(numbers) == 0 {
		return false
	}
	if len(numbers) > mostNotes || slices.Contains(numbers, "entropy") || slices.ContainsFunc(numbers, func(name string) bool { return slices.Contains(m.Columns, name) }) {
		return true
	}
	name := m.sheet.Text(m.file)
	if _, found := m.locate(name); !found {
		m.warnf("%s: read as a table of features, not as a manifest, since there is no file %q", m.path, name)
		return true
	}
	m.warnf("%s: read as a manifest, without %s; to use those as features, rename the file column to recording", m.path, words.List(numbers))
	return false
}

func (m *manifest) readRows() ([]Recording, error) {
	for {
		if err := m.addRow(); err != nil {
			return nil, err
		}
		if err := m.sheet.Next(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	for i := range m.recordings {
		m.recordings[i].sortBursts()
	}
	return m.recordings, nil
}

func (m *manifest) addRow() error {
	device, err := m.sheet.Label(m.device)
	if err != nil {
		return err
	}
	e, err := m.entry()
	if err != nil {
		return err
	}
	var start, length, row int64
	for _, cell := range []struct {
		column int
		value  *int64
	}{{m.start, &start}, {m.length, &length}, {m.row, &row}} {
		if *cell.value, err = m.sheet.Count(cell.column); err != nil {
			return err
		}
	}
	if start < 0 && length < 0 && row < 0 {
		return m.labelFile(e, device)
	}
	return m.addBurst(e, Span{Start: start, Length: length, Device: device}, row)
}

// entry returns the current row's entry, and finds its recordings if it is new.
func (m *manifest) entry() (*entry, error) {
	name := m.sheet.Text(m.file)
	session, err := m.sheet.Label(m.session)
	if e := m.byCell[listing{name, session}]; e != nil || err != nil {
		return e, err
	}
	if name == "" {
		return nil, m.sheet.Errorf("the row names no file; fill in the cell, or delete the row")
	}
	path, found := m.locate(name)
	if !found {
		return nil, m.sheet.Errorf("there is no file %s; give paths from the manifest's folder", path)
	}
	e := m.byPath[listing{path, session}]
	if e == nil {
		if e, err = m.newEntry(path, session); err != nil {
			return nil, err
		}
	}
	m.byCell[listing{name, session}] = e
	return e, nil
}

func (m *manifest) newEntry(path, session string) (*entry, error) {
	recordings, err := m.find(path)
	if err != nil {
		return nil, m.sheet.Errorf("%w", err)
	}
	for i := range recordings {
		recordings[i].Session = session
	}
	e := &entry{from: len(m.recordings), to: len(m.recordings) + len(recordings)}
	m.recordings, m.byPath[listing{path, session}] = append(m.recordings, recordings...), e
	return e, nil
}

// labelFile gives a whole file to a device, whatever its annotations say.
func (m *manifest) labelFile(e *entry, device string) error {
	switch {
	case e.info != nil:
		return m.sheet.Errorf("the row has no start, but others for this file do; fill it in")
	case device == "":
		return nil
	case e.device != "" && e.device != device:
		return m.sheet.Errorf("the file is listed as both %q and %q; give each burst's start and length", e.device, device)
	}
	e.device = device
	for i := e.from; i < e.to; i++ {
		m.recordings[i].relabel(device)
	}
	return nil
}

func (r *Recording) relabel(device string) {
	r.Device = device
	for i := range r.Spans {
		r.Spans[i].Device = ""
	}
}

// addBurst adds a span, an array's row, or with only a start, a mark. Values that are not given are -1.
func (m *manifest) addBurst(e *entry, s Span, row int64) error {
	r := &m.recordings[e.from]
	switch {
	case e.to-e.from > 1:
		return m.sheet.Errorf("the file holds %d recordings, so a start is ambiguous; unpack it, and list each", e.to-e.from)
	case e.device != "":
		return m.sheet.Errorf("the row has a start, but another for this file does not; fill that in")
	case e.info == nil:
		info, err := readInfo(r.Source)
		if err != nil {
			return m.sheet.Errorf("%w", err)
		}
		e.info, r.Spans = &info, nil
	}
	samples, rowLength := e.info.Samples, e.info.RowLength
	if s.Start < 0 && row >= 0 {
		if rowLength == 0 || row >= samples/rowLength {
			return m.sheet.Errorf("%s has no row %d; rows count from 0, in a 2-D array", r.Source.Name, row)
		}
		s.Start, s.Length = row*rowLength, rowLength
	}
	if s.Start < 0 && m.start >= 0 {
		return m.sheet.Errorf("the row has a length but no start; fill it in")
	}
	s.Start = max(s.Start, 0)
	switch {
	case s.Length == 0:
		return m.sheet.Errorf("the length is 0; give the burst's number of samples")
	case samples >= 0 && max(s.Length, 1) > samples-s.Start:
		return m.sheet.Errorf("the burst runs past the end of %s, which has %d samples; start and length count samples, not bytes", r.Source.Name, samples)
	case s.Length > 0:
		r.Spans = append(r.Spans, s)
	case s.Device != "":
		r.Marks = append(r.Marks, Mark{Sample: s.Start, Slack: roughStartSlack, Device: s.Device})
	}
	if r.Spans != nil && r.Marks != nil {
		return m.sheet.Errorf("only some rows for this file have a length; give it in all of them, or in none")
	}
	return nil
}

// sortBursts also drops repeated rows.
func (r *Recording) sortBursts() {
	slices.SortStableFunc(r.Spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	slices.SortStableFunc(r.Marks, func(a, b Mark) int { return cmp.Compare(a.Sample, b.Sample) })
	r.Spans, r.Marks = slices.Compact(r.Spans), slices.Compact(r.Marks)
}

// locate finds a listed file beside the manifest, in the folder that the
// manifest is named after, or in the working folder. It forgives another
// system's separators and accents.
func (m *manifest) locate(name string) (path string, found bool) {
	home := filepath.Dir(m.path)
	stem, _, _ := strings.Cut(filepath.Base(m.path), ".")
	folders := []string{home, filepath.Join(home, stem), ""}
	if filepath.IsAbs(name) {
		folders = []string{""}
	}
	slashed := strings.ReplaceAll(name, `\`, "/")
	for _, folder := range folders {
		for _, spelling := range [...]string{name, norm.NFC.String(slashed), norm.NFD.String(slashed)} {
			if _, err := os.Stat(filepath.Join(folder, spelling)); err == nil {
				return filepath.Join(folder, spelling), true
			}
		}
	}
	return filepath.Join(folders[0], name), false
}
