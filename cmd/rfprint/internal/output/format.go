package output

import (
	"errors"
	"slices"
	"strings"
)

// Format is a way to write rows on a stream. A pointer to one is a flag's value.
type Format uint8

// The formats. JSON is one object a line.
const (
	Table Format = iota
	JSON
	CSV
)

// FormatNames lists the formats by name, in order.
func FormatNames() []string { return []string{"table", "json", "csv"} }

func (f Format) String() string { return FormatNames()[f] }

// Set takes a format's name.
func (f *Format) Set(name string) error {
	i := slices.Index(FormatNames(), strings.ToLower(name))
	if i < 0 {
		return errors.New("give table, json or csv")
	}
	*f = Format(i)
	return nil
}

// Type names the flag's value in help.
func (*Format) Type() string { return "format" }
