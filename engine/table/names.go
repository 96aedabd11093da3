package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/rfprint/rfprint/internal/words"
)

// key is the form in which column names are compared.
func key(name string) string {
	words := strings.FieldsFunc(norm.NFKC.String(name), func(r rune) bool {
		return r == '_' || r == '-' || unicode.IsSpace(r)
	})
	return strings.ToLower(strings.Join(words, "_"))
}

// Role is a meaning that a column has by its name. It lists the names in use.
type Role []string

// The roles of the columns that describe a burst rather than measure it.
var (
	LabelRole   = Role{"label", "device"}
	SessionRole = Role{"session"}
	FileRole    = Role{"file", "filename", "file_name", "path"}
	StartRole   = Role{"start", "start_sample", "sample_start", "approx_start_sample"}
	LengthRole  = Role{"length", "sample_count"}
	RowRole     = Role{"row"}

	recordingRole = Role{"recording"}
	// Counters and clocks follow the order of recording, so they would give the
	// device away in training and mean nothing later.
	counterRole = Role{"", "#", "id", "idx", "index", "time", "timestamp", "date"}
)

// isBookkeeping reports whether a column of this key can never be a feature.
func isBookkeeping(key string) bool {
	roles := [...]Role{LabelRole, SessionRole, FileRole, StartRole, LengthRole, RowRole, recordingRole, counterRole}
	return strings.HasPrefix(key, "unnamed:") || // how pandas saves an index that it has read back
		slices.ContainsFunc(roles[:], func(r Role) bool { return slices.Contains(r, key) })
}

// header is a table's column names, with an index by key.
type header struct {
	names []string
	byKey map[string][]int
}

func newHeader(names []string) header {
	h := header{byKey: make(map[string][]int, len(names))}
	for _, name := range names {
		h.add(name)
	}
	return h
}

func (h *header) add(name string) int {
	k := key(name)
	h.byKey[k] = append(h.byKey[k], len(h.names))
	h.names = append(h.names, name)
	return len(h.names) - 1
}

// find returns the one column that has any of the names, or -1.
func (h *header) find(names ...string) (int, error) {
	var found []int
	for _, name := range names {
		found = append(found, h.byKey[key(name)]...)
	}
	switch len(found) {
	case 0:
		return -1, nil
	case 1:
		return found[0], nil
	}
	return -1, fmt.Errorf("columns %d (%q) and %d (%q) mean the same; rename one",
		found[0]+1, h.names[found[0]], found[1]+1, h.names[found[1]])
}

// pick returns the place of each wanted column.
func (h *header) pick(wanted []string) ([]int, error) {
	places := make([]int, len(wanted))
	var missing []string
	for i, name := range wanted {
		place, err := h.find(name)
		if err != nil {
			return nil, err
		}
		if places[i] = place; place < 0 {
			missing = append(missing, name)
		}
	}
	if missing != nil {
		return nil, fmt.Errorf("the model needs the columns %s, which this table lacks; it has %s", words.List(missing), words.List(h.names))
	}
	return places, nil
}

// title names a column in a message.
func (h *header) title(column int) string {
	if h.names[column] == "" {
		return fmt.Sprintf("unnamed column %d", column+1)
	}
	return h.names[column]
}

// CleanLabel returns a device's or session's name without the spaces around it
// and with its accents composed, so that it is one name on every system.
func CleanLabel(text string) string {
	return norm.NFC.String(strings.TrimSpace(strings.TrimRight(text, "\x00")))
}

// NeedsGuard reports whether CSV must have an apostrophe before this text, lest
// a spreadsheet run it as a formula. This package takes that apostrophe off
// again, so text that already looks guarded needs one more.
func NeedsGuard(text string) bool {
	text = strings.TrimLeft(text, "'")
	if text == "" || text == "-" || !strings.Contains("=+-@\t\r", text[:1]) {
		return false
	}
	_, isNumber := parsePlain(text, '.')
	return !isNumber
}

func unguard(text string) string {
	if strings.HasPrefix(text, "'") && NeedsGuard(text) {
		return text[1:]
	}
	return text
}
