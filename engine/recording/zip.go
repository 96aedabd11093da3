package recording

import (
	"archive/zip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
)

// budget is a ReaderAt that fails once it has given too much.
type budget struct {
	io.ReaderAt
	bytesLeft int
}

func (b *budget) ReadAt(p []byte, offset int64) (int, error) {
	if b.bytesLeft -= len(p); b.bytesLeft < 0 {
		return 0, errMembers
	}
	return b.ReaderAt.ReadAt(p, offset)
}

func listZip(c content) ([]member, error) {
	index, err := zip.NewReader(&budget{c, maxIndexBytes}, c.size)
	switch {
	case errors.Is(err, errMembers) || err == nil && len(index.File) > maxMembers:
		return nil, errMembers
	case err != nil:
		return nil, fmt.Errorf("it is not a whole zip archive (%w); copy it again", cutShort(err))
	}
	var members []member
	// Members can overlap, so the limit is on their sum.
	allowed := uint64(inflationLimit(c.size))
	for _, f := range index.File {
		if f.UncompressedSize64 > allowed {
			return nil, errInflation
		}
		allowed -= f.UncompressedSize64
		if !f.Mode().IsDir() {
			view, err := zipView(f, c.size)
			members = append(members, member{f.Name, view, f.Method != zip.Store, err})
		}
	}
	return members, nil
}

func zipView(f *zip.File, archiveBytes int64) (view, error) {
	const encrypted = 1
	offset, err := f.DataOffset()
	stored, size := int64(min(f.CompressedSize64, math.MaxInt64)), int64(f.UncompressedSize64)
	method, sum := f.Method, f.CRC32
	switch {
	case err != nil || stored > archiveBytes-offset:
		return nil, errCutShort
	case !f.Mode().IsRegular() || f.Flags&encrypted != 0 || method != zip.Store && method != zip.Deflate:
		return nil, errors.New("the archive stores it as a link, encrypted, or with a rare compression; unpack the archive first")
	}
	return func(c content) content {
		if c = c.section(offset, stored); method == zip.Deflate {
			c = (&inflater{codec: flateCodec}).inflated(c, size)
		}
		return content{&summed{ReaderAt: c.ReaderAt, size: size, want: sum}, c.Closer, size}
	}, nil
}

// summed checks a member's CRC when reads have covered it from start to end.
type summed struct {
	io.ReaderAt
	size, covered int64
	sum, want     uint32
}

// summedGapBytes is how far a read may skip, as past an array's header, and still be summed.
const summedGapBytes = 1 << 20

func (s *summed) ReadAt(p []byte, offset int64) (int, error) {
	if gap := offset - s.covered; gap > 0 && gap <= summedGapBytes && offset <= s.size {
		if n, err := s.ReadAt(make([]byte, gap), s.covered); int64(n) < gap {
			return 0, err
		}
	}
	n, err := s.ReaderAt.ReadAt(p, offset)
	if end := offset + int64(n); offset <= s.covered && s.covered < end {
		s.sum = crc32.Update(s.sum, crc32.IEEETable, p[s.covered-offset:n])
		s.covered = end
	}
	if s.covered >= s.size && s.sum != s.want {
		return 0, damaged(zip.ErrChecksum)
	}
	return n, err
}
