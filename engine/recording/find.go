package recording

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
)

// ErrNone is wrapped by the error for a folder or an archive with no recording.
var ErrNone = errors.New("it holds no recording; for raw samples under an unknown extension, pass --type")

// Find returns the recordings in a file, or in a folder and all below it, in
// natural order (run2 before run10). Archives and collections may hold several.
//
// In a folder, files that are not recordings are left out, and a damaged
// recording is listed and fails on Open.
func Find(path string, h Hints) ([]Source, error) { return FindFS(disk{}, path, h) }

// FindFS is Find in any file system whose files are also an [io.ReaderAt].
func FindFS(fsys fs.FS, path string, h Hints) ([]Source, error) {
	if err := h.check(); err != nil {
		return nil, err
	}
	t := fileTree{fsys}
	var sources []Source
	info, err := t.stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && t.exists(path+"."+metaExtension):
		sources, err = fileSources(t, path+"."+metaExtension, h)
	case err != nil:
	case info.IsDir():
		var names []string
		if names, err = t.walk(nil, path, []fs.FileInfo{info}); err == nil {
			if sources = gather(t, names, h); len(sources) == 0 {
				err = ErrNone
			}
		}
	case info.Mode().IsRegular():
		sources, err = fileSources(t, path, h)
	default:
		open := func() (io.ReadCloser, error) { return fsys.Open(filepath.ToSlash(path)) }
		sources = []Source{streamSource(path, open, h)}
	}
	if err != nil {
		return nil, named(path, err)
	}
	return sources, nil
}

// fileSources returns the recordings in one file.
func fileSources(t tree, name string, h Hints) ([]Source, error) {
	b := t.file(name)
	describe := func(h Hints) (*layout, content, error) { return describeWithSidecar(t, name, h) }
	switch format := extension(name); {
	case format == collectionExtension:
		return collectionSources(t, name, h)
	case isArchive(name):
		return archiveSources(b, h)
	case format == metaExtension:
		describe = func(h Hints) (*layout, content, error) { return describeSigMF(t, name, h) }
	}
	source := newSource(name, b.path, h, describe)
	_, isRaw := typeByName(name)
	source.bare = (isRaw || isAmong(extension(name), "wav npy iq bin raw dat")) && !t.exists(sidecarName(name))
	return []Source{source}, nil
}

// gather returns the recordings among the files of a folder or an archive, each once.
func gather(t tree, names []string, h Hints) []Source {
	var (
		sources []Source
		unknown []string
		listed  = newListing(t, names)
		covered = coveredBySigMF(listed, names, h)
	)
	for _, name := range names {
		if covered[name] {
			continue
		}
		switch roleOf(t, name, h) {
		case roleUnknown:
			if !listed.exists(sidecarName(name)) || !covered[sidecarName(name)] {
				unknown = append(unknown, name)
				continue
			}
		case roleLitter:
			continue
		}
		found, err := fileSources(listed, name, h)
		if errors.Is(err, ErrNone) {
			unknown = append(unknown, name)
		} else if err != nil {
			found = []Source{failedSource(name, t.file(name).path, err)}
		}
		sources = append(sources, found...)
	}
	if len(unknown) > 0 {
		h.warnf("%s: left out, as it is not a known kind of recording (%d such in all); for raw samples, pass --type", unknown[0], len(unknown))
	}
	return sources
}

// listing is a tree whose files are known, which saves a system call for each.
type listing struct {
	tree
	names map[string]bool
}

func newListing(t tree, names []string) listing {
	l := listing{t, make(map[string]bool, len(names))}
	for _, name := range names {
		l.names[name] = true
	}
	return l
}

func (l listing) exists(name string) bool { return l.names[name] }
