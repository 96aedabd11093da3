package dataset

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/rfprint/rfprint/engine/recording"
)

// realFolders remembers the canonical names of folders, since many files share few of them.
type realFolders map[string]string

// identity is one name for a recording, however it is reached: by a link, or by
// either file of a SigMF pair.
func (f realFolders) identity(source recording.Source) string {
	path := source.Name
	if source.Annotated() && source.Name == source.Path {
		if files, err := source.Files(); err == nil {
			path = files[0]
		}
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return canonical(path)
	}
	folder, name := filepath.Split(path)
	if f[folder] == "" {
		f[folder] = canonical(folder + ".")
	}
	return filepath.Join(f[folder], name)
}

// canonical is one name for a file, however it is reached.
func canonical(path string) string {
	path = absolute(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func absolute(path string) string {
	full, _ := filepath.Abs(path) // it fails only with no working folder, where the path must do
	return cmp.Or(full, path)
}
