package table

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTablesAreToldFromWaveforms(t *testing.T) {
	for _, c := range []struct {
		name, text string
		isTable    bool
	}{
		{"features.CSV", clean, true},
		{"unlabelled.csv", "f0,f1\n1,2\n", true},
		{"numbered.csv", "0,1,2\n5,6,7\n", true},
		{"units.csv", "label,a,b\n,s,V\nx,1,2\n", true},
		{"manifest.txt", "file\tdevice\na.cu8\tx\n", true},
		{"rows.jsonl", cleanJSON, true},
		{"scope.csv", "Model,DS1054\nTime (s),CH1 (V)\n0,0.1\n1e-6,0.2\n", false},
		{"lecroy.csv", "LECROY,1,Waveform\nSegments,1,SegmentSize,4\nSegment,TrigTime,TimeSinceSegment1\n#1,1-Jan-2024,0\nTime,Ampl\n0,0.1\n1e-6,0.2\n", false},
		{"tektronix.csv", "Model,MSO54\nRecord Length,2\nLabel,\n\nTIME,CH1\n0,0.1\n1e-6,0.2\n", false},
		{"labelled channel.txt", "Model\tDPO4104\nLabel\tclock\nTIME\tCH1\n0\t0.1\n1e-6\t0.2\n", false},
		{"units in names.csv", "in s,C1 in V\n0,0.1\n1e-6,0.2\n", false},
		{"spelled out.csv", "In-phase,Quadrature\n0.1,0.2\n", false},
		{"timed rows.csv", "time,v,label\n0,0.1,1\n1,0.2,2\n", true},
		{"bare.csv", "0.1,0.2\n0.3,0.4\n", false},
		{"iq.csv", "I,Q\n0.1,0.2\n", false},
		{"wave.txt", "0.1\n0.2\n", false},
		{"x.cu8", clean, false},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if Is(path) != c.isTable {
			t.Errorf("Is(%s) = %v", c.name, !c.isTable)
		}
	}
}
