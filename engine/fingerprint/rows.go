package fingerprint

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/kernels"
)

// The reasons for which a burst has no fingerprint.
var (
	ErrTooShort  = errors.New("the burst is too short")
	ErrConstant  = errors.New("the burst is constant")
	ErrNotFinite = errors.New("the burst holds NaN or an infinity")
)

// Scratch is working memory that one goroutine reuses from burst to burst. The
// zero value is ready, and it grows to fit the longest burst.
type Scratch struct {
	kernels  *kernels.Scratch // on its own, so that its vectors are aligned
	envelope []float32
	patterns []uint32
	terms    []float64
	quick    quickScratch
	precise  preciseScratch
}

func (s *Scratch) forKernels() *kernels.Scratch {
	if s.kernels == nil {
		s.kernels = new(kernels.Scratch)
	}
	return s.kernels
}

// blank fills the features of a burst that has none with NaN, and returns the reason.
func blank(dst []float64, reason error) error {
	for i := range dst {
		dst[i] = math.NaN()
	}
	return reason
}

// RowError names the first row of a batch that has no fingerprint. The other
// rows were still measured.
type RowError struct {
	Row int
	Err error
}

func (e *RowError) Error() string { return fmt.Sprintf("row %d: %v", e.Row, e.Err) }

func (e *RowError) Unwrap() error { return e.Err }

// samplesPerBatch is enough work to hide the cost of handing it to a thread.
const samplesPerBatch = 1 << 16

var scratches = sync.Pool{New: func() any { return new(Scratch) }}

// eachRow measures every row of a batch whose rows have length samples.
func eachRow(ctx context.Context, m *compute.Machine, rows, length int, measure func(row int, s *Scratch) error) error {
	return eachRun(ctx, m, rows, length, func(int, int, *Scratch) bool { return false }, measure)
}

// eachRun is eachRow that first offers a run of rows to measureAll, which reports
// whether it measured them.
func eachRun(ctx context.Context, m *compute.Machine, rows, length int, measureAll func(from, to int, s *Scratch) bool, measure func(row int, s *Scratch) error) error {
	var (
		mu     sync.Mutex
		failed *RowError
	)
	err := m.Batches(ctx, rows, max(1, samplesPerBatch/max(1, length)), func(_, from, to int) error {
		s := scratches.Get().(*Scratch)
		defer scratches.Put(s)
		if measureAll(from, to, s) {
			return nil
		}
		for row := from; row < to; row++ {
			if err := measure(row, s); err != nil {
				mu.Lock()
				if failed == nil || row < failed.Row {
					failed = &RowError{Row: row, Err: err}
				}
				mu.Unlock()
			}
		}
		return nil
	})
	if err == nil && failed != nil {
		return failed
	}
	return err
}

// checkShape reports whether a batch's results have the room that they need.
func checkShape[T compute.Element](dst compute.Matrix[T], rows, cols int) error {
	if dst.Rows != rows || dst.Cols != cols {
		return fmt.Errorf("the results need a matrix of %d by %d, not %d by %d", rows, cols, dst.Rows, dst.Cols)
	}
	return nil
}
