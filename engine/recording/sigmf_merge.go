package recording

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/rfprint/rfprint/internal/bulkjson"
)

// merger copies metadata piece by piece, and puts verdicts among its annotations.
type merger struct {
	in       *json.Decoder
	out      io.Writer // remembers its first error
	verdicts []annotationJSON
	parser   bulkjson.Parser
	items    int
}

var errNotPlainSigMF = errors.New("its metadata is not laid out as SigMF asks, so annotations are not added to it")

func (m *merger) document() error {
	if opening, err := m.in.Token(); opening != json.Delim('{') {
		return cmp.Or(err, errNotPlainSigMF)
	}
	var hasGlobal, hasAnnotations bool
	for separator := "{"; m.in.More(); separator = "," {
		key, err := m.in.Token()
		if err != nil {
			return err
		}
		quoted, _ := json.Marshal(key)
		fmt.Fprintf(m.out, "%s\n  %s: ", separator, quoted)
		if hasGlobal = hasGlobal || key == "global"; key == "annotations" {
			hasAnnotations, err = true, m.annotations()
		} else {
			var value json.RawMessage
			err = m.in.Decode(&value)
			fmt.Fprintf(m.out, "%s", value)
		}
		if err != nil {
			return err
		}
	}
	if _, err := m.in.Token(); err != nil || !hasGlobal {
		return cmp.Or(err, errNotPlainSigMF)
	}
	if !hasAnnotations {
		fmt.Fprint(m.out, ",\n  \"annotations\": [")
		if err := m.endList(); err != nil {
			return err
		}
	}
	_, err := fmt.Fprint(m.out, "\n}\n")
	return err
}

func (m *merger) annotations() error {
	opening, err := m.in.Token()
	if err != nil || opening != nil && opening != json.Delim('[') {
		return cmp.Or(err, errNotPlainSigMF)
	}
	fmt.Fprint(m.out, "[")
	if m.items = 0; opening == nil {
		return m.endList()
	}
	var text json.RawMessage
	for m.in.More() {
		if err := m.in.Decode(&text); err != nil {
			return err
		}
		item, err := m.parser.Parse(text)
		if err != nil {
			return err
		}
		if isVerdict(item.Get("core:generator").Bytes()) {
			continue
		}
		start, _ := jsonCount(nil, item.Get("core:sample_start"))
		if err := m.verdictsBefore(start); err != nil {
			return err
		}
		m.item(text)
	}
	if _, err := m.in.Token(); err != nil {
		return err
	}
	return m.endList()
}

func (m *merger) endList() error {
	err := m.verdictsBefore(math.MaxInt64)
	fmt.Fprint(m.out, "\n  ]")
	return err
}

func (m *merger) verdictsBefore(start int64) error {
	for ; len(m.verdicts) > 0 && m.verdicts[0].Start < start; m.verdicts = m.verdicts[1:] {
		text, err := json.Marshal(m.verdicts[0])
		if err != nil {
			return err
		}
		m.item(text)
	}
	return nil
}

func (m *merger) item(text []byte) {
	fmt.Fprintf(m.out, "%s\n    %s", ","[:min(m.items, 1)], text)
	m.items++
}
