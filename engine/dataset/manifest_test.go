package dataset

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const cleanManifest = "file,device,session,start,length\nrx/Küche 1.cu8,007,mon,500,120\nrx/Küche 1.cu8,7,mon,20,100\nrx/2.cu8,7,tue,,\n"

func swap(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func utf16(text string) string {
	text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return text
}

func manifestSpellings() map[string]string {
	m := cleanManifest
	return map[string]string{
		"clean":              m,
		"Excel in German":    "\ufeff" + swap(m, ",", ";", "\n", "\r\n", "120", "120,0"),
		"Unicode text":       utf16(swap(m, ",", "\t", "\n", "\r\n")),
		"title and gaps":     "Bench 2,,,,\n\n" + swap(m, "\n", "\n,,,,\n"),
		"other names":        swap(m, "file,device,session,start,length", "File Name,Label,SESSION,sample_start,sample_count"),
		"backslashes":        swap(m, "rx/", `rx\`),
		"decomposed accents": swap(m, "ü", "u\u0308"),
		"floats":             swap(m, "500", "5.00E+02", "100", "100.0"),
		"short last row":     swap(m, "tue,,", "tue"),
		"two spellings":      swap(m, "rx/Küche 1.cu8,7", "./rx/Küche 1.cu8,7"),
		"a repeated row":     m + "rx/Küche 1.cu8,7,mon,20,100\n",
		"notes":              swap(m, "length\n", "length,notes\n", "0\n", "0,\"near, indoors\"\n"),
		"JSON Lines": `{"file":"rx/Küche 1.cu8","device":"007","session":"mon","start":500,"length":120}
{"length":100,"start":20,"file":"rx/Küche 1.cu8","device":7,"session":"mon"}
{"file":"rx/2.cu8","device":"7","session":"tue","start":null}`,
	}
}

func TestEverySpellingGivesTheCleanManifest(t *testing.T) {
	inFolder(t, "c/rx/Küche 1.cu8", "c/rx/2.cu8")
	for name, text := range manifestSpellings() {
		t.Run(name, func(t *testing.T) {
			write(t, "c/m.csv", text)
			loading{paths: list("c/m.csv"), want: list("c/rx/Küche 1.cu8 @mon [20+100 7] [500+120 007]|c/rx/2.cu8 =7 @tue")}.check(t)
		})
	}
}

func TestManifestRows(t *testing.T) {
	inFolder(t, "1.cu8", "2.cu8", "a/3.cu8", "a/4.cu8", "m/5.cu8")
	write(t, "x.npy", threeRows(t))
	writeSigMF(t, "s", "old")
	for name, c := range map[string]struct{ text, label, want, warning, fault string }{
		"a folder":          {text: "file,device\na,x", want: "a/3.cu8 =x|a/4.cu8 =x"},
		"its own folder":    {text: "file,device\n5.cu8,x", want: "m/5.cu8 =x"},
		"over annotations":  {text: "file,device\ns.sigmf-meta,x", want: "s.sigmf-meta =x [0+10 x]"},
		"starts alone":      {text: "file,start,id\n1.cu8,700,x\n1.cu8,10,y", want: "1.cu8 (10 y) (700 x)"},
		"rows of an array":  {text: "file,row,device\nx.npy,2,x\nx.npy,0,y", want: "x.npy [0+16 y] [32+16 x]"},
		"another column":    {text: "file,device,Serial\n1.cu8,x,01", label: "serial", want: "1.cu8 =01"},
		"a guarded formula": {text: "file,device\n1.cu8,'=x", want: "1.cu8 ==x"},
		"two sessions":      {text: "file,device,session,start,length\n1.cu8,x,am,0,9\n1.cu8,x,pm,500,9", want: "1.cu8 @am [0+9 x]|1.cu8 @pm [500+9 x]"},
		"a blank device":    {text: "file,device\n1.cu8,x\n2.cu8,", want: "1.cu8 =x", warning: "2.cu8"},
		"letter case":       {text: "file,device\n1.cu8,Porch\n2.cu8,porch", want: "1.cu8 =Porch|2.cu8 =porch", warning: `"Porch" and "porch"`},
		"a numeric note":    {text: "file,device,metres\n1.cu8,x,2.5", want: "1.cu8 =x", warning: "metres"},

		"no rows":            {text: "file,device\n", fault: "m.csv: the table has no rows"},
		"no device":          {text: "file,owner\n1.cu8,x", fault: "--label NAME"},
		"no such file":       {text: "file,device\n1.cu8,x\n9.cu8,x", fault: "m.csv: line 3: there is no file 9.cu8"},
		"no file":            {text: "file,device\n1.cu8,x\n,x", fault: "line 3: the row names no file"},
		"two devices":        {text: "file,device\n1.cu8,x\n./1.cu8,y", fault: `line 3: the file is listed as both "x" and "y"`},
		"past the end":       {text: "file,device,start,length\n1.cu8,x,901,100", fault: "which has 1000 samples"},
		"overflow":           {text: "file,device,start,length\n1.cu8,x,9223372036854775807,9", fault: "past the end"},
		"seconds":            {text: "file,device,start,length\n1.cu8,x,0.25,100", fault: `start is "0.25"`},
		"maybe thousands":    {text: "file,device,start,length\n1.cu8,x,2.000,100", fault: `start is "2.000"`},
		"negative":           {text: "file,device,start,length\n1.cu8,x,-1,100", fault: `start is "-1"`},
		"no samples":         {text: "file,device,start,length\n1.cu8,x,5,0", fault: "the length is 0"},
		"some lengths":       {text: "file,device,start,length\n1.cu8,x,5,9\n1.cu8,x,500,", fault: "line 3: only some rows"},
		"some starts":        {text: "file,device,start,length\n1.cu8,x,5,9\n1.cu8,x,,", fault: "line 3: the row has no start"},
		"no such row":        {text: "file,row,device\nx.npy,3,x", fault: "has no row 3"},
		"a start in many":    {text: "file,device,start\na,x,5", fault: "holds 2 recordings"},
		"a length, no start": {text: "file,device,start,length\n1.cu8,x,5,9\n1.cu8,x,,9", fault: "line 3: the row has a length but no start"},
	} {
		t.Run(name, func(t *testing.T) {
			write(t, "m.csv", c.text)
			loading{Options: Options{Label: c.label}, paths: list("m.csv"), want: list(c.want), warning: c.warning, fault: c.fault}.check(t)
		})
	}
}

func TestAManifestInsideAFlatFolder(t *testing.T) {
	inFolder(t, "c/1.cu8", "c/2.cu8")
	write(t, "c/manifest.csv", "file,device\n1.cu8,a\n2.cu8,b\n")
	loading{paths: list("c"), want: list("c/1.cu8 =a|c/2.cu8 =b")}.check(t)
}

// The recordings of a fuzzed manifest are found only inside the test's folder.
func FuzzManifest(f *testing.F) {
	for _, text := range manifestSpellings() {
		f.Add(swap(text, "rx/", "", `rx\`, "", "./", ""))
	}
	f.Add("file,row,start,id\nx.npy,2,,a\n2.cu8,,7,b\n")
	folder := f.TempDir()
	for name, content := range map[string]string{"Küche 1.cu8": quiet, "2.cu8": quiet, "x.npy": threeRows(f)} {
		write(f, filepath.Join(folder, name), content)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.ContainsAny(text, `/\`) || strings.Contains(swap(text, "\x00", ""), "..") {
			return
		}
		t.Chdir(folder)
		write(t, "m.csv", text)
		set, err := Load(list("m.csv"), Options{})
		if err != nil {
			return
		}
		for _, r := range set.Recordings {
			info, err := readInfo(r.Source)
			for i, s := range r.Spans {
				if err != nil || s.Device == "" || s.Start < 0 || s.Length < 1 || s.Length > info.Samples-s.Start || i > 0 && s.Start < r.Spans[i-1].Start {
					t.Fatalf("%s: %v", describe(r), err)
				}
			}
		}
	})
}
