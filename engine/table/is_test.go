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
