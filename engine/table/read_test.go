package table

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/rfprint/rfprint/internal/testenv"
)

const clean = "device,carrier_hz,clock\n007,288013533.4,-0.125\n7,1250,2.5\nKüche,3,1e-7\n"

const cleanJSON = `{"device":"007","carrier_hz":288013533.4,"clock":-0.125}
{"device":7,"carrier_hz":1250,"clock":2.5}
{"device":"Küche","carrier_hz":3,"clock":1e-7}
`

var (
	cleanColumns = []string{"carrier_hz", "clock"}
	cleanLabels  = []string{"007", "7", "Küche"}
	cleanValues  = []float64{288013533.4, -0.125, 1250, 2.5, 3, 1e-7}
)

// spellings are the clean table as people and programs save it.
func spellings() map[string]string {
	swap := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swap(clean, ",", "\t", "\n", "\r\n"))
	return map[string]string{
		"clean":             clean,
		"CRLF":              swap(clean, "\n", "\r\n"),
		"CR":                swap(clean, "\n", "\r"),
		"no last line end":  strings.TrimSpace(clean),
		"byte-order mark":   "\ufeff" + clean,
		"UTF-16 with tabs":  utf16,
		"semicolons":        swap(clean, ",", ";"),
		"decimal commas":    swap(clean, ",", ";", ".", ","),
		"separator hint":    "sep=;\n" + swap(clean, ",", ";"),
		"quoted commas":     swap(clean, "288013533.4", `"288013533,4"`, "-0.125", `"-0,125"`, "2.5", `"2,5"`),
		"thousands":         swap(clean, "288013533.4", `"288,013,533.4"`, "1250", `"1,250"`),
		"German thousands":  swap(clean, ",", ";", "288013533.4", "288.013.533,4", "1250", "1.250", ".", ","),
		"typography":        swap(clean, "-0.125", "\u22120.125", "1250", "1\u00a0250"),
		"title rows":        "Bench test,,\nExported by the lab\n\n" + clean,
		"numbers in titles": "Report,2024,\nBy,me,\nRows,3,\n" + clean,
		"names in titles":   "Device,RTL-SDR,\nDate,45352,\n" + clean,
		"empty rows":        swap(clean, "\n", "\n,,\n\n"),
		"empty last column": swap(clean, "\n", ",\n"),
		"letter case":       swap(clean, "device,carrier_hz", "DEVICE,Carrier Hz"),
		"spaces":            swap(clean, ",", " , "),
		"decomposed accent": swap(clean, "ü", "u\u0308"),
		"units row":         swap(clean, "clock\n", "clock\n,Hz,ppm\n"),
		"total row":         clean + "Total,288014786.4,2.375\n",
		"joined files":      swap(clean, "Küche", "device,carrier_hz,clock\nKüche"),
		"NumPy header":      "# " + clean,
		"fenced":            "```csv\n" + clean + "```\n",
		"pandas index":      ",clock,device,carrier_hz\n0,-0.125,007,288013533.4\n1,2.5,7,1250\n2,1e-7,Küche,3\n",
		"JSON Lines":        cleanJSON,
		"JSON remark":       "# exported\n" + cleanJSON,
		"JSON array":        "[\n" + swap(strings.TrimSpace(cleanJSON), "}\n", "},\n", `,"`, ",\n  \"") + "\n]",
		"JSON quoted":       swap(cleanJSON, "1250", `"1250"`),
		"JSON nested":       swap(cleanJSON, `"carrier_hz":`, `"carrier":{"hz":`, `,"clock"`, `},"clock"`),
	}
}

func streamAll(r io.Reader, columns []string) (values []float64, err error) {
	reader, err := NewReader("t", r, columns, nil)
	for err == nil {
		batch, failure := reader.Read(2)
		values, err = append(values, batch.Data...), failure
	}
	if errors.Is(err, io.EOF) {
		return values, nil
	}
	return nil, err
}

func TestEverySpellingGivesTheCleanTable(t *testing.T) {
	for name, text := range spellings() {
		t.Run(name, func(t *testing.T) {
			got, err := Parse("t", iotest.OneByteReader(strings.NewReader(text)), Options{})
			if err != nil {
				t.Fatal(err)
			}
			if len(got.Columns) != len(cleanColumns) {
				t.Fatalf("columns %q", got.Columns)
			}
			if got, err = got.Select(cleanColumns); err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(got.Labels, cleanLabels) || !slices.Equal(got.Values.Data, cleanValues) {
				t.Errorf("read %q %v", got.Labels, got.Values.Data)
			}
			if values, err := streamAll(strings.NewReader(text), cleanColumns); !slices.Equal(values, cleanValues) {
				t.Errorf("streamed %v, %v", values, err)
			}
		})
	}
}

func TestWhichColumnsAreFeatures(t *testing.T) {
	for _, c := range []struct {
		name, text string
		options    Options
		want       string
		warnings   []string
	}{
		{"text and empty columns", "label,a,note,b,c\nx,1,hi,,NaN\ny,2,ho,,NaN\nz,3,5,4,NaN\n", Options{}, "[a] [1 2 3] [x y z] []",
			[]string{`t: left out columns of text: "note"`, `t: left out mostly empty columns: "b", "c"`}},
		{"missing values", "label,a,b\nx,,1\ny,2,#N/A\nz,3,2\n", Options{}, "[a b] [NaN 1 2 NaN 3 2] [x y z] []", nil},
		{"a first row of NaN is no units row", "a,b\nNaN,NaN\n1,2\n3,4\n", Options{}, "[a b] [NaN NaN 1 2 3 4] [] []", nil},
		{"what extract writes", "file,start,length,device,a\nf,0,9,x,1\ng,5,9,y,2\n", Options{}, "[a] [1 2] [x y] [f g]", nil},
		{"a session outranks a file", "file,session,label,a\nf,s,x,1\n", Options{}, "[a] [1] [x] [s]", nil},
		{"counters", "id,label,a\n1,x,5\n2,y,6\n", Options{}, "[a] [5 6] [x y] []", []string{`t: left out columns that count or place rows: "id"`}},
		{"a chosen label", "Radio,a\n01,5\n1,6\n", Options{Label: "radio"}, "[a] [5 6] [01 1] []", nil},
		{"numbered columns", "0,1,2,label\n5,6,7,1\n8,9,3,2\n", Options{}, "[0 1 2] [5 6 7 8 9 3] [1 2] []", nil},
		{"numbered columns after an index", ",0,1,label\n0,,7,x\n1,8,9,y\n2,5,6,y\n", Options{}, "[0 1] [NaN 7 8 9 5 6] [x y y] []",
			[]string{`t: left out columns that count or place rows: "unnamed column 1"`}},
		{"a model's columns", "b,a,label\n,1,x\n", Options{Columns: []string{"A", "b"}}, "[A b] [1 NaN] [x] []", nil},
		{"a guarded label", "label,a\n'=1+1,1\n'tis,2\n", Options{}, "[a] [1 2] [=1+1 'tis] []", nil},
		{"a quoted label", "label,a\n\"x,\"\"y\"\"\nz\",1\n", Options{}, "[a] [1] [x,\"y\"\nz] []", nil},
		{"JSON arrays and Python's NaN", `{"label":"NaN","f":[1,NaN]}` + "\n" + `{"f":[-Infinity,4],"label":"y"}`, Options{}, "[f_0 f_1] [1 NaN NaN 4] [NaN y] []", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			var warnings []string
			c.options.Warn = func(w string) { warnings = append(warnings, w) }
			table, err := Parse("t", strings.NewReader(c.text), c.options)
			if err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprint(table.Columns, table.Values.Data, table.Labels, table.Sessions); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			if !slices.Equal(warnings, c.warnings) {
				t.Errorf("warnings %q, want %q", warnings, c.warnings)
			}
		})
	}
}

func TestAKeyThatComesLate(t *testing.T) {
	text := strings.Repeat(`{"a":1}`+"\n", 300) + strings.Repeat(`{"a":1,"b":2,"label":"x"}`+"\n", 400)
	got, err := Parse("t", strings.NewReader(text), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !math.IsNaN(got.Values.Row(299)[1]) || got.Values.Row(300)[1] != 2 || got.Labels[299] != "" || got.Labels[300] != "x" {
		t.Errorf("rows 299 and 300 are %v, %q", got.Values.Slice(299, 301).Data, got.Labels[299:301])
	}
}

var faults = map[string]string{
	"":                                "t: the table is empty",
	"label,a\n":                       "no rows below its header",
	"1,2\n3,4\n":                      "no row names the columns",
	"label,a\nx,1\ny,2\nz,oops\n":     `t: line 4: "oops" in "a" is not a number`,
	"label,a,b\nx,1,2\ny,3,4\nz,5":    "line 4: the row has 2 cells and the header 3",
	"label,a\nx,1\ny,2\nz,3,5\nw,4\n": "line 4: the row has 3 cells",
	"label,a\nx,1\n\"y,2\n":           "a quote is never closed",
	"label,a\nx,\"1,234\"\n":          "decimals or thousands",
	"label,a,A\nx,1,2\n":              "mean the same",
	"label,device,a\nx,y,1\n":         "--label NAME",
	"label,note\nx,y\n":               "no column holds features",
	"label,a\nK\xfcche,1\n":           "not UTF-8",
	"PK\x03\x04":                      "save the table as CSV",
	"{\"a\":1}\n{\"a\":":              "line 2: invalid JSON",
	"{\"a\":1}\n[1]\n":                "line 2: each row must be a JSON object",
	"[{\"a\":1},\n{\"a\":":            "cut short",
	"{\"a\":" + strings.Repeat("[", 200) + strings.Repeat("]", 200) + "}": "line 1",
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range faults {
		if _, err := Parse("t", strings.NewReader(text), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

// endless repeats one byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestEndlessRowsAreRefused(t *testing.T) {
	for start, filler := range map[string]endless{"label,a\nx,1": '1', "label,a\nx,1\n\"": '\n', `{"a":"`: 'x'} {
		if _, err := Parse("t", io.MultiReader(strings.NewReader(start), filler), Options{}); !errors.Is(err, errLongRow) {
			t.Errorf("%q: %v", start, err)
		}
	}
	if _, err := Parse("t", strings.NewReader("a"+strings.Repeat(",a", maxColumns)), Options{}); !errors.Is(err, errManyColumns) {
		t.Errorf("too many columns: %v", err)
	}
}

func TestJoin(t *testing.T) {
	a, _ := Parse("a", strings.NewReader("label,session,x,y\np,s,1,2\n"), Options{})
	b, _ := Parse("b", strings.NewReader("Y,z,X,label\n4,9,3,q\n"), Options{})
	var warning string
	got, err := Join([]*Table{a, b}, func(w string) { warning = w })
	if err != nil {
		t.Fatal(err)
	}
	if text := fmt.Sprint(got.Columns, got.Values.Data, got.Labels, got.Sessions); text != "[x y] [1 2 3 4] [p q] [s b]" || !strings.Contains(warning, `"z"`) {
		t.Errorf("got %s with warning %q", text, warning)
	}
}

func TestRealTables(t *testing.T) {
	for name, want := range map[string][2]int{"iris": {150, 4}, "wine": {178, 13}, "breast_cancer": {569, 30}, "digits": {1797, 64}} {
		var got [2]int
		for _, half := range []string{"_train.csv", "_test.csv"} {
			table, err := Read(testenv.Shared(t, "tables", name+half), Options{Warn: func(w string) { t.Error(w) }})
			if err != nil {
				t.Fatal(err)
			}
			got = [2]int{got[0] + len(table.Labels), table.Values.Cols}
		}
		if got != want {
			t.Errorf("%s has %v rows and features, want %v", name, got, want)
		}
	}
}

// FuzzParse checks that a table that loads also streams, with the same values.
func FuzzParse(f *testing.F) {
	for _, text := range spellings() {
		f.Add(text)
	}
	for text := range faults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		table, err := Parse("t", strings.NewReader(text), Options{})
		if err != nil {
			return
		}
		if table.Labels != nil && len(table.Labels) != table.Values.Rows || len(table.Values.Data) != table.Values.Rows*len(table.Columns) {
			t.Fatalf("ragged table %+v", table)
		}
		named, err := Parse("t", strings.NewReader(text), Options{Columns: table.Columns})
		if err != nil {
			return
		}
		values, err := streamAll(strings.NewReader(text), table.Columns)
		if err == nil && fmt.Sprint(values) != fmt.Sprint(named.Values.Data) {
			t.Errorf("loaded %v, but streamed %v", named.Values.Data, values)
		}
	})
}
