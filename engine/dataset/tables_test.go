package dataset

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

func TestTables(t *testing.T) {
	for name, c := range map[string]struct {
		files                        map[string]string
		paths, label, warning, fault string
	}{
		"plain":           {files: map[string]string{"t.csv": "x,label\n0,a\n1,b\n1,b\n"}, paths: "t.csv"},
		"like a waveform": {files: map[string]string{"t.csv": "x,y\n0,a\n1,b\n1,b\n"}, paths: "t.csv", label: "y"},
		"two files":       {files: map[string]string{"1.csv": "x,label\n0,a\n", "2.jsonl": `{"X":1,"device":"b"}` + "\n" + `{"X":1,"device":"b"}`}, paths: "1.csv|2.jsonl"},
		"in folders":      {files: map[string]string{"c/a/t.csv": "gain\n0\n", "c/b/t.csv": "gain\n1\n1\n"}, paths: "c"},
		"a blank label":   {files: map[string]string{"t.csv": "x,label\n0,a\n5,\n1,b\n1,b\n"}, paths: "t.csv", warning: "no label: 1 of 4"},
		"a file column":   {files: map[string]string{"t.csv": "file,x,label\n1.cu8,0,a\n2.cu8,1,b\n3.cu8,1,b\n"}, paths: "t.csv", warning: "not as a manifest"},

		"no label":     {files: map[string]string{"t.csv": "gain,owner\n0,a\n"}, paths: "t.csv", fault: "t.csv: no column is named label"},
		"empty labels": {files: map[string]string{"t.csv": "gain,label\n0,\n"}, paths: "t.csv", fault: "t.csv: the label column is empty"},
		"empty":        {files: map[string]string{"t.csv": ""}, paths: "t.csv", fault: "t.csv: the table is empty"},
		"a web page":   {files: map[string]string{"t.csv": "<!DOCTYPE html>\n<html>\n<p>Not found</p>\n"}, paths: "t.csv", fault: "t.csv: "},
		"two kinds":    {files: map[string]string{"t.csv": "x,label\n0,a\n", "a/1.cu8": quiet}, paths: "t.csv|a", fault: "cannot be mixed"},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t)
			for path, content := range c.files {
				write(t, path, content)
			}
			set := loading{Options: Options{Label: c.label}, paths: list(c.paths), warning: c.warning, fault: c.fault}.check(t)
			if c.fault == "" && (!slices.Equal(set.Table.Values.Data, []float64{0, 1, 1}) || !slices.Equal(set.Table.Labels, list("a|b|b"))) {
				t.Errorf("got %+v", set.Table)
			}
		})
	}
}

// Rows that trouble a classifier are no reason to refuse or alter a table.
func TestDegenerateTablesLoadAsTheyStand(t *testing.T) {
	inFolder(t)
	write(t, "t.csv", "label,flat,zero,gap\na,14.3,0,1\nb,14.3,0,1\nb,14.3,0,NaN\n")
	values := loading{paths: list("t.csv")}.check(t).Table.Values.Data
	if !slices.Equal(values[:8], []float64{14.3, 0, 1, 14.3, 0, 1, 14.3, 0}) || !math.IsNaN(values[8]) {
		t.Errorf("got %v", values)
	}
}

func TestInputs(t *testing.T) {
	inFolder(t, "c/a/1.cu8", "c/2.cu8", "c/README.md", "notes.md")
	write(t, "c/empty.cu8", "")
	write(t, "c/old.csv", "file,device\n2.cu8,x\n")
	write(t, "m.csv", "file,start,length\nc/2.cu8,5,9\n")
	write(t, "t.csv", "gain\n1\n")
	write(t, "x.csv", "x\n1\n")
	write(t, "tables/t.csv", "gain\n1\n")
	writeSigMF(t, "s")
	for _, c := range []struct {
		Options
		paths, want string
	}{
		{paths: "c|notes.md", want: "c/2.cu8|c/a/1.cu8|c/empty.cu8"},
		{paths: "m.csv|t.csv|tables", want: "c/2.cu8 [5+9 ]|table t.csv|table tables/t.csv"},
		{paths: "s.sigmf-data|s.sigmf-meta", want: "s.sigmf-data"},
		{paths: "x.csv", want: "x.csv"},
		{paths: "x.csv", Options: Options{Columns: list("x")}, want: "table x.csv"},
	} {
		inputs, err := Inputs(list(c.paths), c.Options)
		testenv.NoError(t, err)
		var got []string
		for _, in := range inputs {
			if in.Table != "" {
				got = append(got, "table "+in.Table)
			} else {
				got = append(got, describe(in.Recording))
			}
		}
		if !slices.Equal(got, list(c.want)) {
			t.Errorf("%s: got %q, want %s", c.paths, got, c.want)
		}
	}
}

func TestStandardInputIsLeftUnread(t *testing.T) {
	o := Options{Stdin: strings.NewReader(quiet)}
	o.Hints.Type = "cu8"
	inputs, err := Inputs(list("-"), o)
	testenv.NoError(t, err)
	reader, err := inputs[0].Source.Open(kernels.Go)
	testenv.NoError(t, err)
	defer reader.Close()
	if n, err := reader.Read(make([]complex64, 2000)); n != 1000 {
		t.Errorf("read %d samples: %v", n, err)
	}
}
