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
		return !isWaveform(path)
	case ".txt", ".tab":
		sheet, err := peek(path)
		return err == nil && sheet.describesBursts()
	}
	return false
}

// peek returns a sheet that has a header, but no rows to read.
func peek(path string) (*Sheet, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return NewSheet(path, file, Options{})
}

func isWaveform(path string) bool {
	sheet, err := peek(path)
	if err != nil {
		return errors.Is(err, errNoHeader)
	}
	return !sheet.describesBursts() && !slices.ContainsFunc(sheet.Columns(), func(name string) bool { return !isAxis(name) })
}

func (s *Sheet) describesBursts() bool {
	return slices.ContainsFunc(slices.Concat(LabelRole, FileRole), func(k string) bool { return s.header.byKey[k] != nil })
}

// isAxis reports whether an instrument might give a column this name.
func isAxis(name string) bool {
	word, _, _ := strings.Cut(strings.NewReplacer("(", "_", "[", "_").Replace(key(name)), "_")
	switch strings.TrimRight(word, "0123456789") {
	case "", "t", "time", "s", "second", "seconds", "sample", "index", "start", "increment", "ms", "us", "ns", "μs",
		"ch", "channel", "v", "mv", "volt", "volts", "voltage", "ampl", "amplitude", "value", "i", "q", "re", "im", "real", "imag":
		return true
	}
	return word == "x" || word == "y"
}
