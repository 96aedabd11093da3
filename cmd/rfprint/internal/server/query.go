package server

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"

	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/table"
)

// query is what a request asks, by the names of the command line's flags.
type query struct {
	model.Query
	hints       recording.Hints
	name, claim string
	mediaType   string
}

func parseQuery(r *http.Request, verifies bool) (q query, err error) {
	values, err := url.ParseQuery(r.URL.RawQuery)
	q.PerFile = verifies
	q.mediaType, _, _ = mime.ParseMediaType(r.Header.Get("Content-Type"))
	for key, texts := range values {
		if fault := q.set(key, texts[len(texts)-1]); fault != nil {
			return q, fmt.Errorf("the parameter %.40q: %w", key, fault)
		}
	}
	switch {
	case err != nil:
	case verifies && q.claim == "":
		err = errors.New("verify needs the name of an enrolled device, as claim=NAME")
	case !verifies && q.claim != "":
		err = errors.New("a claim goes to /v1/verify")
	case q.mediaType == "multipart/form-data":
		err = refusal{http.StatusUnsupportedMediaType, errors.New("send the file itself as the body, not a form; with curl, use --data-binary @FILE")}
	case r.Header.Get("Content-Encoding") != "":
		err = refusal{http.StatusUnsupportedMediaType, errors.New("send no Content-Encoding; a gzipped recording needs only its name, as name=g001.cu8.gz")}
	}
	return q, err
}

func (q *query) set(key, text string) (err error) {
	switch key {
	case "name":
		q.name = text
	case "type":
		q.hints.Type = text
	case "rate":
		q.hints.RateHz, err = recording.ParseHertz(text)
	case "center":
		q.hints.CenterHz, err = recording.ParseHertz(text)
	case "channel":
		q.hints.Channel = text
	case "claim":
		q.claim = table.CleanLabel(text)
	case "reference":
		q.Reference = table.CleanLabel(text)
	case "per":
		if q.PerFile = text == "file"; !q.PerFile && text != "burst" {
			err = errors.New("give burst or file")
		}
	default:
		err = errors.New("there is none of that name; there are name, type, rate, center, channel, per, reference and claim")
	}
	return err
}

// isTable tells fingerprints from a recording by what the request says, and failing that by their first brace.
func (q *query) isTable(m *model.Model, body []byte) bool {
	tableTypes := []string{"application/jsonl", "application/x-ndjson", "application/json"}
	return m.Front() == nil || q.hints.Type == "" && (slices.Contains(tableTypes, q.mediaType) || q.name == "" && bytes.HasPrefix(body, []byte("{")))
}

func (q *query) input(m *model.Model, body []byte) (in dataset.Input, err error) {
	name := cmp.Or(q.name, "-")
	switch {
	case len(body) == 0:
		return in, errors.New("the body is empty; send samples, a recording's file, or fingerprints as JSON Lines")
	case q.isTable(m, body):
		return dataset.Input{Table: name, OpenTable: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }}, nil
	}
	if in.Source, err = recording.FromReader(name, bytes.NewReader(body), q.hints); err != nil {
		return in, err
	}
	in.Recording, err = dataset.FromSource(in.Source)
	return in, err
}
