//go:build interop

package recording

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
)

func TestFilesFromPythonAndTheRecipes(t *testing.T) {
	folder := t.TempDir()
	scripts := []string{readText(t, "testdata/write_files.py")}
	for _, block := range regexp.MustCompile("(?s)```python\n(.*?)```").FindAllStringSubmatch(readText(t, "../../docs/formats.md"), -1) {
		scripts = append(scripts, block[1])
	}
	for _, script := range scripts {
		python := exec.Command("python3", "-c", script)
		python.Dir = folder
		if output, err := python.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	labelled := []Annotation{{0, 16, "1"}, {16, 16, "2"}, {32, 16, "10"}}
	for _, c := range []struct {
		name        string
		recordings  int
		annotations []Annotation
	}{
		{"plain", 7, nil}, {"labelled", 5, labelled},
		{"set.npz", 1, labelled}, {"capture.npy", 1, nil}, {"2021_03_01_1-1.npz", 1, labelled},
	} {
		sources, err := Find(filepath.Join(folder, c.name), Hints{Warn: func(text string) { t.Error(text) }})
		testenv.NoError(t, err)
		checkEqual(t, len(sources), c.recordings)
		for _, source := range sources {
			t.Run(filepath.Base(source.Name), func(t *testing.T) {
				got, err := readSource(source)
				testenv.NoError(t, err)
				checkSame(t, got.samples, ramp(48))
				checkEqual(t, got.annotations, c.annotations)
			})
		}
	}
}
