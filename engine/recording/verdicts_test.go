package recording

import (
	"archive/zip"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	testenv.NoError(t, err)
	return string(text)
}

func readMetaJSON(t *testing.T, path string) (m metaJSON) {
	t.Helper()
	testenv.NoError(t, json.Unmarshal([]byte(readText(t, path)), &m))
	return m
}

func TestVerdictsJoinTheUsersAnnotations(t *testing.T) {
	const global = cf32Global + `, "core:offset": 1000, "core:sample_rate": 20, "my:big": 9007199254740993`
	const own = `{"core:sample_start": 1003,  "core:sample_count": 2, "core:label": "mine", "my:gain": 1.50}`
	folder := pair(meta(global, `{"core:sample_start": 1000, "core:frequency": 100}, {"core:sample_start": 1005, "core:frequency": 200}`, own), le(ramp(8))).write(t)
	source, err := findOne(folder, Hints{})
	testenv.NoError(t, err)
	_, err = source.WriteVerdicts([]Verdict{{Annotation: Annotation{0, 1, "replaced"}}})
	testenv.NoError(t, err)
	path, err := source.WriteVerdicts([]Verdict{{Annotation{6, 2, "unknown"}, "score 3"}, {Annotation{1, 2, `"door"`}, ""}})
	testenv.NoError(t, err)

	if text := readText(t, path); !strings.Contains(text, global) || !strings.Contains(text, own) {
		t.Errorf("the user's metadata changed:\n%s", text)
	}
	checkEqual(t, readMetaJSON(t, path).Annotations, []annotationJSON{
		{1001, 2, `"door"`, "", new(90.0), new(110.0), "rfprint"},
		{Start: 1003, Length: 2, Label: "mine"},
		{1006, 2, "unknown", "score 3", new(190.0), new(210.0), "rfprint"},
	})
	got, err := readPath(folder, Hints{})
	testenv.NoError(t, err)
	checkEqual(t, got.annotations, []Annotation{{3, 2, "mine"}})
}

// Whether or not verdicts can be written for a file, it must read the same afterwards.
func TestVerdictsChangeNoReading(t *testing.T) {
	written := map[string]bool{}
	for _, c := range everyReading() {
		if c.fault != "" {
			continue
		}
		t.Run(c.about, func(t *testing.T) {
			folder := c.files.write(t)
			source, err := findOne(filepath.Join(folder, c.name()), c.hints)
			testenv.NoError(t, err)
			before, err := readSource(source)
			testenv.NoError(t, err)
			for range 2 {
				if path, err := source.WriteVerdicts([]Verdict{{Annotation: Annotation{0, 1, "door"}}}); err == nil {
					written[before.info.Format] = true
					checkEqual(t, strings.Count(readText(t, path), `"rfprint"`), 1)
				}
			}
			for _, path := range []string{source.Path, folder} {
				after, err := readPath(path, c.hints)
				if path == folder && before.info.Format == "text" {
					continue // too short to be taken for a waveform
				}
				testenv.NoError(t, err)
				checkSame(t, after.samples, before.samples)
				checkEqual(t, after.annotations, before.annotations)
				checkEqual(t, [3]float64{after.info.RateHz, after.info.CenterHz, float64(after.info.RowLength)}, [3]float64{c.rateHz, c.centerHz, float64(c.rowLength)})
			}
		})
	}
	checkEqual(t, written, map[string]bool{"raw": true, "sigmf": true, "wav": true, "npy": true})
}

func TestSidecarLocatesTheSamples(t *testing.T) {
	eight := le(ramp(8))
	wav := riff(fmtChunk(3, 2, 32), riffChunk("data", eight[:24]), riffChunk("kiwi", "12"), riffChunk("data", eight[24:]), riffChunk("LIST", "INFO"))
	source, err := findOne(files{"x.wav": wav}.write(t), Hints{})
	testenv.NoError(t, err)
	path, err := source.WriteVerdicts(nil)
	testenv.NoError(t, err)
	checkEqual(t, readMetaJSON(t, path), metaJSON{
		Global:      globalJSON{Datatype: "cf32_le", Version: sigmfVersion, RateHz: 48000, Dataset: "x.wav", TrailingBytes: 12},
		Captures:    []captureJSON{{Start: 0, HeaderBytes: 44}, {Start: 3, HeaderBytes: 18}},
		Annotations: []annotationJSON{},
	})
}

func TestVerdictsThatCannotBeWritten(t *testing.T) {
	eight, metadata := le(ramp(8)), meta(cf32Global, "", "")
	for _, c := range []struct {
		name, fault string
		files       files
	}{
		{"x.cf32", "not about it", files{"x.cf32": eight, "x.sigmf-meta": metadata, "x.sigmf-data": eight}},
		{"x.sigmf-meta", "not laid out", pair(`{"_metadata": `+metadata+`}`, eight)},
		{"a.zip", "unpack", files{"a.zip": pair(metadata, eight).zip(zip.Store)}},
		{"x.cf32.gz", "unpack", files{"x.cf32.gz": gzipped(eight)}},
	} {
		folder := c.files.write(t)
		source, err := findOne(filepath.Join(folder, c.name), Hints{})
		testenv.NoError(t, err)
		_, err = source.WriteVerdicts([]Verdict{{Annotation: Annotation{0, 1, "door"}}})
		testenv.WantError(t, err, c.fault)
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			checkEqual(t, readText(t, filepath.Join(folder, entry.Name())), c.files[entry.Name()])
		}
	}
}
