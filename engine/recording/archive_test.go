package recording

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
)

func flipped(data string, at int) string {
	b := []byte(data)
	b[at] ^= 0x10
	return string(b)
}

func archiveReadings() []reading {
	metadata := meta(cf32Global, "", "")
	one := files{"x/x.sigmf-meta": metadata, "x/x.sigmf-data": le(ramp(8)), "__MACOSX/x/._x.sigmf-meta": "\x00\x05"}
	escaping := files{"../x.sigmf-meta": metadata, "../x.sigmf-data": le(ramp(8))}
	stored := one.zip(zip.Store)

	var linked, claiming bytes.Buffer
	links := tar.NewWriter(&linked)
	_ = links.WriteHeader(&tar.Header{Name: "x.cu8", Typeflag: tar.TypeSymlink, Linkname: "../y.cu8"})
	links.Close()
	claims := zip.NewWriter(&claiming)
	_, _ = claims.CreateRaw(&zip.FileHeader{Name: "x.cu8", Method: zip.Deflate, UncompressedSize64: 1 << 40})
	claims.Close()

	return []reading{
		{about: "tar", files: files{"a.sigmf": one.tar()}, want: ramp(8)},
		{about: "gzip", files: files{"a.sigmf.gz": gzipped(one.tar())}, want: ramp(8)},
		{about: "zip", files: files{"a.sigmf.zip": one.zip(zip.Deflate)}, want: ramp(8)},
		{about: "stored zip", files: files{"a.zip": stored}, want: ramp(8)},
		{about: "a raw member", files: files{"a.tgz": gzipped(files{"x_2Msps.cf32": le(ramp(30_000))}.tar())}, want: ramp(30_000), rateHz: 2e6},

		{about: "xz", files: files{"a.sigmf.xz": "\xfd7zXZ\x00\x00"}, fault: "unpack it first"},
		{about: "a tar member outside", files: files{"a.sigmf": escaping.tar()}, fault: "outside the archive"},
		{about: "a zip member outside", files: files{"a.zip": escaping.zip(zip.Store)}, fault: "outside the archive"},
		{about: "a link", files: files{"a.tar": linked.String()}, fault: "link"},
		{about: "a tar cut in a member", files: files{"a.sigmf": one.tar()[:1560]}, fault: "cut short"},
		{about: "a tar cut between members", files: files{"a.sigmf": one.tar()[:2048]}, fault: "cut short"},
		{about: "a cut zip", files: files{"a.zip": stored[:200]}, fault: "not a whole zip"},
		{about: "a changed zip", files: files{"a.zip": flipped(stored, strings.Index(stored, le(ramp(8))))}, fault: "damaged"},
		{about: "a changed gzip", files: files{"a.tgz": flipped(gzipped(one.tar()), 99)}, fault: "damaged"},
		{about: "a zip that claims a terabyte", files: files{"a.zip": claiming.String()}, fault: "expands past the limit"},
		{about: "no recording", files: files{"a.zip": files{"README.md": "#"}.zip(zip.Store)}, fault: "no recording"},
	}
}

func TestArchives(t *testing.T) { checkReadings(t, archiveReadings()) }

func TestArchiveOfTwo(t *testing.T) {
	metadata := meta(cf32Global, "", "")
	two := files{"r10.sigmf-meta": metadata, "r10.sigmf-data": le(ramp(10)), "r2.sigmf-meta": metadata, "r2.sigmf-data": le(ramp(2))}
	for name, data := range (files{"a.sigmf": two.tar(), "a.sigmf.gz": gzipped(two.tar()), "a.zip": two.zip(zip.Deflate)}) {
		path := filepath.Join(files{name: data}.write(t), name)
		sources, err := Find(path, Hints{})
		testenv.NoError(t, err)
		checkEqual(t, baseNames(path, sources), []string{"r2.sigmf-meta", "r10.sigmf-meta"})
		for i, samples := range []int{2, 10} {
			got, err := readSource(sources[i])
			testenv.NoError(t, err)
			checkSame(t, got.samples, ramp(samples))
		}
	}
}

func TestGzipPastTheLimit(t *testing.T) {
	endless := strings.Repeat(gzipped(strings.Repeat("\x00", 1<<20)), freeInflatedBytes>>20+1)
	reading{files: files{"x.cu8.gz": endless}, fault: "expands past the limit"}.check(t)
}

// counted is a file that counts the bytes read from it.
type counted struct {
	*strings.Reader
	bytes *int
}

func (c counted) ReadAt(p []byte, offset int64) (int, error) {
	*c.bytes += len(p)
	return c.Reader.ReadAt(p, offset)
}

func TestCompressedTarInAnyOrderTakesFewPasses(t *testing.T) {
	members := files{}
	for i, samples := range slices.Collect(slices.Chunk(ramp(200_000), 1000)) {
		members[fmt.Sprintf("%d.cf32", i)] = le(samples)
	}
	data, read := gzipped(members.tar()), 0
	sources, err := archiveSources(blob{name: "a.tgz", open: func() (content, error) {
		return content{counted{strings.NewReader(data), &read}, noContent.Closer, int64(len(data))}, nil
	}}, Hints{})
	testenv.NoError(t, err)
	for i, source := range slices.Backward(sources) {
		got, err := readSource(source)
		testenv.NoError(t, err)
		checkEqual(t, real(got.samples[0]), float32(1000*i+1))
	}
	if passes := read / len(data); passes > 12 {
		t.Errorf("the archive was read %d times", passes)
	}
}
