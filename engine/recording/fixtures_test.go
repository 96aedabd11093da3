package recording

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

// files is the contents of a folder or an archive, by name.
type files map[string]string

func (f files) write(t testing.TB) string {
	t.Helper()
	folder := t.TempDir()
	for name, data := range f {
		path := filepath.Join(folder, name)
		testenv.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		testenv.NoError(t, os.WriteFile(path, []byte(data), 0o666))
	}
	return folder
}

// pack joins strings and numbers of fixed size into bytes.
func pack(order binary.ByteOrder, values ...any) string {
	var b []byte
	for _, value := range values {
		if text, ok := value.(string); ok {
			value = []byte(text)
		}
		var err error
		if b, err = binary.Append(b, order, value); err != nil {
			panic(err)
		}
	}
	return string(b)
}

func le(values ...any) string { return pack(binary.LittleEndian, values...) }
func be(values ...any) string { return pack(binary.BigEndian, values...) }

// ramp returns samples that all differ, and that float32 holds exactly.
func ramp(n int) []complex64 {
	samples := make([]complex64, n)
	for i := range samples {
		samples[i] = complex(float32(i+1), -float32(i)-0.5)
	}
	return samples
}

func (f files) tar() string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(f[name])), Mode: 0o644})
		_, _ = io.WriteString(w, f[name])
	}
	w.Close()
	return b.String()
}

func (f files) zip(method uint16) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if member, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: method}); err == nil {
			_, _ = io.WriteString(member, f[name])
		}
	}
	w.Close()
	return b.String()
}

func compress[W io.WriteCloser](start func(io.Writer) W, data string) string {
	var b bytes.Buffer
	w := start(&b)
	_, _ = io.WriteString(w, data)
	w.Close()
	return b.String()
}

func gzipped(data string) string { return compress(gzip.NewWriter, data) }

// meta returns SigMF metadata from the insides of its three parts.
func meta(global, captures, annotations string) string {
	return fmt.Sprintf(`{"global": {"core:version": "1.2.0", %s}, "captures": [%s], "annotations": [%s]}`, global, captures, annotations)
}

const cf32Global = `"core:datatype": "cf32_le"`

func pair(metadata, data string) files { return files{"x.sigmf-meta": metadata, "x.sigmf-data": data} }

// npyFile returns an array in C order, or in Fortran order if its shape ends in F.
func npyFile(descr, shape string, data ...any) string {
	shape, fortran := strings.CutSuffix(shape, "F")
	if descr[0] != '[' {
		descr = "'" + descr + "'"
	}
	header := fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': (%s), }\n", descr, []string{"False", "True"}[count(fortran)], shape)
	return le("\x93NUMPY\x01\x00", uint16(len(header)), header, le(data...))
}

func riffChunk(id, body string) string {
	return le(id, uint32(len(body)), body, "\x00"[:len(body)%2])
}

func riff(chunks ...string) string { return riffChunk("RIFF", "WAVE"+strings.Join(chunks, "")) }

func fmtBody(order binary.ByteOrder, tag, channels, bits uint16) string {
	frame := channels * bits / 8
	return pack(order, tag, channels, uint32(48000), 48000*uint32(frame), frame, bits)
}

func fmtChunk(tag, channels, bits uint16) string {
	return riffChunk("fmt ", fmtBody(binary.LittleEndian, tag, channels, bits))
}

// The types of MAT elements that the tests store.
const miInt8, miUint8, miInt16, miUint16, miInt32, miUint32, miSingle, miDouble = 1, 2, 3, 4, 5, 6, 7, 9

func matTagged(kind uint32, data ...any) string {
	body := le(data...)
	if len(body) > 0 && len(body) <= 4 {
		return le(uint16(kind), uint16(len(body)), body, make([]byte, 4-len(body)))
	}
	return le(kind, uint32(len(body)), body, make([]byte, -len(body)&7))
}

// matVariable returns a matrix, which is complex if it is of numbers and has two parts.
func matVariable(name string, class uint32, shape []int32, parts ...string) string {
	if class >= doubleClass && len(parts) == 2 {
		class |= 0x800
	}
	return matTagged(matMatrix, matTagged(miUint32, class, uint32(0)), matTagged(miInt32, shape), matTagged(miInt8, name), strings.Join(parts, ""))
}

func matScalar(name string, value float64) string {
	return matVariable(name, doubleClass, []int32{1, 1}, matTagged(miDouble, value))
}

func matText(text string) string {
	return matVariable("", charClass, []int32{1, int32(len([]rune(text)))}, matTagged(matUTF8, text))
}

// matStruct takes each field's name, then its matrix.
func matStruct(name string, fields ...string) string {
	var names, values string
	for field := range slices.Chunk(fields, 2) {
		names, values = names+field[0]+strings.Repeat("\x00", 16-len(field[0])), values+field[1]
	}
	return matVariable(name, structClass, []int32{1, 1}, matTagged(miInt32, int32(16)), matTagged(miInt8, names), values)
}

func matZipped(variable string) string {
	body := compress(zlib.NewWriter, variable)
	return le(uint32(matCompressed), uint32(len(body)), body)
}

func matFile(variables ...string) string {
	return fmt.Sprintf("%-124s\x00\x01IM", "MATLAB 5.0 MAT-file") + strings.Join(variables, "")
}

// result is all that reading a recording gives.
type result struct {
	info        Info
	samples     []complex64
	annotations []Annotation
}

func readRest(r *Reader, blockSamples int) (samples []complex64, err error) {
	for block := make([]complex64, blockSamples); ; {
		n, err := r.Read(block)
		if samples = append(samples, block[:n]...); errors.Is(err, io.EOF) {
			return samples, nil
		} else if err != nil {
			return samples, err
		}
	}
}

func readSource(s Source) (got result, err error) {
	r, err := s.Open(kernels.Best())
	if err != nil {
		return got, err
	}
	defer r.Close()
	got.info = r.Info()
	got.annotations, _ = r.Annotations()
	got.samples, err = readRest(r, 4099)
	return got, err
}

func findOne(path string, h Hints) (Source, error) {
	sources, err := Find(path, h)
	if err == nil && len(sources) != 1 {
		err = fmt.Errorf("found %d recordings", len(sources))
	}
	if err != nil {
		return Source{}, err
	}
	return sources[0], nil
}

func readPath(path string, h Hints) (result, error) {
	source, err := findOne(path, h)
	if err != nil {
		return result{}, err
	}
	return readSource(source)
}

// reading is a file, and what reading it must give.
type reading struct {
	about string
	files files // if there are several, the one to read is the first by name, or SigMF metadata
	hints Hints

	want             []complex64
	rateHz, centerHz float64
	rowLength        int64
	annotations      []Annotation
	warning, fault   string // a part of each, if there must be one
}

func (c reading) name() string {
	names := slices.Sorted(maps.Keys(c.files))
	return names[max(0, slices.IndexFunc(names, func(name string) bool { return extension(name) == metaExtension }))]
}

func checkReadings(t *testing.T, cases []reading) {
	for _, c := range cases {
		t.Run(c.about, c.check)
	}
}

func (c reading) check(t *testing.T) {
	var warnings []string
	c.hints.Warn = func(text string) { warnings = append(warnings, text) }
	path := filepath.Join(c.files.write(t), c.name())
	got, err := readPath(path, c.hints)
	if c.fault != "" {
		if err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error()[len(path):], c.fault) {
			t.Fatalf("got %v, want an error with the file's name and %q", err, c.fault)
		}
		return
	}
	testenv.NoError(t, err)
	checkSame(t, got.samples, c.want)
	if i := got.info; i.Samples != int64(len(c.want)) || i.RateHz != c.rateHz || i.CenterHz != c.centerHz || i.RowLength != c.rowLength {
		t.Errorf("got %+v, want a rate of %g, a centre of %g and rows of %d", i, c.rateHz, c.centerHz, c.rowLength)
	}
	if !slices.Equal(got.annotations, c.annotations) {
		t.Errorf("got annotations %v, want %v", got.annotations, c.annotations)
	}
	if len(warnings) != count(c.warning != "") || !strings.Contains(strings.ReplaceAll(strings.Join(warnings, ""), path, ""), c.warning) {
		t.Errorf("got warnings %q, want %q", warnings, c.warning)
	}
	c.checkSeeking(t, path)
}

func (c reading) checkSeeking(t *testing.T, path string) {
	source, err := findOne(path, c.hints)
	testenv.NoError(t, err)
	r, err := source.Open(kernels.Go)
	testenv.NoError(t, err)
	defer r.Close()
	for _, at := range []int{len(c.want) / 2, len(c.want) - 1, len(c.want) / 3, 0} {
		block := make([]complex64, 3)
		testenv.NoError(t, r.SeekSample(int64(at)))
		n, err := r.Read(block)
		testenv.NoError(t, err)
		checkSame(t, block[:n], c.want[at:min(at+3, len(c.want))])
	}
}

func checkSame(t *testing.T, got, want []complex64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d samples, want %d", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			t.Fatalf("sample %d is %v, want %v", i, got[i], want[i])
		}
	}
}

func checkEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// sparseFile writes pieces at offsets, with holes between them.
func sparseFile(t *testing.T, name string, pieces map[int64]string) string {
	t.Helper()
	f, err := os.Create(filepath.Join(t.TempDir(), name))
	testenv.NoError(t, err)
	defer f.Close()
	for offset, piece := range pieces {
		_, err := f.WriteAt([]byte(piece), offset)
		testenv.NoError(t, err)
	}
	return f.Name()
}

// checkEnd reads the end of a recording that is too long to read whole.
func checkEnd(t *testing.T, path string, samples int64, want []complex64) {
	t.Helper()
	source, err := findOne(path, Hints{})
	testenv.NoError(t, err)
	r, err := source.Open(kernels.Best())
	testenv.NoError(t, err)
	defer r.Close()
	checkEqual(t, r.Info().Samples, samples)
	testenv.NoError(t, r.SeekSample(samples-int64(len(want))))
	got, err := readRest(r, 64)
	testenv.NoError(t, err)
	checkSame(t, got, want)
}
