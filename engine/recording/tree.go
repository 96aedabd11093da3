package recording

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// tree is a place where files lie beside one another: a file system or an archive.
type tree interface {
	file(name string) blob
	exists(name string) bool
}

// fileTree is a file system. Its names use the system's separator.
type fileTree struct{ fsys fs.FS }

// disk is the operating system's files. Unlike os.DirFS it takes any path.
type disk struct{}

func (disk) Open(name string) (fs.File, error)          { return os.Open(filepath.FromSlash(name)) }
func (disk) Stat(name string) (fs.FileInfo, error)      { return os.Stat(filepath.FromSlash(name)) }
func (disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(filepath.FromSlash(name)) }

func (t fileTree) stat(name string) (fs.FileInfo, error) {
	return fs.Stat(t.fsys, filepath.ToSlash(name))
}

func (t fileTree) exists(name string) bool {
	info, err := t.stat(name)
	return err == nil && info.Mode().IsRegular()
}

func (t fileTree) file(name string) blob {
	return blob{name: name, path: name, onDisk: t.fsys == fs.FS(disk{}), open: func() (content, error) {
		f, err := t.fsys.Open(filepath.ToSlash(name))
		if err != nil {
			return content{}, err
		}
		info, err := f.Stat()
		random, ok := f.(io.ReaderAt)
		if err == nil && !ok {
			err = errors.New("the file system's files must have a ReadAt method")
		}
		if err != nil {
			f.Close()
			return content{}, err
		}
		return content{random, f, info.Size()}, nil
	}}
}

// checkInside refuses a file that metadata names, if a symbolic link takes it
// out of the metadata's folder.
func checkInside(t tree, meta, name string) error {
	if l, ok := t.(listing); ok {
		t = l.tree
	}
	if files, ok := t.(fileTree); !ok || files.fsys != fs.FS(disk{}) {
		return nil
	}
	resolve := func(path string) string {
		path, _ = filepath.Abs(path)
		path, _ = filepath.EvalSymlinks(path)
		return path
	}
	// Download caches link both files into one store, so that folder counts too.
	for _, folder := range []string{resolve(filepath.Dir(meta)), filepath.Dir(resolve(meta))} {
		if inner, err := filepath.Rel(folder, resolve(name)); err == nil && filepath.IsLocal(inner) {
			return nil
		}
	}
	return fmt.Errorf("%q is a link that leads out of the folder; give that file's own path instead", filepath.Base(name))
}

// walk appends the files below folder. It follows links, but not back to an ancestor.
func (t fileTree) walk(names []string, folder string, ancestors []fs.FileInfo) ([]string, error) {
	if len(ancestors) > maxNesting {
		return nil, fmt.Errorf("folders are nested deeper than the limit of %d", maxNesting)
	}
	entries, err := fs.ReadDir(t.fsys, filepath.ToSlash(folder))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return compareNatural(a.Name(), b.Name()) })
	for _, entry := range entries {
		if isHidden(entry.Name()) {
			continue
		}
		name := filepath.Join(folder, entry.Name())
		if entry.Type().IsRegular() {
			names = append(names, name)
			continue
		}
		switch info, err := t.stat(name); {
		case err != nil || info.Mode().IsRegular(): // a broken link fails when it is opened
			names = append(names, name)
		case info.IsDir() && !slices.ContainsFunc(ancestors, func(a fs.FileInfo) bool { return os.SameFile(a, info) }):
			if names, err = t.walk(names, name, append(ancestors, info)); err != nil {
				return nil, err
			}
		}
	}
	return names, nil
}
