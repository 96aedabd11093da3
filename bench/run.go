package bench

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/rfprint/rfprint/engine/compute"
)

// Result is the speed of a workload's fastest run.
type Result struct {
	Workload       string  `json:"workload"`
	Backend        string  `json:"backend"`
	Threads        int     `json:"threads"`
	ItemsPerSecond float64 `json:"items_per_s"`
	Unit           string  `json:"unit"`
}

// A workload runs at least this often, and for at least this long.
const (
	leastRuns = 3
	leastTime = 500 * time.Millisecond
)

// Run times a workload by the wall clock.
func Run(ctx context.Context, m *compute.Machine, w Workload) (Result, error) {
	return w.measure(ctx, m, w.rows, leastTime)
}

func (w Workload) measure(ctx context.Context, m *compute.Machine, rows int, least time.Duration) (Result, error) {
	if w.serial {
		m = m.Serial()
	}
	runtime.GC() // so that the last workload's inputs are not held beside these
	j, err := w.prepare(rows)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", w.Name, err)
	}
	best, backend := time.Duration(math.MaxInt64), ""
	for runs, first := 0, time.Now(); runs < leastRuns || time.Since(first) < least; runs++ {
		gpuRuns, start := m.GPURuns(), time.Now()
		if err := j.run(ctx, m); err != nil {
			return Result{}, fmt.Errorf("%s: %w", w.Name, err)
		}
		if took := max(time.Since(start), 1); took < best {
			if best, backend = took, m.Kernels().String(); m.GPURuns() > gpuRuns {
				backend = compute.CUDA
			}
		}
	}
	return Result{w.Name, backend, m.Threads(), math.Round(float64(j.items) / best.Seconds()), w.Unit}, nil
}
