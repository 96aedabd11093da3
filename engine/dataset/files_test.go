package dataset

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/internal/npy"
	"github.com/rfprint/rfprint/internal/testenv"
)

// quiet is 1,000 samples of cu8.
var quiet = strings.Repeat("\x7f\x80\x81\x7e", 500)

func write(t testing.TB, path, content string) {
	t.Helper()
	testenv.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	testenv.NoError(t, os.WriteFile(path, []byte(content), 0o666))
}

// inFolder moves to a new folder that holds these recordings. A last slash makes an empty folder.
func inFolder(t testing.TB, paths ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, path := range paths {
		if strings.HasSuffix(path, "/") {
			testenv.NoError(t, os.MkdirAll(path, 0o777))
		} else {
			write(t, path, quiet)
		}
	}
}

// writeSigMF writes a burst of 10 samples for each label, 100 samples apart.
func writeSigMF(t testing.TB, base string, labels ...string) {
	t.Helper()
	var meta recording.Meta
	for i, label := range labels {
		meta.Annotations = append(meta.Annotations, recording.Annotation{Start: int64(100 * i), Length: 10, Label: label})
	}
	testenv.NoError(t, os.MkdirAll(filepath.Dir(base), 0o777))
	testenv.NoError(t, recording.WriteSigMF(base, meta, slices.Repeat([]complex64{0.25 + 0.5i}, 1000)))
}

func array[T npy.Number](t testing.TB, data []T, shape ...int) string {
	t.Helper()
	var b bytes.Buffer
	testenv.NoError(t, npy.Write(&b, shape, data))
	return b.String()
}

// threeRows is an array of three bursts of 16 samples.
func threeRows(t testing.TB) string { return array(t, slices.Repeat([]float32{0.5}, 48), 3, 16) }

func zipped(t testing.TB, members map[string]string) string {
	t.Helper()
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	for name, content := range members {
		w, err := archive.Create(name)
		testenv.NoError(t, err)
		_, err = w.Write([]byte(content))
		testenv.NoError(t, err)
	}
	testenv.NoError(t, archive.Close())
	return b.String()
}

// describe spells a recording as: name =device @session [start+length device] (sample device).
func describe(r Recording) string {
	text := filepath.ToSlash(r.Source.Name)
	if r.Device != "" {
		text += " =" + r.Device
	}
	if r.Session != "" {
		text += " @" + r.Session
	}
	for _, s := range r.Spans {
		text += fmt.Sprintf(" [%d+%d %s]", s.Start, s.Length, s.Device)
	}
	for _, m := range r.Marks {
		text += fmt.Sprintf(" (%d %s)", m.Sample, m.Device)
	}
	return text
}

// loading is a call of Load, and what must come of it.
type loading struct {
	Options
	paths   []string
	want    []string // each recording, described
	warning string   // part of the only warning
	fault   string   // part of the error
}

func (l loading) check(t *testing.T) Set {
	t.Helper()
	var warnings, got []string
	l.Warn = func(text string) { warnings = append(warnings, text) }
	set, err := Load(l.paths, l.Options)
	if l.fault != "" {
		if err == nil || !strings.Contains(filepath.ToSlash(err.Error()), l.fault) {
			t.Errorf("error %v, want %q", err, l.fault)
		}
		return set
	}
	testenv.NoError(t, err)
	for _, r := range set.Recordings {
		got = append(got, describe(r))
	}
	if !slices.Equal(got, l.want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(l.want, "\n"))
	}
	if len(warnings) != min(1, len(l.warning)) || !strings.Contains(strings.Join(warnings, ""), l.warning) {
		t.Errorf("warnings %q, want %q", warnings, l.warning)
	}
	return set
}

// list splits at bars, since names may hold spaces.
func list(text string) []string { return strings.Split(text, "|") }
