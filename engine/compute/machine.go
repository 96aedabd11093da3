package compute

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rfprint/rfprint/kernels"
	"github.com/rfprint/rfprint/kernels/cuda"
)

// Machine is a choice of back end and threads. A nil *Machine is the CPU's
// fastest back end on all cores. It is safe for concurrent use.
type Machine struct {
	tier    kernels.Tier
	threads int
	offload *offload // nil if it keeps to the CPU
}

var defaultMachine = sync.OnceValue(func() *Machine {
	return &Machine{tier: kernels.Best(), threads: runtime.GOMAXPROCS(0)}
})

// New returns a Machine on the named back end. An empty name or "auto" picks
// the fastest, and 0 threads means all cores.
func New(backend string, threads int) (*Machine, error) {
	return NewWithGPU(backend, threads, GPU{Warn: func(text string) { fmt.Fprintln(os.Stderr, text) }})
}

// NewWithGPU is New with a choice of card for the back ends auto and cuda.
func NewWithGPU(backend string, threads int, gpu GPU) (*Machine, error) {
	m := *defaultMachine()
	if threads < 0 {
		return nil, fmt.Errorf("cannot run on %d threads; give 1 or more", threads)
	}
	if threads > 0 {
		m.threads = threads
	}
	if gpu.Number < 0 {
		return nil, fmt.Errorf("there is no GPU %d; they count from 0", gpu.Number)
	}
	if backend == CUDA {
		if _, err := cuda.Open(gpu.Number); err != nil {
			return nil, fmt.Errorf("%w; --backend auto needs no GPU", err)
		}
	}
	if backend == "" || backend == "auto" || backend == CUDA {
		m.offload = &offload{GPU: gpu, required: backend == CUDA, cores: runtime.GOMAXPROCS(0)}
		return &m, nil
	}
	tier, known := kernels.ParseTier(backend)
	if !known || !slices.Contains(kernels.Available(), tier) {
		return nil, fmt.Errorf("back end %q is not available; this build and machine have %v", backend, kernels.Available())
	}
	m.tier = tier
	return &m, nil
}

func (m *Machine) orDefault() *Machine {
	if m == nil {
		return defaultMachine()
	}
	return m
}

// Kernels returns the tier that CPU work runs on.
func (m *Machine) Kernels() kernels.Tier { return m.orDefault().tier }

// Threads returns the most goroutines that one call keeps busy.
func (m *Machine) Threads() int { return m.orDefault().threads }

// Serial returns the same back end on one thread, for work inside Each.
func (m *Machine) Serial() *Machine {
	return &Machine{tier: m.Kernels(), threads: 1, offload: m.orDefault().offload}
}

// Each calls do for every i below n. Calls with the same worker, a number below
// Threads, never overlap, so it can index scratch space. The error returned is
// that of the lowest i that failed.
func (m *Machine) Each(ctx context.Context, n int, do func(worker, i int) error) error {
	if min(m.Threads(), n) <= 1 {
		for i := range n {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := do(0, i); err != nil {
				return err
			}
		}
		return nil
	}
	return m.eachInParallel(ctx, n, do)
}

func (m *Machine) eachInParallel(ctx context.Context, n int, do func(worker, i int) error) error {
	var (
		next     atomic.Int64
		workers  sync.WaitGroup
		mu       sync.Mutex
		failedAt = n
		failure  error
	)
	for worker := range min(m.Threads(), n) {
		workers.Go(func() {
			for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
				err := ctx.Err()
				if err == nil {
					err = do(worker, i)
				}
				if err != nil {
					next.Store(int64(n))
					mu.Lock()
					if i < failedAt {
						failedAt, failure = i, err
					}
					mu.Unlock()
				}
			}
		})
	}
	workers.Wait()
	return failure
}

// Batches is Each over consecutive ranges of at most size items. Of very many, a worker
// takes several in a row, so that what it has prefetched is its own.
func (m *Machine) Batches(ctx context.Context, n, size int, do func(worker, from, to int) error) error {
	const leastTurns, longestRun = 24, 16
	run := size * min(max(n/size/m.Threads()/leastTurns, 1), longestRun)
	return m.Each(ctx, (n+run-1)/run, func(worker, i int) (err error) {
		for from := i * run; from < min(n, (i+1)*run) && err == nil; from += size {
			err = cmp.Or(do(worker, from, min(n, from+size)), ctx.Err())
		}
		return err
	})
}
