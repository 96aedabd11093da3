package recording

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
)

const spoolMemoryBytes = 16 << 20

// spool copies all of r to where it can be read in any order.
func spool(r io.Reader) (content, error) {
	start, err := io.ReadAll(io.LimitReader(r, spoolMemoryBytes))
	if err != nil || len(start) < spoolMemoryBytes {
		return contentOf(start), err
	}
	return spoolToFile(io.MultiReader(bytes.NewReader(start), r))
}

func spoolToFile(r io.Reader) (content, error) {
	f, err := createUnnamed()
	if err != nil {
		return content{}, err
	}
	c := content{ReaderAt: f, Closer: f}
	c.size, err = io.Copy(f, io.LimitReader(r, maxSpoolBytes+1))
	if c.size > maxSpoolBytes {
		err = fmt.Errorf("it is over the limit of %d GiB for a temporary copy; save it to an uncompressed file first", maxSpoolBytes>>30)
	}
	if err != nil {
		c.Close()
	}
	return c, err
}

// createUnnamed returns a temporary file that goes when it is closed, even by a kill.
func createUnnamed() (*os.File, error) {
	flags := os.O_RDWR | os.O_CREATE | os.O_EXCL
	if runtime.GOOS == "windows" {
		const deleteOnClose = 0x04000000 // Windows cannot remove an open file
		flags |= deleteOnClose
	}
	f, err := os.OpenFile(filepath.Join(os.TempDir(), fmt.Sprintf("rfprint-%016x", rand.Uint64())), flags, 0o600)
	if err == nil {
		_ = os.Remove(f.Name())
	}
	return f, err
}

// copyOf reads a decoder's samples in order, and returns one that gives them in any order.
func copyOf(d decoder, samples int64) (decoder, error) {
	c, err := spool(&sampleBytes{decoder: d, end: samples})
	if err != nil {
		return nil, err
	}
	return spooled{copyDecoder(c), c}, nil
}

func copyDecoder(c content) *unpacker {
	p, _ := framed(sampleType{float32Number, true}, 1, false, Hints{})
	return p.decoder(c, c, kernels.Go)
}

// Unpacked returns the Source for a caller that will open it many times, each for
// a part. If it seeks slowly, its first Open copies its samples to a temporary file.
func (s Source) Unpacked() Source {
	if s.once || s.open == nil {
		return s
	}
	packed := s
	unpack := sync.OnceValue(func() *layout {
		r, err := packed.Open(kernels.Go)
		if err != nil {
			return nil
		}
		defer r.Close()
		if !r.SeeksSlowly() || r.layout.info.Samples > maxSpoolBytes/8 {
			return nil
		}
		// The copy is never closed: it goes with its last reference.
		copied, err := spoolToFile(&sampleBytes{decoder: r.decoder, end: r.layout.info.Samples})
		if err != nil {
			return nil
		}
		l := *r.layout
		l.decoder = func(content, kernels.Tier) decoder { return copyDecoder(copied) }
		return &l
	})
	s.open = func() (*layout, content, error) {
		if l := unpack(); l != nil {
			return l, noContent, nil
		}
		return packed.open() // which is only slower, and meets any fault again
	}
	return s
}

type spooled struct {
	*unpacker
	file io.Closer
}

func (s spooled) release() {
	s.unpacker.release()
	s.file.Close()
}

// sampleBytes reads a decoder's samples as cf32.
type sampleBytes struct {
	decoder
	next, end int64
	block     [4096]complex64
	unread    bytes.Reader
}

func (s *sampleBytes) Read(p []byte) (int, error) {
	if s.unread.Len() == 0 && s.next < s.end {
		n, err := s.decode(s.block[:min(int64(len(s.block)), s.end-s.next)], s.next)
		if err != nil {
			return 0, err
		}
		s.next += int64(n)
		s.unread.Reset(lists.Bytes(kernels.Floats(s.block[:n])))
	}
	return s.unread.Read(p)
}
