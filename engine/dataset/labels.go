package dataset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rfprint/rfprint/engine/table"
)

// labelling is the labels of one recording: rtl_433's messages, or a name for each row of an array.
type labelling struct {
	from     string // the labels file
	file     string // the recording, if the labels file names it
	messages []message
	rows     []string
}

// applyLabels replaces the recordings' own labels with those of the Labels files.
func (o Options) applyLabels(recordings []Recording) error {
	var all []labelling
	for _, path := range o.Labels {
		some, err := readLabels(path)
		if err != nil {
			return err
		}
		all = append(all, some...)
	}
	places, err := pair(all, recordings)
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
		return fmt.Errorf("%s: this names no device; check that rtl_433 -F json finds your sensors in the recording", o.Labels[0])
	}
	return nil
}

func readLabels(path string) ([]labelling, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	all, err := parseLabels(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i := range all {
		all[i].from = path
	}
	return all, nil
}

func parseLabels(text []byte) ([]labelling, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text) // PowerShell's > writes UTF-16
	switch {
	case err != nil:
		return nil, err
	case len(bytes.TrimSpace(text)) == 0 || isTranscript(text):
		return parseTranscript(text)
	case !utf8.Valid(text):
		return nil, errors.New("this is neither what rtl_433 -F json prints, nor UTF-8 text with a label on each line")
	}
	var rows []string
	for line := range strings.Lines(strings.TrimRight(string(text), "\r\n")) {
		rows = append(rows, table.CleanLabel(line))
	}
	return []labelling{{rows: rows}}, nil
}

// pair returns the recording that each labelling is for, or -1 for one that was
// not passed. It goes by name, or else by order.
func pair(all []labelling, recordings []Recording) ([]int, error) {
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
		for i := range places {
			places[i] = i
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
	if l.rows == nil {
		r.Spans = nil
		r.Marks, err = marks(l.messages, names, info)
		return err
	}
	if slices.Contains(table.LabelRole, strings.ToLower(l.rows[0])) { // a header
		l.rows = l.rows[1:]
	}
	if info.RowLength == 0 || info.Samples/info.RowLength != int64(len(l.rows)) {
		return fmt.Errorf("this is a list of %d labels, but %s is no array of that many rows; to label parts of a recording, pass a manifest of file, device, start and length as the data", len(l.rows), info.Name)
	}
	r.Spans = make([]Span, len(l.rows))
	for row, device := range l.rows {
		r.Spans[row] = Span{Start: int64(row) * info.RowLength, Length: info.RowLength, Device: device}
	}
	return nil
}
