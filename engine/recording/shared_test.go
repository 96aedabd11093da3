package recording

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
)

// expectation is a line of formats/expected.jsonl.
type expectation struct {
	File, Type string
	Rate       float64
	Samples    int64
	Stored     json.RawMessage `json:"first_stored_values"`
	Streams    map[string]struct {
		Samples int64           `json:"sample_count"`
		Stored  json.RawMessage `json:"first4"`
	}
}

func TestOtherPeoplesFiles(t *testing.T) {
	folder := testenv.Shared(t, "formats")
	// What these files do not say of themselves.
	hints := map[string]Hints{
		"sigmf_logo.sigmf-meta":    {Channel: "iq", Checksum: true},
		"dot11n_65mbps.dat":        {Type: "ci16", RateHz: 20e6},
		"ZWAVE_Green_916_1MSps.iq": {Type: "cf32"},
		"20231012-0002_9.txt":      {RateHz: 1e9},
	}
	for line := range strings.Lines(readText(t, filepath.Join(folder, "expected.jsonl"))) {
		var e expectation
		testenv.NoError(t, json.Unmarshal([]byte(line), &e))
		t.Run(e.File, func(t *testing.T) {
			h := hints[filepath.Base(e.File)]
			h.Warn = func(text string) { t.Error(text) }
			sources, err := Find(filepath.Join(folder, e.File), h)
			testenv.NoError(t, err)
			checkEqual(t, len(sources), max(1, len(e.Streams)))
			for _, source := range sources {
				if stream, ok := e.Streams[stem(filepath.Base(source.Name))]; ok {
					e.Samples, e.Stored = stream.Samples, stream.Stored
				}
				e.check(t, source)
			}
		})
	}
}

func (e expectation) check(t *testing.T, source Source) {
	got, err := readSource(source)
	if e.Samples == 0 {
		testenv.WantError(t, err, "samples are missing")
		return
	}
	testenv.NoError(t, err)
	checkEqual(t, int64(len(got.samples)), e.Samples)
	checkEqual(t, got.info.RateHz, e.Rate)
	checkSame(t, got.samples[:4], e.head(t))
}

func (e expectation) head(t *testing.T) (head []complex64) {
	span := 1.0
	if strings.Contains(e.Type, "i16") || strings.Contains(e.Type, "int16") {
		span = 32768
	} else if e.Type == "ci8" {
		span = 128
	}
	var values []json.RawMessage
	testenv.NoError(t, json.Unmarshal(e.Stored, &values))
	for _, value := range values {
		var z [2]float64
		if json.Unmarshal(value, &z) != nil {
			testenv.NoError(t, json.Unmarshal(value, &z[0]))
		} else if strings.HasPrefix(e.Type, "text") { // a time and a value
			z = [2]float64{z[1], 0}
		}
		head = append(head, complex64(complex(z[0]/span, z[1]/span)))
	}
	return head
}
