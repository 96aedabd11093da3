package burst

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
)

const (
	partLength   = 1 << 19 // samples that one thread takes at a time
	batchBursts  = 256
	batchSamples = 1 << 22
	partBatches  = 32 // how far a part may run ahead of those before it

	// A small file weighs less than a whole part, so that more of them run ahead
	// and the workers seldom wait to be woken.
	fullWeight     = 16
	bytesPerWeight = 64 << 10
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

	spare spares[B]
}

// part is a stretch of a recording on its way from a worker to Emit.
type part[B any] struct {
	dataset.Recording
	index   int
	weight  int64
	last    bool
	batches chan *B
	err     error // set before batches closes
}

// spareCutters let a scan of one short recording start with its buffers made.
var spareCutters = sync.Pool{New: func() any { return new(Cutter) }}

func (s *Scan[B]) cutter(m *compute.Machine) *Cutter {
	c := spareCutters.Get().(*Cutter)
	c.Settings, c.Tier, c.Warn, c.KeepStored = s.Settings, m.Kernels(), s.Warn, s.KeepStored
	return c
}

// Run scans the recordings. On one thread, and with no stream among them, it
// starts no goroutine, so nothing is still being read when it returns.
func (s *Scan[B]) Run(ctx context.Context, m *compute.Machine, recordings []dataset.Recording) error {
	if m.Threads() == 1 && !slices.ContainsFunc(recordings, func(r dataset.Recording) bool { return r.Source.IsStream() }) {
		return s.runHere(ctx, m, recordings)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ahead := 4 * fullWeight * m.Threads()
	inOrder, waiting, room := make(chan *part[B], ahead), make(chan *part[B], ahead), semaphore.NewWeighted(int64(ahead))
	go func() {
		defer close(inOrder)
		defer close(waiting)
		for i, rec := range recordings {
			pieces, weight := s.pieces(m, rec)
			for k, piece := range pieces {
				p := &part[B]{Recording: piece, index: i, weight: weight, last: k == len(pieces)-1, batches: make(chan *B, partBatches)}
				if room.Acquire(ctx, weight) != nil || !send(ctx, inOrder, p) || !send(ctx, waiting, p) {
					return
				}
			}
		}
	}()
	for worker := range m.Threads() {
		go s.work(ctx, s.cutter(m), worker, waiting)
	}
	return s.collect(ctx, inOrder, room)
}

func (s *Scan[B]) runHere(ctx context.Context, m *compute.Machine, recordings []dataset.Recording) error {
	cutter := s.cutter(m)
	defer spareCutters.Put(cutter)
	for i, rec := range recordings {
		var stopped error
		err := s.fill(ctx, cutter, 0, rec, func(batch *B) error {
			if stopped = s.Emit(i, batch); stopped == nil {
				s.spare.put(batch)
			}
			return stopped
		})
		if stopped = cmp.Or(stopped, ctx.Err()); stopped != nil {
			return stopped
		}
		if s.Done != nil {
			err = s.Done(i, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// pieces splits a large file, and weighs a piece. A fault in it shows when it is opened again.
func (s *Scan[B]) pieces(m *compute.Machine, rec dataset.Recording) (pieces []dataset.Recording, weight int64) {
	whole := []dataset.Recording{rec}
	file, err := os.Stat(rec.Source.Path)
	if err != nil || !file.Mode().IsRegular() {
		return whole, fullWeight
	}
	if m.Threads() > 1 && file.Size() >= 16*partLength {
		if pieces, err := s.split(rec, partLength, 4*int64(m.Threads())); err == nil && len(pieces) > 0 {
			return pieces, fullWeight
		}
	}
	return whole, min(1+file.Size()/bytesPerWeight, fullWeight)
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
	defer spareCutters.Put(cutter)
	for p := range waiting {
		p.err = s.fill(ctx, cutter, worker, p.Recording, func(batch *B) error {
			if !send(ctx, p.batches, batch) {
				return ctx.Err()
			}
			runtime.Gosched() // with every core busy, Emit would starve and batches pile up
			return nil
		})
		close(p.batches)
	}
}

// fill makes batches of a recording's bursts, and passes each on.
func (s *Scan[B]) fill(ctx context.Context, cutter *Cutter, worker int, rec dataset.Recording, pass func(*B) error) error {
	var batch *B
	var bursts, samples int
	flush := func() (err error) {
		if batch == nil {
			return nil
		}
		if s.Close != nil {
			err = s.Close(worker, batch)
		}
		if err == nil {
			err = pass(batch)
		}
		batch, bursts, samples = nil, 0, 0
		return err
	}
	err := cutter.Each(ctx, rec, func(b *Burst) error {
		if batch == nil {
			batch = s.spare.get()
		}
		if err := s.Add(worker, batch, b); err != nil {
			return err
		}
		if bursts, samples = bursts+1, samples+len(b.Samples); bursts < batchBursts && samples < batchSamples && !b.Live {
			return nil
		}
		return flush()
	})
	return errors.Join(err, flush())
}

// spares are empty batches. A sync.Pool for each scan would cost a short one more than it saves.
type spares[B any] struct {
	mutex   sync.Mutex
	batches []*B
}

func (s *spares[B]) get() (batch *B) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if last := len(s.batches) - 1; last >= 0 {
		batch, s.batches = s.batches[last], s.batches[:last]
		return batch
	}
	return new(B)
}

func (s *spares[B]) put(batch *B) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.batches = append(s.batches, batch)
}

// collect returns as soon as ctx ends, even if a worker waits on a silent stream.
func (s *Scan[B]) collect(ctx context.Context, inOrder <-chan *part[B], room *semaphore.Weighted) error {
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
			s.spare.put(batch)
		}
		if room.Release(p.weight); failed == nil {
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
