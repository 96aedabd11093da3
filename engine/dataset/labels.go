package dataset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/table"
)

const maxLabelsBytes = 256 << 20

// labelling is the labels of one recording: rtl_433's messages, or a name for each row of an array.
type labelling struct {
	from     string // the labels file
	file     string // the recording, if the labels file names it
	messages []message
	isList   bool
	rows     []string
	sessions []string // of the rows, if the labels file gives them
}

// applyLabels replaces the recordings' own labels with those of the Labels files.
func (o Options) applyLabels(recordings []Recording) error {
	var all []labelling
	for _, path := range o.Labels {
		some, err := o.readLabels(path)
		if err != nil {
			return err
		}
		all = append(all, some...)
	}
	places, err := o.pair(all, recordings)
	if err != nil {
		return err
	}
	names := o.settleMessages(all)
	for i := range recordings {
		recordings[i].relabel("")
		recordings[i].Marks = nil
	}
	for i, l := range all {
		if places[i] >= 0 {
			if err := l.apply(&recordings[places[i]], names); err != nil {
				return fmt.Errorf("%s: %w", l.from, err)
			}
		}
	}
	if !slices.ContainsFunc(recordings, Recording.hasLabels) {
		return fmt.Errorf("%s: this names no device; if rtl_433 wrote it, check that it finds your sensors in the recording", o.Labels[0])
	}
	return nil
}

func (o Options) readLabels(path string) ([]labelling, error) {
	if strings.EqualFold(filepath.Ext(path), ".npy") {
		rows, err := recording.ReadLabels(path)
		return []labelling{{from: path, isList: true, rows: rows}}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return o.parseLabels(path, file)
}

func (o Options) parseLabels(name string, r io.Reader) ([]labelling, error) {
	// PowerShell's > writes UTF-16.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxLabelsBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case len(text) > maxLabelsBytes:
		return nil, fmt.Errorf("%s: a labels file is at most %d MiB; is this the recording?", name, maxLabelsBytes>>20)
	case isTranscript(text):
		return parseTranscript(name, text)
	case !utf8.Valid(text):
		return nil, fmt.Errorf("%s: this is neither what rtl_433 -F json prints, nor UTF-8 text with a label on each line", name)
	}
	l := labelling{from: name, isList: true}
	l.rows = strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	l.rows = slices.DeleteFunc(l.rows, func(line string) bool { return strings.TrimSpace(line) == "" })
	isHeader := func(line string) bool {
		line = strings.TrimSpace(line)
		return slices.Contains(table.LabelRole, strings.ToLower(line)) || line == o.Label
	}
	if bytes.ContainsAny(text, ",;\t\"") || slices.ContainsFunc(l.rows, isHeader) {
		l.rows, l.sessions, err = o.labelColumn(name, text)
	}
	return []labelling{l}, err
}

// labelColumn returns the labels, and any sessions, of a table that has a row for each of an array's.
func (o Options) labelColumn(name string, text []byte) (labels, sessions []string, err error) {
	sheet, err := table.NewSheet(name, bytes.NewReader(text), table.Options{Label: o.Label, Warn: o.Warn})
	if err != nil {
		return nil, nil, err
	}
	if file, _ := sheet.Find(table.FileRole); file >= 0 {
		return nil, nil, fmt.Errorf("%s: this is a manifest; pass it as the data, without --labels", name)
	}
	column, err := sheet.FindLabel(o.Label)
	if err == nil && column < 0 {
		err = fmt.Errorf("%s: no column is named label or device; name one with --label NAME, or pass what rtl_433 -F json prints", name)
	}
	session, ambiguous := sheet.Find(table.SessionRole)
	for err = cmp.Or(err, ambiguous); err == nil; {
		if err = sheet.Next(); errors.Is(err, io.EOF) {
			return labels, sessions, nil
		} else if err == nil {
			labels = append(labels, sheet.Text(column))
			if session >= 0 && session != column {
				sessions = append(sessions, sheet.Text(session))
			}
		}
	}
	return nil, nil, err
}

// pair returns the recording that each labelling is for, or -1 for one that was
// not passed. It goes by name, or else by order.
func (o Options) pair(all []labelling, recordings []Recording) ([]int, error) {
	byName := map[string][]int{}
	for i, r := range recordings {
		for _, name := range slices.Compact([]string{canonical(r.Source.Name), filepath.Base(r.Source.Name), stem(r.Source.Name)}) {
			byName[name] = append(byName[name], i)
		}
	}
	places, named := make([]int, len(all)), 0
	for i, l := range all {
		file := cmp.Or(l.file, strings.TrimSuffix(l.from, filepath.Ext(l.from)))
		places[i] = -1
		for _, name := range []string{canonical(file), filepath.Base(file)} {
			if found := byName[name]; len(found) == 1 && places[i] < 0 {
				places[i] = found[0]
				named++
			}
		}
	}
	if named == 0 && len(all) == len(recordings) {
		for i, l := range all {
			if places[i] = i; l.file != "" {
				o.warnf("%s: took the labels of %q for %s", l.from, l.file, recordings[i].Source.Name)
			}
		}
	}
	taken := map[int]bool{}
	for i, place := range places {
		switch {
		case place < 0 && (all[i].file == "" || named == 0):
			return nil, fmt.Errorf("%s: this does not say which of the %d recordings it labels; %s", all[i].from, len(recordings), namingAdvice)
		case place >= 0 && taken[place]:
			return nil, fmt.Errorf("%s: %s has labels already; give each recording one labels file", all[i].from, recordings[place].Source.Name)
		}
		taken[place] = true
	}
	return places, nil
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func (l labelling) apply(r *Recording, names map[sender]string) error {
	info, err := readInfo(r.Source)
	if err != nil {
		return err
	}
	if !l.isList {
		r.Spans = nil
		r.Marks, err = marks(l.messages, names, info)
		return err
	}
	if info.RowLength == 0 || info.Samples/info.RowLength != int64(len(l.rows)) {
		return fmt.Errorf("this is a list of %d labels, but %s is no array of that many rows; to label parts of a recording, pass a manifest of file, device, start and length as the data", len(l.rows), info.Name)
	}
	if l.sessions != nil {
		r.rows = rowSessions{l.sessions, info.RowLength}
	}
	r.Spans = make([]Span, len(l.rows))
	for row, device := range l.rows {
		r.Spans[row] = Span{Start: int64(row) * info.RowLength, Length: info.RowLength, Device: plainNumber(table.CleanLabel(device))}
	}
	return nil
}

// plainNumber undoes the default format of NumPy's savetxt, in which 3 is 3.000000000000000000e+00.
func plainNumber(label string) string {
	if value, err := strconv.ParseFloat(label, 64); err == nil && strconv.FormatFloat(value, 'e', 18, 64) == label {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return label
}
