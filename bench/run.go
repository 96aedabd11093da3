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
	// ItemsPerCPUSecond is the same run's speed by this process's CPU time, which other programs do not
	// lengthen. It is 0 where that is unknown, or the work is another process's or a GPU's.
	ItemsPerCPUSecond float64 `json:"items_per_cpu_s,omitzero"`
}

// A workload runs at least this often, and for at least this long.
const (
	leastRuns = 3
	leastTime = 500 * time.Millisecond
)

// Run times a workload by the wall clock.
func Run(ctx context.Context, m *compute.Machine, w Workload) (Result, error) {
	result, err := w.measure(ctx, m, w.rows, leastTime)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", w.Name, err)
	}
	return result, nil
}

func (w Workload) measure(ctx context.Context, m *compute.Machine, rows int, least time.Duration) (Result, error) {
	if w.serial {
		m = m.Serial()
	}
	runtime.GC() // so that the last workload's inputs are not held beside these
	f, remove, err := w.makeFolder()
	if err != nil {
		return Result{}, err
	}
	defer remove()
	j, err := w.prepare(ctx, rows, f)
	if err != nil {
		return Result{}, err
	}
	best, bestCPU, backend := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64), ""
	for runs, first := 0, time.Now(); runs < leastRuns || time.Since(first) < least; runs++ {
		gpuRuns, startCPU, start := m.GPURuns(), cpuTime(), time.Now()
		if err := j.run(ctx, m); err != nil {
			return Result{}, err
		}
		if took, usedCPU := max(time.Since(start), 1), cpuTime()-startCPU; took < best {
			if best, bestCPU, backend = took, usedCPU, m.Kernels().String(); m.GPURuns() > gpuRuns {
				backend = compute.CUDA
			}
		}
	}
	if w.keepIn != "" && j.keep != nil {
		err = j.keep(f)
	}
	speed := func(took time.Duration) float64 { return math.Round(float64(j.items) / took.Seconds()) }
	result := Result{Workload: w.Name, Backend: backend, Threads: m.Threads(), ItemsPerSecond: speed(best), Unit: w.Unit}
	if bestCPU > 0 && backend != compute.CUDA && !w.onDisk {
		result.ItemsPerCPUSecond = speed(bestCPU)
	}
	return result, err
}
