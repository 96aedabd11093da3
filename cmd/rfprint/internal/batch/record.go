package batch

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/internal/atomicfile"
)

const (
	recordName    = "_record.json"
	recordFormat  = "rfprint batch"
	recordVersion = 1
)

// record ties a job's parts to what they came from.
type record struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Directory is where relative paths start. It and Model may change between runs.
	Directory Path `json:"directory"`
	Model     Path `json:"model"`
	order
	Pieces []piece `json:"pieces"`
}

// order is all that decides a job's verdicts.
type order struct {
	ModelSHA256 string  `json:"model_sha256"`
	Options     Options `json:"options"`
	Inputs      []input `json:"inputs"`
}

// Options are the choices that bear on a job's output.
type Options struct {
	Parquet     bool    `json:"parquet,omitzero"`
	PerFile     bool    `json:"per_file,omitzero"`
	Reference   string  `json:"reference,omitzero"`
	FalseReject float64 `json:"false_reject,omitzero"`
	Type        string  `json:"type,omitzero"`
	RateHz      float64 `json:"rate_hz,omitzero"`
	CenterHz    float64 `json:"center_hz,omitzero"`
	Channel     string  `json:"channel,omitzero"`
	Checksum    bool    `json:"checksum,omitzero"`
}

func (o Options) hints(warn func(string)) recording.Hints {
	return recording.Hints{Type: o.Type, RateHz: o.RateHz, CenterHz: o.CenterHz, Channel: o.Channel, Checksum: o.Checksum, Warn: warn}
}

// changedFrom names the flags that differ.
func (o Options) changedFrom(old Options) string {
	same := map[string]bool{
		"--parquet": o.Parquet == old.Parquet, "--per": o.PerFile == old.PerFile, "--reference": o.Reference == old.Reference,
		"--false-reject": o.FalseReject == old.FalseReject, "--type": o.Type == old.Type, "--rate": o.RateHz == old.RateHz,
		"--center": o.CenterHz == old.CenterHz, "--channel": o.Channel == old.Channel, "--checksum": o.Checksum == old.Checksum,
	}
	return strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(same)), func(flag string) bool { return same[flag] }), ", ")
}

// input refers to a recording or a table.
type input struct {
	stamp
	// Name tells a recording from the others in its archive.
	Name Path `json:"name,omitzero"`
	// Beside are the recording's other files, such as a SigMF pair's samples.
	Beside []stamp `json:"beside,omitzero"`
	Table  bool    `json:"table,omitzero"`
	// Spans, unless nil, are a manifest's starts and lengths, which replace the annotations.
	Spans [][2]int64 `json:"spans,omitzero"`
}

func (in input) name() string { return string(cmp.Or(in.Name, in.Path)) }

func (in input) stamps() []stamp { return append([]stamp{in.stamp}, in.Beside...) }

// stamp is a file as the job found it. One that could not be seen has no size or time.
type stamp struct {
	Path       Path  `json:"path"`
	Size       int64 `json:"size"`
	ModifiedNs int64 `json:"modified_ns"`
}

// piece is some whole inputs, or the bursts of one that start from From up to To.
type piece struct {
	First int   `json:"first"`
	Count int   `json:"count"`
	From  int64 `json:"from,omitzero"`
	To    int64 `json:"to,omitzero"`
	// Large says that it is worth several pieces, but could not be cut.
	Large bool `json:"large,omitzero"`
}

// Path is a file's name. JSON cannot hold every name, so it gets those that are
// not UTF-8, or that begin with a quote, as Go's quoted strings.
type Path string

// MarshalText writes what UnmarshalText reads.
func (p Path) MarshalText() ([]byte, error) {
	if text := string(p); !utf8.ValidString(text) || strings.HasPrefix(text, `"`) {
		return strconv.AppendQuote(nil, text), nil
	}
	return []byte(p), nil
}

// UnmarshalText reads a name, quoted or not.
func (p *Path) UnmarshalText(text []byte) (err error) {
	name := string(text)
	if strings.HasPrefix(name, `"`) {
		name, err = strconv.Unquote(name)
	}
	*p = Path(name)
	return err
}

func readRecord(path string) (r record, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return r, err
	}
	err = json.Unmarshal(text, &r)
	if r.Format == recordFormat && r.Version > recordVersion {
		return r, fmt.Errorf("%s: the record has format %d, and this rfprint reads up to %d; use a newer one", path, r.Version, recordVersion)
	}
	if err != nil || !r.isSound() {
		return r, fmt.Errorf("%s: the record is damaged", path)
	}
	return r, nil
}

// isSound reports whether the pieces take every input, in order.
func (r *record) isSound() bool {
	next := 0
	for _, p := range r.Pieces {
		if p.From > 0 {
			next--
		}
		if p.First != next || p.First < 0 || p.Count < 1 || p.Count > len(r.Inputs)-next {
			return false
		}
		next += p.Count
	}
	for _, in := range r.Inputs {
		if slices.ContainsFunc(in.Spans, func(span [2]int64) bool { return span[0] < 0 || span[1] < 1 || span[0]+span[1] < 0 }) {
			return false
		}
	}
	return r.Format == recordFormat && next == len(r.Inputs)
}

func writeJSON[T any](path string, value T) error {
	return atomicfile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(value) })
}

// change names the first way in which an order differs from an older one, if it does.
func (o *order) change(old *order) string {
	switch {
	case o.ModelSHA256 != old.ModelSHA256:
		return "the model has changed"
	case o.Options != old.Options:
		return "the flags have changed (" + o.Options.changedFrom(old.Options) + ")"
	}
	for i, in := range o.Inputs {
		switch {
		case i == len(old.Inputs) || in.name() != old.Inputs[i].name() && len(o.Inputs) >= len(old.Inputs):
			return in.name() + " is new among the inputs, or in another place"
		case in.name() != old.Inputs[i].name():
			return old.Inputs[i].name() + " is no longer among the inputs"
		case !reflect.DeepEqual(in, old.Inputs[i]):
			return in.name() + " has changed"
		}
	}
	if len(old.Inputs) > len(o.Inputs) {
		return old.Inputs[len(o.Inputs)].name() + " is no longer among the inputs"
	}
	return ""
}
