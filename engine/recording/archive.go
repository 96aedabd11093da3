package recording

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// archive is a tree inside a tar or zip file. Nothing is unpacked to the disk and
// links are not followed, so no name in it can reach another file.
type archive struct {
	blob
	members map[string]member // by the archive's name, then the member's
}

// member is a file in an archive. One that cannot be read has an error instead of a view.
type member struct {
	name       string
	view       view
	compressed bool
	err        error
}

var errMembers = fmt.Errorf("its list of members is over the limit of %d names or %d MiB; split it", maxMembers, maxIndexBytes>>20)

func isArchive(name string) bool {
	return isAmong(extension(uncompressedName(name)), "sigmf tar tgz zip")
}

func (a *archive) exists(name string) bool {
	_, ok := a.members[name]
	return ok
}

func (a *archive) file(name string) blob {
	return blob{name: name, path: a.path, open: func() (content, error) {
		m, ok := a.members[name]
		if !ok {
			return content{}, fs.ErrNotExist
		}
		if m.err != nil {
			return content{}, m.err
		}
		c, err := a.open()
		if err != nil {
			return c, err
		}
		return m.view(c), nil
	}}
}

// format returns what a blob is, by its first bytes.
func (b blob) format() (string, error) {
	c, err := b.open()
	if err != nil {
		return "", err
	}
	defer c.Close()
	head, err := c.peek(0, headBytes)
	return formatByMagic(head), err
}

func archiveSources(b blob, h Hints) ([]Source, error) {
	a, err := openArchive(b)
	if err != nil {
		return nil, err
	}
	sources := gather(a, slices.SortedFunc(maps.Keys(a.members), compareNatural), h)
	if len(sources) == 0 {
		return nil, ErrNone
	}
	if len(sources) == 1 && extension(sources[0].Name) == metaExtension {
		sources[0].Name = b.name
	}
	return sources, nil
}

func openArchive(b blob) (*archive, error) {
	format, err := b.format()
	if err != nil {
		return nil, err
	}
	if format == "gz" {
		b = gunzipped(b)
	}
	c, err := b.open()
	if err != nil {
		return nil, err
	}
	defer c.Close()
	list := listTar
	if format == "zip" {
		list = listZip
	} else if err := unreadFormat(format); err != nil {
		return nil, err
	}
	members, err := list(c)
	if err != nil {
		return nil, err
	}
	a := &archive{b, make(map[string]member, len(members))}
	for _, m := range members {
		name := filepath.Clean(filepath.FromSlash(strings.TrimLeft(strings.ReplaceAll(m.name, `\`, "/"), "/")))
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("its member %.80q lies outside the archive's folder; pack it again", m.name)
		}
		if !slices.ContainsFunc(strings.Split(name, string(filepath.Separator)), isHidden) {
			a.members[filepath.Join(b.name, name)] = m
		}
	}
	return a, nil
}

func listTar(c content) ([]member, error) {
	var (
		members   []member
		nameBytes int
		input     = c.reader()
		entries   = tar.NewReader(input)
	)
	for seen := 0; seen < maxMembers && nameBytes < maxIndexBytes; seen++ {
		before, _ := input.Seek(0, io.SeekCurrent)
		header, err := entries.Next()
		offset, _ := input.Seek(0, io.SeekCurrent)
		switch {
		case errors.Is(err, io.EOF) && (offset == before || !endsInZeros(c, offset)), errors.Is(err, io.ErrUnexpectedEOF):
			return nil, errCutShort
		case errors.Is(err, io.EOF):
			return members, nil
		case err != nil:
			return nil, fmt.Errorf("it is not a whole tar or zip archive (%w); copy it again", err)
		}
		size := header.Size
		m := member{name: header.Name, view: func(c content) content { return c.section(offset, size) }}
		switch {
		case header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader:
			continue
		case header.Typeflag != tar.TypeReg || header.PAXRecords["GNU.sparse.major"] != "" || header.PAXRecords["GNU.sparse.size"] != "":
			m.err = errors.New("the archive stores it as a link or a sparse file, which is not read; unpack the archive first")
		}
		m.name = strings.Clone(m.name) // it may be part of a far longer header
		nameBytes += len(m.name)
		members = append(members, m)
	}
	return nil, errMembers
}

// endsInZeros tells a tar's end mark from a cut that falls between two members.
func endsInZeros(c content, end int64) bool {
	const blockBytes = 512
	block, err := c.peek(max(0, end-blockBytes), blockBytes)
	return err == nil && slices.Equal(block, make([]byte, blockBytes))
}
