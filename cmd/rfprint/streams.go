package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/dataset"
)

// isStream reports whether a path can be read only once.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

func isLive(in dataset.Input) bool { return in.Source.IsStream() }

var errTerminal = errors.New("-: standard input is a terminal; pipe the data in, or pass a file")

func open(path string) (io.ReadCloser, error) {
	switch {
	case path != "-":
		return os.Open(path)
	case isTerminal(os.Stdin):
		return nil, errTerminal
	}
	return io.NopCloser(os.Stdin), nil
}

// consume reads a path, or standard input for "-". It does not wait for a silent stream once ctx has ended.
func consume[T any](ctx context.Context, path string, read func(io.Reader) (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		file, err := open(path)
		if err == nil {
			defer file.Close()
			result, err = read(file)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// spool makes a stream fit to learn from. Other recordings are left as they are.
func (a *app) spool(ctx context.Context, r dataset.Recording, o dataset.Options) (dataset.Recording, error) {
	name := r.Source.Name
	stdin, err := os.Stdin.Stat()
	if r.Source.Path != "" || name == "-" && err == nil && stdin.Mode().IsRegular() {
		return r, nil
	}
	if a.terminal {
		a.notef("reading %s to its end, to learn from it", name)
	}
	return consume(ctx, name, func(stream io.Reader) (dataset.Recording, error) {
		return engine.Spool(name, stream, a.reading(o).Hints)
	})
}

// saveStreams is for what only takes files. It puts in each stream's place a
// copy, which lasts until the command ends.
func (a *app) saveStreams(ctx context.Context, paths []string) (files []string, err error) {
	files = slices.Clone(paths)
	for i, path := range paths {
		if isStream(path) {
			if files[i], err = a.saveStream(ctx, path); err != nil {
				return nil, err
			}
			a.streams[files[i]] = path
		}
	}
	return files, nil
}

// saveStream names the copy so that it says whether it holds a table or an archive.
func (a *app) saveStream(ctx context.Context, path string) (string, error) {
	const mostBytes = 16 << 30
	if a.scratch == "" {
		var err error
		if a.scratch, err = os.MkdirTemp("", "rfprint-"); err != nil {
			return "", err
		}
	}
	return consume(ctx, path, func(r io.Reader) (string, error) {
		stream, name := bufio.NewReader(r), filepath.Base(path)
		if path == "-" {
			name = "stdin"
		}
		if head, _ := stream.Peek(512); filepath.Ext(name) == "" {
			name += extensionFor(head)
		}
		file, err := os.OpenFile(filepath.Join(a.scratch, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return "", err
		}
		n, err := io.Copy(file, io.LimitReader(stream, mostBytes))
		switch {
		case err != nil:
		case n == 0:
			err = fmt.Errorf("%s: the stream is empty", path)
		case n == mostBytes:
			err = fmt.Errorf("%s: the stream is over the limit of %d GiB for a temporary copy; save it to a file first", path, mostBytes>>30)
		}
		return file.Name(), errors.Join(err, file.Close())
	})
}

func extensionFor(head []byte) string {
	firstLine, _, _ := bytes.Cut(head, []byte("\n"))
	switch {
	case len(head) > 257 && bytes.HasPrefix(head[257:], []byte("ustar")):
		return ".sigmf"
	case utf8.Valid(firstLine) && bytes.ContainsAny(firstLine, ",;\t") && !bytes.Contains(head, []byte{0}):
		return ".csv"
	}
	return ""
}
