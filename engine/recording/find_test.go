package recording

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rfprint/rfprint/internal/testenv"
)

func baseNames(folder string, sources []Source) (names []string) {
	for _, source := range sources {
		name, _ := filepath.Rel(folder, source.Name)
		names = append(names, filepath.ToSlash(name))
	}
	return names
}

func TestFolder(t *testing.T) {
	folder := files{
		"README.md": "#", ".DS_Store": "\x00", "Thumbs.db": "\x00", "notes.txt": "3 doors\n1\n2\n", "plot.png": "\x89PNG", ".git/x.cu8": "ab",
		"día 10/run10.cu8": "ab", "día 10/run2.cu8": "ab", "día 10/._run2.cu8": "ab", "día 2/deep/x.cs8": "ab",
		"empty.cu8": "", "other.xyz": "\x00\x01", "scope.csv": strings.Repeat("0.5\n", 40),
		"x.sigmf-meta": meta(cf32Global, "", ""), "x.sigmf-data": le(ramp(1)),
	}.write(t)
	testenv.NoError(t, os.Symlink("..", filepath.Join(folder, "día 2/loop")))
	var warnings []string
	sources, err := Find(folder, Hints{Warn: func(text string) { warnings = append(warnings, text) }})
	testenv.NoError(t, err)
	checkEqual(t, baseNames(folder, sources), []string{"día 2/deep/x.cs8", "día 10/run2.cu8", "día 10/run10.cu8", "empty.cu8", "scope.csv", "x.sigmf-meta"})
	if len(warnings) != 1 || !strings.Contains(warnings[0], "other.xyz") {
		t.Errorf("got warnings %q, want one about other.xyz", warnings)
	}
	for _, source := range sources {
		if _, err := readSource(source); (err != nil) != strings.HasSuffix(source.Name, "empty.cu8") {
			t.Errorf("%s: got %v", source.Name, err)
		}
	}
	paths, err := sources[len(sources)-1].Files()
	testenv.NoError(t, err)
	checkEqual(t, paths, []string{filepath.Join(folder, "x.sigmf-data"), filepath.Join(folder, "x.sigmf-meta")})
}

func TestNothingToFind(t *testing.T) {
	folder := files{"README": "hello", strings.Repeat("deep/", maxNesting+1) + "x.cu8": "ab", "bare/LICENSE": "MIT"}.write(t)
	if _, err := Find(filepath.Join(folder, "bare"), Hints{}); !errors.Is(err, ErrNone) {
		t.Errorf("got %v, want ErrNone", err)
	}
	if _, err := Find(filepath.Join(folder, "absent.cu8"), Hints{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want ErrNotExist", err)
	}
	_, err := Find(folder, Hints{})
	testenv.WantError(t, err, "limit of 32")
	_, err = Find(folder, Hints{Type: "cu9"})
	testenv.WantError(t, err, "not a sample type")
}

func (f files) inMemory() fs.FS {
	fsys := fstest.MapFS{}
	for name, data := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(data)}
	}
	return fsys
}

func TestFindFS(t *testing.T) {
	sources, err := FindFS(pair(meta(cf32Global, "", ""), le(ramp(3))).inMemory(), ".", Hints{})
	testenv.NoError(t, err)
	got, err := readSource(sources[0])
	testenv.NoError(t, err)
	checkSame(t, got.samples, ramp(3))
	_, err = sources[0].WriteVerdicts(nil)
	testenv.WantError(t, err, "annotations can be written for")
}
