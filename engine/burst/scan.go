package burst

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
)

const (
	partLength   = 1 << 22 // samples that one thread takes at a time
	batchBursts  = 256
	batchSamples = 1 << 22
	partBatches  = 32 // how far a part may run ahead of those before it
)

// Scan cuts recordings on every thread, long ones in parts, and hands over what
// it makes of their bursts in order. B is a batch of results, which is reused.
// The results do not depend on the number of threads, and memory stays flat.
type Scan[B any] struct {
	Settings
	Warn       func(string)
	KeepStored bool // as in Cutter

	// Add puts a burst's result in a batch. Calls with the same worker, a number
	// below the machine's Threads, never overlap.
	Add func(worker int, batch *B, b *Burst) error
	// Close, if set, is the same worker's last work on a batch.
	Close func(worker int, batch *B) error
	// Emit takes the batches in order, on the goroutine of Run, and leaves them empty.
	Emit func(recording int, batch *B) error
	// Done, if set, follows each recording's last batch, with the error that cut
	// it short. The scan goes on if it returns nil. Without it, any error ends the scan.
	Done func(recording int, err error) error

	spare sync.Pool
}

// part is a stretch of a recording on its way from a worker to Emit.
type part[B any] struct {
	dataset.Recording
	index   int
	last    bool
	batches chan *B
	err     error // set before batches closes
}

// Run scans the recordings.
func (s *Scan[B]) Run(ctx context.Context, m *compute.Machine, recordings []dataset.Recording) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	inOrder, waiting := make(chan *part[B], 4*m.Threads()), make(chan *part[B], 4*m.Threads())
	go func() {
		defer close(inOrder)
		defer close(waiting)
		for i, rec := range recordings {
			pieces := s.pieces(m, rec)
			for k, piece := range pieces {
				p := &part[B]{Recording: piece, index: i, last: k == len(pieces)-1, batches: make(chan *B, partBatches)}
				if !send(ctx, inOrder, p) || !send(ctx, waiting, p) {
					return
				}
			}
		}
	}()
	for worker := range m.Threads() {
		go s.work(ctx, &Cutter{Settings: s.Settings, Tier: m.Kernels(), Warn: s.Warn, KeepStored: s.KeepStored}, worker, waiting)
	}
	return s.collect(ctx, inOrder)
}

// pieces splits a large file. A fault in it shows when it is opened again.
func (s *Scan[B]) pieces(m *compute.Machine, rec dataset.Recording) []dataset.Recording {
	if m.Threads() > 1 && isLarge(os.Stat(rec.Source.Path)) {
		if pieces, err := s.Split(rec, partLength); err == nil && len(pieces) > 0 {
			return pieces
		}
	}
	return []dataset.Recording{rec}
}

func isLarge(file fs.FileInfo, err error) bool {
	return err == nil && file.Mode().IsRegular() && file.Size() >= 2*partLength
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *Scan[B]) work(ctx context.Context, cutter *Cutter, worker int, waiting <-chan *part[B]) {
	for p := range waiting {
		var batch *B
		var bursts, samples int
		flush := func() (err error) {
			if batch == nil {
				return nil
			}
			if s.Close != nil {
				err = s.Close(worker, batch)
			}
			if err == nil && !send(ctx, p.batches, batch) {
				err = ctx.Err()
			}
			batch, bursts, samples = nil, 0, 0
			return err
		}
		err := cutter.Each(ctx, p.Recording, func(b *Burst) error {
			if batch == nil {
				batch = s.emptyBatch()
			}
			if err := s.Add(worker, batch, b); err != nil {
				return err
			}
			if bursts, samples = bursts+1, samples+len(b.Samples); bursts < batchBursts && samples < batchSamples && !b.Live {
				return nil
			}
			return flush()
		})
		p.err = errors.Join(err, flush())
		close(p.batches)
	}
}

func (s *Scan[B]) emptyBatch() *B {
	if batch, ok := s.spare.Get().(*B); ok {
		return batch
	}
	return new(B)
}

// collect returns as soon as ctx ends, even if a worker waits on a silent stream.
func (s *Scan[B]) collect(ctx context.Context, inOrder <-chan *part[B]) error {
	var failed error
	for p := range inOrder {
		for open := true; open; {
			var batch *B
			select {
			case batch, open = <-p.batches:
			case <-ctx.Done():
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			if !open || failed != nil {
				continue
			}
			if err := s.Emit(p.index, batch); err != nil {
				return err
			}
			s.spare.Put(batch)
		}
		if failed == nil {
			failed = p.err
		}
		if !p.last {
			continue
		}
		if s.Done != nil {
			failed = s.Done(p.index, failed)
		}
		if failed != nil {
			return failed
		}
	}
	return ctx.Err()
}
