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
		return !isWaveform(path) || describesBursts(path)
	case ".txt", ".tab":
		return describesBursts(path)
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

func describesBursts(path string) bool {
	describes := func(name string) bool {
		return slices.Contains(LabelRole, key(name)) || slices.Contains(FileRole, key(name))
	}
	names, _ := peekHeader(path, describes) // a file that cannot be read names nothing
	return slices.ContainsFunc(names, describes)
}

func isWaveform(path string) bool {
	names, err := peekHeader(path, func(name string) bool { return name != "" && isAxis(name) })
	if err != nil {
		return errors.Is(err, errNoHeader)
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !isAxis(name) })
}

// isAxis reports whether an instrument might give a column this name.
func isAxis(name string) bool {
	if isNumber(name) { // how pandas names an array's columns
		return false
	}
	word, _, _ := strings.Cut(strings.NewReplacer("(", "_", "[", "_").Replace(key(name)), "_")
	switch strings.TrimRight(word, "0123456789") {
	case "", "t", "time", "s", "second", "seconds", "sample", "index", "start", "increment", "ms", "us", "ns", "μs",
		"ch", "channel", "v", "mv", "volt", "volts", "voltage", "ampl", "amplitude", "value", "i", "q", "re", "im", "real", "imag":
		return true
	}
	return word == "x" || word == "y"
}
