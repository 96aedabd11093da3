package output

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/npy"
)

var verdictColumns = []Column{
	{Name: "file", Kind: Text}, {Name: "start", Kind: Int}, {Name: "length", Kind: Int},
	{Name: "device", Kind: Text, Null: "unknown"}, {Name: "nearest", Kind: Text}, {Name: "score", Kind: Float, Decimals: 2},
}

func writeVerdict(w *Writer, file string, start int64, device string, score float64) error {
	w.Text(file)
	w.Int(start)
	w.Int(2450)
	w.TextOrNull(device)
	w.Text("d074e855")
	w.Float(score)
	return w.EndRow()
}

func writeSample(t *testing.T, w *Writer) {
	t.Helper()
	if err := errors.Join(writeVerdict(w, "a, b.cu8", 1<<53+1, "居間", 288013533.4), writeVerdict(w, "=1+1\x1b", 7, "", math.NaN()), w.Close()); err != nil {
		t.Fatal(err)
	}
}

func TestStreamFormats(t *testing.T) {
	for format, want := range map[Format]string{
		CSV: "file,start,length,device,nearest,score\n" +
			"\"a, b.cu8\",9007199254740993,2450,居間,d074e855,288013533.4\n" +
			"'=1+1\x1b,7,2450,,d074e855,\n",
		JSON: `{"file":"a, b.cu8","start":9007199254740993,"length":2450,"device":"居間","nearest":"d074e855","score":288013533.4}` + "\n" +
			`{"file":"=1+1\u001b","start":7,"length":2450,"device":null,"nearest":"d074e855","score":null}` + "\n",
		Table: "" +
			"file                 start  length  device   nearest          score\n" +
			"a, b.cu8  9007199254740993    2450  居間     d074e855  288013533.40\n" +
			`=1+1\x1b                 7    2450  unknown  d074e855             -` + "\n",
	} {
		var got strings.Builder
		if writeSample(t, New(&got, format, verdictColumns)); got.String() != want {
			t.Errorf("%v:\n%s\nwant:\n%s", format, &got, want)
		}
	}
}

func TestJSONHasNoInfinity(t *testing.T) {
	var got strings.Builder
	w := New(&got, JSON, []Column{{Name: "a", Kind: Float32}, {Name: "b", Kind: Float32}, {Name: "ok", Kind: Bool}, {Name: "head", Kind: Array}})
	w.Floats([]float64{1e300, 0.1})
	w.Bool(true)
	w.Samples([]complex64{0.1 - 1i, 0})
	err := errors.Join(w.EndRow(), w.Close())
	if want := `{"a":null,"b":0.1,"ok":true,"head":[[0.1,-1],[0,0]]}` + "\n"; got.String() != want || err != nil {
		t.Errorf("got %s, %v", &got, err)
	}
}

func createSample(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	w, err := Create(path, verdictColumns)
	if err != nil {
		t.Fatal(err)
	}
	writeSample(t, w)
	return path
}

func TestParquetReadsBack(t *testing.T) {
	type verdict struct {
		File   string   `parquet:"file,optional"`
		Start  int64    `parquet:"start,optional"`
		Device *string  `parquet:"device"`
		Score  *float64 `parquet:"score"`
	}
	rows, err := parquet.ReadFile[verdict](createSample(t, "v.parquet"))
	if err != nil {
		t.Fatal(err)
	}
	got, _ := json.Marshal(rows)
	want := `[{"File":"a, b.cu8","Start":9007199254740993,"Device":"居間","Score":288013533.4},{"File":"=1+1\u001b","Start":7,"Device":null,"Score":null}]`
	if string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestArrayHoldsOnlyFloats(t *testing.T) {
	file, err := os.Open(createSample(t, "v.NPY"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	shape, data, err := npy.Read[float64](file, 1<<10)
	if got := fmt.Sprint(shape, data, err); got != "[2 1] [2.880135334e+08 NaN] <nil>" {
		t.Error(got)
	}
}

func TestAFailureLeavesTheOldFile(t *testing.T) {
	path := createSample(t, "v.csv")
	old, _ := os.ReadFile(path)
	w, err := Create(path, verdictColumns)
	if err != nil {
		t.Fatal(err)
	}
	w.Int(1) // in a column of text
	if w.EndRow() == nil || w.Close() == nil {
		t.Error("a misfit row was written")
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	if now, _ := os.ReadFile(path); !bytes.Equal(now, old) || len(entries) != 1 {
		t.Errorf("the folder has %v, and the file %q", entries, now)
	}
}

func TestAClosedPipeIsReported(t *testing.T) {
	for _, format := range []Format{Table, JSON, CSV} {
		reader, pipe := io.Pipe()
		reader.Close()
		w := New(pipe, format, verdictColumns)
		if err := errors.Join(writeVerdict(w, "a", 0, "b", 1), w.Close()); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%v: %v", format, err)
		}
	}
}

func TestRowsDoNotAllocate(t *testing.T) {
	for _, format := range []Format{Table, JSON, CSV} {
		w := New(io.Discard, format, verdictColumns)
		allocations := testing.AllocsPerRun(5, func() {
			for i := range 5000 {
				_ = writeVerdict(w, "captures/g001.cu8", 100_000+int64(i), "Küche", 0.25)
			}
		})
		if err := w.Close(); allocations > 0 || err != nil {
			t.Errorf("%v: %v allocations, and error %v", format, allocations, err)
		}
	}
}

// FuzzRoundTrip checks that any label and number come back from our own CSV and
// JSON, and that no label becomes a formula or reaches a terminal raw.
func FuzzRoundTrip(f *testing.F) {
	for _, label := range []string{"007", "=cmd|' /C calc'!A0", "+1-555", "@x", "-3", "'=x", "a;=b", "\"", "a\nb", "# a", "\x1b[2J\u202e", "NaN", "\xff"} {
		f.Add(label, 288013533.4)
	}
	f.Fuzz(func(t *testing.T, label string, x float64) {
		for _, format := range []Format{Table, JSON, CSV} {
			var text bytes.Buffer
			w := New(&text, format, []Column{{Name: "label", Kind: Text}, {Name: "one", Kind: Int}, {Name: "x", Kind: Float}})
			w.Text(label)
			w.Int(1)
			w.Float(x)
			if err := errors.Join(w.EndRow(), w.Close()); err != nil {
				t.Fatal(err)
			}
			if format != CSV && strings.ContainsFunc(text.String(), func(r rune) bool { return r != '\n' && isControl(r) }) {
				t.Errorf("%v has a control character: %q", format, &text)
			}
			if _, row, _ := strings.Cut(text.String(), "\n"); format == CSV && strings.ContainsAny(strings.TrimPrefix(row, `"`)[:1], "=@\t\r") {
				t.Errorf("a formula: %q", row)
			}
			if format == Table || !utf8.ValidString(label) || strings.ContainsAny(label, "\r\x00") || math.IsNaN(x-x) {
				continue
			}
			got, err := table.Parse("t", bytes.NewReader(text.Bytes()), table.Options{})
			if err != nil {
				t.Fatalf("%q: %v", &text, err)
			}
			if !slices.Equal(got.Labels, []string{table.CleanLabel(label)}) || !slices.Equal(got.Values.Data, []float64{1, x}) {
				t.Errorf("%q reads back as %q, %v", &text, got.Labels, got.Values.Data)
			}
		}
	})
}

func BenchmarkVerdicts(b *testing.B) {
	for _, name := range []string{"csv", "json", "table", "parquet"} {
		b.Run(name, func(b *testing.B) {
			var format Format
			isStream := format.Set(name) == nil
			w := New(io.Discard, format, verdictColumns)
			if !isStream {
				w.encoder, _ = newParquet(io.Discard, verdictColumns)
			}
			b.ReportAllocs()
			for i := int64(0); b.Loop(); i++ {
				if err := writeVerdict(w, "captures/g001_433.92M_250k.cu8", i*1024, "d074e855", float64(i&0xffff)/77777); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(verdictColumns)), "ns/field")
		})
	}
}
