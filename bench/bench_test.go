package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/internal/testenv"
)

func TestEveryWorkloadRunsAndCanBeCancelled(t *testing.T) {
	m, err := compute.New("go", 2)
	if err != nil {
		t.Fatal(err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, w := range inMemory() {
		got, err := w.measure(t.Context(), m, 5, 0)
		want := Result{w.Name, "go", 2, got.ItemsPerSecond, w.Unit, got.ItemsPerCPUSecond}
		if w.Name == "train" {
			want.Threads = 1
		}
		if err != nil || got != want || got.ItemsPerSecond <= 0 {
			t.Errorf("%s gave %+v and the error %v", w, got, err)
		}
		if _, err := w.measure(cancelled, m, 5, 0); !errors.Is(err, context.Canceled) {
			t.Errorf("%s gave %v when cancelled", w, err)
		}
	}
}

func TestAnUnknownNameListsTheWorkloads(t *testing.T) {
	if _, err := Workloads("near"); err == nil || !strings.Contains(err.Error(), "nearest-30") {
		t.Errorf("got %v", err)
	}
}

func ExampleWorkloads() {
	workloads, err := Workloads("kld", "nearest")
	fmt.Println(workloads, err)
	// Output: [kld nearest-30 nearest-2560] <nil>
}

// BenchmarkWorkloads is for profiling.
func BenchmarkWorkloads(b *testing.B) {
	for _, w := range inMemory() {
		b.Run(w.Name, func(b *testing.B) {
			j, err := w.prepare(b.Context(), w.rows, "")
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if err := j.run(b.Context(), nil); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(j.items)*float64(b.N)/b.Elapsed().Seconds(), w.Unit+"/s")
		})
	}
}

func TestAPipelineRepeatsItsRecordingsUntilItHasEnough(t *testing.T) {
	workloads, err := Program{}.Workloads("pipeline")
	testenv.NoError(t, err)
	for _, w := range workloads {
		f := folder(t.TempDir())
		j, err := w.prepare(t.Context(), 500_000, f)
		testenv.NoError(t, err)
		files, stored := testenv.Must(filepath.Glob(f.path(inputFolder+"/*.cu8"))), 0
		for _, file := range files {
			stored += len(testenv.Must(os.ReadFile(file)))
		}
		if j.items < 500_000 || stored != 2*j.items || (len(files) == 1) != (w.Name == "pipeline-long") {
			t.Errorf("%s counts %d samples, and wrote %d bytes in %d files", w, j.items, stored, len(files))
		}
	}
}
