package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio"

	"github.com/rfprint/rfprint/internal/testenv"
)

func file(version byte, dict string) []byte {
	b := binary.LittleEndian.AppendUint32(append([]byte(Magic), version, 0), uint32(len(dict)))
	if version == 1 {
		b = b[:10]
	}
	return append(b, dict...)
}

func dict(descr, shape string) string {
	return "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + ", }\n"
}

var headers = []struct {
	file  []byte
	want  Header
	fault string
}{
	{file: file(1, dict("'<c8'", "(3, 4)")), want: Header{DType: DType{Kind: 'c', Bytes: 8}, Shape: []int64{3, 4}}},
	{file: file(2, dict("'>i2'", "(3L,)")), want: Header{DType: DType{Kind: 'i', Bytes: 2, BigEndian: true}, Shape: []int64{3}}},
	{file: file(3, dict("'<U5'", "()")), want: Header{DType: DType{Kind: 'U', Bytes: 20}}},
	{file: file(1, `{"shape":(1,2),"fortran_order":True,"descr":"|u1"}`), want: Header{DType: DType{Kind: 'u', Bytes: 1}, Fortran: true, Shape: []int64{1, 2}}},
	{file: file(1, dict("[('re', '<i2'), ('im', '<i2')]", "(1,)")), want: Header{DType: DType{Kind: 'i', Bytes: 4, Pair: true}, Shape: []int64{1}}},

	{file: file(1, dict("'|O'", "(1,)")), fault: "pickled"},
	{file: file(1, dict("'<M8[s]'", "(1,)")), fault: "type is not read"},
	{file: file(1, dict("[('time', '<f8'), ('v', '<f8')]", "(1,)")), fault: "records"},
	{file: file(1, dict("'<f4'", "(-1,)")), fault: "damaged"},
	{file: file(1, dict("'<f4'", "(0, 4294967296, 4294967296)")), fault: "damaged"},
	{file: file(1, "{'descr': '<f4'}"), fault: "damaged"},
	{file: file(2, strings.Repeat(" ", maxHeaderBytes+1))[:20], fault: "over the limit"},
	{file: file(4, dict("'<f4'", "(1,)")), fault: "version 4"},
	{file: file(1, dict("'<f4'", "(1,)"))[:30], fault: "cut short"},
	{file: []byte("<html>not found"), fault: "not a NumPy array"},
}

func TestReadHeader(t *testing.T) {
	for _, c := range headers {
		got, err := ReadHeader(bytes.NewReader(c.file))
		if c.want.Offset = int64(len(c.file)); c.fault != "" {
			testenv.WantError(t, err, c.fault)
		} else if err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%q: got %+v, %v", c.file, got, err)
		}
	}
}

func checkAgainstNpyio[T Number](t *testing.T, data ...T) {
	var ours, theirs bytes.Buffer
	testenv.NoError(t, Write(&ours, []int{len(data)}, data))
	testenv.NoError(t, npyio.Write(&theirs, data))
	var read []T
	if err := npyio.Read(&ours, &read); err != nil || !slices.Equal(read, data) {
		t.Errorf("npyio read %v, %v; want %v", read, err, data)
	}
	if _, read, err := Read[T](&theirs, 1<<10); err != nil || !slices.Equal(read, data) {
		t.Errorf("read %v, %v from npyio; want %v", read, err, data)
	}
}

func TestAnotherLibraryAgrees(t *testing.T) {
	checkAgainstNpyio[uint8](t, 0, 255)
	checkAgainstNpyio[int16](t, -1, 2)
	checkAgainstNpyio[uint32](t, 1, 1<<31)
	checkAgainstNpyio[int64](t, -1<<62)
	checkAgainstNpyio[float32](t, 0.1, -2)
	checkAgainstNpyio(t, 288013533.4)
	checkAgainstNpyio[complex64](t, 1+2i, -3i)
}

func TestReadRefuses(t *testing.T) {
	whole := append(file(1, dict("'<f4'", "(2,)")), make([]byte, 8)...)
	for fault, data := range map[string][]byte{
		"cut short":      file(1, dict("'<f4'", "(100000000000,)")),
		"more bytes":     append(slices.Clone(whole), 0),
		"over the limit": file(1, dict("'<f4'", "(1000000000000,)")),
		"not <f4":        file(1, dict("'>f4'", "(0,)")),
		"Fortran":        file(1, "{'descr': '<f4', 'fortran_order': True, 'shape': (0, 2)}"),
	} {
		_, _, err := Read[float32](bytes.NewReader(data), 1<<40)
		testenv.WantError(t, err, fault)
	}
	testenv.WantError(t, Write(io.Discard, []int{2, 2}, []float32{1}), "do not make")
}

func TestRowWriter(t *testing.T) {
	var pipe bytes.Buffer
	path := filepath.Join(t.TempDir(), "x.npy")
	disk, err := os.Create(path)
	testenv.NoError(t, err)
	defer disk.Close()
	for _, out := range []io.Writer{&pipe, disk} {
		w, err := NewRowWriter[float32](out, 2)
		testenv.NoError(t, err)
		testenv.WantError(t, w.Write([]float32{1}), "do not fill")
		testenv.NoError(t, errors.Join(w.Write([]float32{1, 2}), w.Write([]float32{3, 4, 5, 6}), w.Close()))
	}
	if saved, _ := os.ReadFile(path); !bytes.Equal(saved, pipe.Bytes()) {
		t.Errorf("a file holds %q, and a pipe %q", saved, pipe.Bytes())
	}
	shape, data, err := Read[float32](&pipe, 24)
	if err != nil || !slices.Equal(shape, []int{3, 2}) || !slices.Equal(data, []float32{1, 2, 3, 4, 5, 6}) {
		t.Errorf("got %v, %v, %v", shape, data, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range headers {
		f.Add(c.file)
	}
	f.Add(append(file(1, dict("'|u1'", "(1, 2)")), 1, 2))
	f.Fuzz(func(t *testing.T, data []byte) {
		if h, err := ReadHeader(bytes.NewReader(data)); err == nil && (h.Bytes < 1 || h.Items()*int64(h.Bytes) < 0 || h.Offset > int64(len(data))) {
			t.Fatalf("impossible header %+v", h)
		}
		shape, items, err := Read[uint8](bytes.NewReader(data), 1<<40)
		if err == nil && (!bytes.HasSuffix(data, items) || Write(io.Discard, shape, items) != nil) {
			t.Fatalf("read %v of shape %v", items, shape)
		}
	})
}
