package table

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Is reports whether a path holds a table rather than a recording. It goes by
// the extension, except that oscilloscopes write CSV too: a file with no label
// or file column is a waveform if it has no header, or just time and channels.
func Is(path string) bool {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return false
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx", ".xls", ".ods":
		return true
	case ".csv", ".tsv":
		return !hasTimeAxis(path) && (!isWaveform(path) || describesBursts(path))
	case ".txt", ".tab":
		return !hasTimeAxis(path) && describesBursts(path)
	}
	return false
}

// hasTimeAxis reports whether a file's last words are a time and channels, with
// only numbers below. The settings above them can pass for a table, even one with labels.
func hasTimeAxis(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, whole, err := readHead(asUTF8(file))
	if err != nil {
		return false
	}
	isWord := func(cell string) bool { return !isMissing(cell) && !isNumber(cell) }
	for _, r := range slices.Backward(findLayout(head, whole, isNamedAxis).rows) {
		if slices.ContainsFunc(r.cells, isWord) {
			names := headerNames(r.cells)
			return firstWord(names[0]) == "time" && count(names, isAxis) == len(names)
		}
	}
	return false
}

// peekHeader returns the names of a file's columns.
func peekHeader(path string, isKnown func(string) bool) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sheet, err := newSheet(path, file, nil, isKnown)
	if err != nil {
		return nil, err
	}
	return sheet.Columns(), nil
}

// HasColumn reports whether a file's header has any of some names.
func HasColumn(path string, wanted ...string) bool {
	isWanted := func(name string) bool {
		return name != "" && slices.ContainsFunc(wanted, func(w string) bool { return key(w) == key(name) })
	}
	names, _ := peekHeader(path, isWanted) // a file that cannot be read names nothing
	return slices.ContainsFunc(names, isWanted)
}

func describesBursts(path string) bool { return HasColumn(path, slices.Concat(LabelRole, FileRole)...) }

func isWaveform(path string) bool {
	names, err := peekHeader(path, isNamedAxis)
	if err != nil {
		return errors.Is(err, errNoHeader)
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !isAxis(name) })
}

func firstWord(name string) string {
	word, _, _ := strings.Cut(strings.NewReplacer("(", "_", "[", "_").Replace(key(name)), "_")
	return word
}

func isNamedAxis(name string) bool { return name != "" && isAxis(name) }

// isAxis reports whether an instrument might give a column this name.
func isAxis(name string) bool {
	if isNumber(name) { // how pandas names an array's columns
		return false
	}
	word := firstWord(name)
	switch strings.TrimRight(word, "0123456789") {
	case "", "t", "time", "s", "second", "seconds", "sample", "index", "start", "increment", "ms", "us", "ns", "μs",
		"ch", "channel", "v", "mv", "volt", "volts", "voltage", "ampl", "amplitude", "value", "signal", "waveform",
		"i", "q", "re", "im", "real", "imag", "imaginary", "in", "inphase", "quadrature":
		return true
	}
	return word == "x" || word == "y" || strings.HasSuffix(key(name), "_in_v")
}
