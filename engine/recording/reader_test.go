package recording

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

func everyReading() []reading {
	return slices.Concat(rawReadings(), sigmfReadings(), archiveReadings(), wavReadings(), numpyReadings(), matReadings(), textReadings())
}

func TestStreamsReadAsFilesDo(t *testing.T) {
	for _, c := range everyReading() {
		if len(c.files) > 1 || c.fault != "" {
			continue
		}
		t.Run(c.about, func(t *testing.T) {
			data := c.files[c.name()]
			for _, r := range []io.Reader{strings.NewReader(data), iotest.HalfReader(strings.NewReader(data))} {
				source, err := FromReader(c.name(), r, c.hints)
				testenv.NoError(t, err)
				got, err := readSource(source)
				testenv.NoError(t, err)
				checkSame(t, got.samples, c.want)
			}
		})
	}
}

func TestPipeGivesWhatHasArrived(t *testing.T) {
	first := le(ramp(200))
	for _, c := range []struct {
		header string
		hints  Hints
	}{
		{"", Hints{Type: "cf32"}},
		{riff(fmtChunk(3, 2, 32), le("data", uint32(math.MaxUint32))), Hints{}},
	} {
		in, out := io.Pipe()
		go io.WriteString(out, c.header+first+"\x00\x00") //nolint:errcheck // the reader sees any fault
		source, err := FromReader("-", in, c.hints)
		testenv.NoError(t, err)
		r, err := source.Open(kernels.Best())
		testenv.NoError(t, err)
		checkEqual(t, r.Info().Samples, -1)
		testenv.NoError(t, r.SeekSample(5))
		block := make([]complex64, 4096)
		n, err := r.Read(block)
		testenv.NoError(t, err)
		checkSame(t, block[:n], ramp(200)[5:])
		testenv.WantError(t, r.SeekSample(0), "cannot be read twice")

		out.Close()
		if _, err := r.Read(block); !errors.Is(err, io.EOF) {
			t.Errorf("got %v, want io.EOF", err)
		}
		_, err = source.Open(kernels.Go)
		testenv.WantError(t, err, "cannot be read twice")
	}
}

func TestEndlessStreamOfUnknownTypeIsRefused(t *testing.T) {
	source, err := FromReader("-", io.MultiReader(strings.NewReader(le(ramp(9000))), iotest.ErrReader(errors.New("read too far"))), Hints{})
	testenv.NoError(t, err)
	_, err = readSource(source)
	testenv.WantError(t, err, "pass --type")
}

func TestConcurrentReaders(t *testing.T) {
	want := ramp(30_000)
	source, err := findOne(files{"a.tgz": gzipped(files{"x.cf32": le(want)}.tar())}.write(t), Hints{})
	testenv.NoError(t, err)
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			if got, err := readSource(source); err != nil || !slices.Equal(got.samples, want) {
				t.Errorf("got %d samples and %v", len(got.samples), err)
			}
		})
	}
	readers.Wait()
}

func TestFileCutWhileOpen(t *testing.T) {
	source, err := findOne(files{"x.cs16": le(ramp(9000))}.write(t), Hints{})
	testenv.NoError(t, err)
	r, err := source.Open(kernels.Best())
	testenv.NoError(t, err)
	testenv.NoError(t, os.Truncate(source.Path, 100))
	_, err = readRest(r, 4096)
	testenv.WantError(t, err, "cut short")
	testenv.WantError(t, r.SeekSample(18_001), "outside")
	testenv.NoError(t, r.Close())
	if _, err := r.Read(make([]complex64, 1)); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("got %v, want ErrClosed", err)
	}
}

func TestReadDoesNotAllocate(t *testing.T) {
	data := le(ramp(200_000))
	sources, err := Find(files{"x.cu8": data, "x.cs16": data, "x.cf32": data, "x.wav": riff(fmtChunk(1, 2, 24), riffChunk("data", data))}.write(t), Hints{})
	testenv.NoError(t, err)
	block := make([]complex64, 4096)
	for _, source := range sources {
		r, err := source.Open(kernels.Best())
		testenv.NoError(t, err)
		if allocations := testing.AllocsPerRun(20, func() { _, err = r.Read(block) }); allocations > 0 || err != nil {
			t.Errorf("%s: %g allocations for each read, %v", source.Name, allocations, err)
		}
		r.Close()
	}
}

func TestFromSamples(t *testing.T) {
	got, err := readSource(FromSamples(Info{RateHz: 5}, ramp(5000)))
	testenv.NoError(t, err)
	checkSame(t, got.samples, ramp(5000))
	checkEqual(t, got.info, Info{Format: "memory", Type: "cf32_le", RateHz: 5, Samples: 5000})
}

func TestLongStreamIsCopiedAndLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	const samples = spoolMemoryBytes / 8
	data := npyFile("<c8", fmt.Sprint(samples+2, ",")) + strings.Repeat("\x00", 8*samples) + le(ramp(2))
	source, err := FromReader("-", io.MultiReader(strings.NewReader(data)), Hints{})
	testenv.NoError(t, err)
	r, err := source.Open(kernels.Best())
	testenv.NoError(t, err)
	testenv.NoError(t, r.SeekSample(samples))
	got, err := readRest(r, 8)
	testenv.NoError(t, err)
	checkSame(t, got, ramp(2))
	testenv.NoError(t, r.Close())
	left, _ := os.ReadDir(folder)
	checkEqual(t, len(left), 0)
}

func TestOnlyTextAndCompressedDataSeekSlowly(t *testing.T) {
	plain := bytes.Repeat([]byte{100, 140, 131, 90}, 500)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write(plain); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	arrays, matrix := files{"x.npy": npyFile("<c8", "3, 40", ramp(120))}, matSamples("x", 3, ramp(120))
	for name, data := range map[string][]byte{
		"plain.cu8": plain, "a.cu8.gz": packed.Bytes(), "a.csv": bytes.Repeat([]byte("0.5,-0.25\n"), 500),
		"plain.npz": []byte(arrays.zip(zip.Store)), "a.npz": []byte(arrays.zip(zip.Deflate)),
		"plain.mat": []byte(matFile(matrix)), "a.mat": []byte(matFile(matZipped(matrix))),
	} {
		source, err := FromReader(name, bytes.NewReader(data), Hints{})
		if err != nil {
			t.Fatal(err)
		}
		r, err := source.Open(kernels.Go)
		if err != nil {
			t.Fatal(err)
		}
		if got := r.SeeksSlowly(); got == strings.HasPrefix(name, "plain.") {
			t.Errorf("%s: got %v", name, got)
		}
		r.Close()
	}
}
