package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

const threeLabelled = "x.npy [0+16 3] [16+16 1] [32+16 3]"

func TestLabelsForAnArray(t *testing.T) {
	inFolder(t)
	write(t, "x.npy", threeRows(t))
	loading{paths: list("x.npy"), fault: "a label for each row with --labels"}.check(t)
	for name, c := range map[string]struct{ content, fault string }{
		"integers.npy": {content: array(t, []uint32{3, 1, 3}, 3)},
		"column.npy":   {content: array(t, []float64{3, 1, 3}, 3, 1)},
		"strings.npy":  {content: swap(array(t, []uint32{'3', '1', '3'}, 3), "<u4", "<U1")},
		"lines.txt":    {content: "3\n1\n3\n"},
		"savetxt.txt":  {content: "3.000000000000000000e+00\n1.000000000000000000e+00\n3.000000000000000000e+00\n"},
		"windows.txt":  {content: utf16("Label\r\n3\r\n1 \r\n3\r\n\r\n")},
		"gaps.txt":     {content: "3\r \r1\r3"},
		"pandas.csv":   {content: ",label\n0,3\n1,1\n2,3\n"},
		"one-hot.npy":  {content: array(t, []float32{0, 1, 1, 0, 0, 1}, 3, 2), fault: "one-hot.npy: an array of shape [3 2] is not one label a row"},
		"short.txt":    {content: "3\n1\n", fault: "short.txt: this is a list of 2 labels"},
		"header.txt":   {content: "label\n", fault: "a list of 0 labels"},
		"numbered.csv": {content: "0,3\n1,1\n2,3\n", fault: "numbered.csv: no "},
		"manifest.csv": {content: "file,device\nx.npy,3\n", fault: "pass it as the data"},
		"binary.txt":   {content: quiet, fault: "nor UTF-8 text"},
	} {
		t.Run(name, func(t *testing.T) {
			write(t, name, c.content)
			loading{Options: Options{Labels: list(name)}, paths: list("x.npy"), want: list(threeLabelled), fault: c.fault}.check(t)
		})
	}
}

func TestLabelsInsideAnArchiveOfArrays(t *testing.T) {
	inFolder(t)
	write(t, "x.npz", zipped(t, map[string]string{"X.npy": threeRows(t), "y.npy": array(t, []float64{3, math.NaN(), 1}, 3)}))
	loading{paths: list("x.npz"), want: list("x.npz [0+16 3] [32+16 1]"), warning: "no label: 1"}.check(t)

	write(t, "named.npz", zipped(t, map[string]string{"X.npy": threeRows(t), "y.npy": array(t, []float64{0, 0, 0}, 3), "tx.npy": array(t, []float64{3, 1, 3}, 3)}))
	loading{Options: Options{Label: "tx"}, paths: list("named.npz"), want: list(swap(threeLabelled, "x.npy", "named.npz"))}.check(t)
}

func TestACompressedArrayOfManySessionsIsUnpackedOnce(t *testing.T) {
	inFolder(t)
	const rows, length = 8, 16
	samples := lists.Map(lists.Sequence(rows*length), func(i int) complex64 { return complex(float32(i), 1) })
	numbers := array(t, lists.Map(lists.Sequence(rows), func(row int) int32 { return int32(row) }), rows)
	write(t, "x.npz", zipped(t, map[string]string{"X.npy": array(t, samples, rows, length), "y.npy": numbers, "session.npy": numbers}))
	var got []complex64
	for _, part := range testenv.Must(Load(list("x.npz"), Options{})).Recordings {
		r, row := testenv.Must(part.Source.Open(kernels.Go)), make([]complex64, length)
		testenv.NoError(t, r.SeekSample(part.Spans[0].Start))
		if got = append(got, row[:testenv.Must(r.Read(row))]...); r.SeeksSlowly() {
			t.Errorf("session %s would take a pass of its own", part.Session)
		}
		r.Close()
	}
	if !slices.Equal(got, samples) {
		t.Errorf("the sessions hold %v", got)
	}
}

func TestAnArraysRowsNameTheirSessions(t *testing.T) {
	inFolder(t)
	save := func(name string, sessions ...float64) {
		write(t, name, zipped(t, map[string]string{"X.npy": threeRows(t), "y.npy": array(t, []float64{3, 1, 1}, 3), "session.npy": array(t, sessions, len(sessions))}))
	}
	save("x.npz", 5, 6, 5)
	loading{paths: list("x.npz"), want: list("x.npz @5 [0+16 3] [32+16 1]|x.npz @6 [16+16 1]")}.check(t)
	write(t, "own.csv", "label,session\na,mon\nb,mon\na,tue\n")
	loading{Options: Options{Labels: list("own.csv")}, paths: list("x.npz"), want: list("x.npz @mon [0+16 a] [16+16 b]|x.npz @tue [32+16 a]")}.check(t)
	write(t, "list.csv", "file,device,session\nx.npz,a,wed\n")
	loading{paths: list("list.csv"), want: list("x.npz =a @wed [0+16 a] [16+16 a] [32+16 a]")}.check(t)

	save("one.npz", 7)
	loading{paths: list("one.npz"), want: list("one.npz @7 [0+16 3] [16+16 1] [32+16 1]")}.check(t)
	save("two.npz", 7, 8)
	loading{paths: list("two.npz"), want: list("two.npz [0+16 3] [16+16 1] [32+16 1]")}.check(t)

	write(t, "porch/x.npz", zipped(t, map[string]string{"X.npy": threeRows(t), "sessions.npy": array(t, []float64{1, 1, 2}, 3)}))
	loading{paths: list("porch"), want: list("porch/x.npz =porch @1 [0+16 porch] [16+16 porch]|porch/x.npz =porch @2 [32+16 porch]")}.check(t)
}

// heard is a line as rtl_433 prints it.
func heard(sample int, model string, id string) string {
	return fmt.Sprintf(`{"time" : "@%fs", "model" : %q, "id" : %s, "mic" : "CRC"}`+"\n", float64(sample)/250e3, model, id)
}

var twoSensors = heard(100, "Tyre", `"007"`) + heard(1100, "Tyre", "7") + heard(2100, "Tyre", `"007"`) + heard(3100, "Tyre", "7")

func TestTranscripts(t *testing.T) {
	const banner, marks = "rtl_433 version 22.11\nTest mode active. Reading samples from file: ", " (100 007) (1100 7) (2100 007) (3100 7)"
	inFolder(t)
	write(t, "1.cu8", strings.Repeat(quiet, 400))
	write(t, "2.cu8", strings.Repeat(quiet, 400))
	for name, c := range map[string]struct{ text, paths, want, warning, fault string }{
		"clean":          {text: twoSensors, paths: "1.cu8", want: "1.cu8" + marks},
		"PowerShell":     {text: utf16(swap(twoSensors, "\n", "\r\n")), paths: "1.cu8", want: "1.cu8" + marks},
		"statistics":     {text: twoSensors + `{"enabled": 191, "frames": {"count": 4}}`, paths: "1.cu8", want: "1.cu8" + marks},
		"repeated lines": {text: twoSensors + heard(3100, "Tyre", "7"), paths: "1.cu8", want: "1.cu8" + marks},
		"two decoders":   {text: heard(100, "Other", "9") + twoSensors, paths: "1.cu8", want: "1.cu8" + marks},
		"a passer-by":    {text: twoSensors + heard(4100, "Other", "9"), paths: "1.cu8", want: "1.cu8" + marks, warning: `only once: "9"`},
		"one id, two models": {text: heard(100, "Tyre", "7") + heard(1100, "Door", "7"), paths: "1.cu8",
			want: "1.cu8 (100 Tyre-7) (1100 Door-7)"},
		"files named": {text: banner + "elsewhere/2.cu8\n" + twoSensors + banner + "1.cu8\n" + heard(9, "Tyre", "7"), paths: "1.cu8|2.cu8",
			want: "1.cu8 (9 7)|2.cu8" + marks},

		"nothing heard":   {text: "", paths: "1.cu8", fault: "names no device"},
		"live output":     {text: `{"time":"2026-03-01 10:00:00","model":"Tyre","id":7}`, paths: "1.cu8", fault: "l.json: line 1: the time"},
		"cut short":       {text: twoSensors + `{"time" : "@0.1`, paths: "1.cu8", fault: "l.json: line 5"},
		"another file's":  {text: heard(500_000, "Tyre", "7"), paths: "1.cu8", fault: "past the end of 1.cu8"},
		"files not named": {text: twoSensors, paths: "1.cu8|2.cu8", fault: "which of the 2 recordings"},
		"files run on":    {text: heard(390_000, "Tyre", "7") + twoSensors, paths: "1.cu8", fault: "time runs backwards"},
		"the wrong name":  {text: banner + "9.cu8\n" + twoSensors, paths: "1.cu8", want: "1.cu8" + marks, warning: "9.cu8"},
	} {
		t.Run(name, func(t *testing.T) {
			write(t, "l.json", c.text)
			loading{Options: Options{Labels: list("l.json")}, paths: list(c.paths), want: list(c.want), warning: c.warning, fault: c.fault}.check(t)
		})
	}
	t.Run("a file each", func(t *testing.T) {
		write(t, "1.json", heard(9, "Tyre", "7"))
		write(t, "2.cu8.json", twoSensors)
		loading{Options: Options{Labels: list("2.cu8.json|1.json")}, paths: list("1.cu8|2.cu8"), want: list("1.cu8 (9 7)|2.cu8" + marks)}.check(t)
	})
	t.Run("another rate", func(t *testing.T) {
		write(t, "l.json", heard(100, "Tyre", "7"))
		o := Options{Labels: list("l.json"), Hints: recording.Hints{RateHz: 1e6}}
		loading{Options: o, paths: list("1.cu8"), want: list("1.cu8 (400 7)")}.check(t)
	})
}

func TestDeviceAt(t *testing.T) {
	marked := Recording{Device: "x", Marks: []Mark{{1000, 50, "a"}, {2000, 50, "b"}, {2400, 50, "b"}}}
	spanned := Recording{Device: "x", Spans: []Span{{1000, 100, "a"}, {2000, 100, ""}}}
	for _, c := range []struct {
		Recording
		start, length int64
		want          string
	}{
		{marked, 1050, 10, "a"}, {marked, 950, 10, "a"}, {marked, 500, 600, "a"}, {marked, 2000, 900, "b"},
		{marked, 1051, 10, ""}, {marked, 949, 10, ""}, {marked, 1000, 1100, ""},
		{spanned, 1099, 10, "a"}, {spanned, 1990, 11, "x"}, {spanned, 1100, 900, ""}, {spanned, 1000, 1100, ""},
		{Recording{Device: "x"}, 0, 1, "x"},
	} {
		if got := c.DeviceAt(c.start, c.length); got != c.want {
			t.Errorf("%s: %d+%d is %q, want %q", describe(c.Recording), c.start, c.length, got, c.want)
		}
	}
}

func FuzzLabels(f *testing.F) {
	for _, text := range []string{twoSensors, utf16(twoSensors), "label\n3\n1\n3\n", ",label\n0,3\n1,1\n2,3\n", "rtl_433 version\nReading samples from file: x\n" + twoSensors} {
		f.Add(text)
	}
	source := recording.FromSamples(recording.Info{RowLength: 2000}, make([]complex64, 6000))
	f.Fuzz(func(t *testing.T, text string) {
		all, _ := Options{}.parseLabels("l", strings.NewReader(text))
		names := Options{}.settleMessages(all)
		for _, l := range all {
			r := Recording{Source: source}
			if l.apply(&r, names) != nil {
				continue
			}
			for i, m := range r.Marks {
				if m.Device == "" || m.Sample < 0 || m.Sample > 6001+m.Slack || i > 0 && m.Sample < r.Marks[i-1].Sample {
					t.Fatal(describe(r))
				}
			}
			if l.isList && len(r.Spans) != 3 {
				t.Fatal(describe(r))
			}
		}
	})
}
