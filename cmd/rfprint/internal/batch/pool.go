package batch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/cmd/rfprint/internal/verdicts"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
)

// Pool shares a machine's threads among pieces. It is safe for concurrent use.
type Pool struct {
	machine *compute.Machine
	threads *semaphore.Weighted
	warn    func(string)
}

// NewPool returns a pool that tells warn of doubts about the inputs.
func NewPool(machine *compute.Machine, warn func(string)) *Pool {
	return &Pool{machine, semaphore.NewWeighted(int64(machine.Threads())), warn}
}

// Size is how many pieces keep the pool busy: one for each thread, and some that wait for the disk.
func (p *Pool) Size() int { return p.machine.Threads() + 1 + p.machine.Threads()/4 }

// Run scores pieces, and tells progress how many are done. It stops at the first that cannot be written.
func (p *Pool) Run(ctx context.Context, j *Job, pieces []int, progress func(done int)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(p.Size())
	var mutex sync.Mutex
	done := 0
	for _, n := range pieces {
		group.Go(func() error {
			if err := p.score(ctx, j, n, len(pieces) < p.machine.Threads()); err != nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			done++
			progress(done)
			return nil
		})
	}
	return group.Wait()
}

// Score writes a piece's part, unless it is there. An input that cannot be read
// is listed beside the part, and is no error.
func (p *Pool) Score(ctx context.Context, j *Job, piece int) error {
	if piece < 0 || piece >= len(j.Pieces) {
		return fmt.Errorf("%s: the job has no piece %d", j.Folder, piece)
	}
	if _, err := os.Lstat(j.path(j.partName(piece))); err == nil {
		return nil
	}
	return p.score(ctx, j, piece, len(j.Pieces) < p.machine.Threads())
}

func (p *Pool) score(ctx context.Context, j *Job, n int, few bool) error {
	part, failuresPath := j.path(j.partName(n)), j.path(failuresName(n))
	if err := errors.Join(ctx.Err(), j.fence.checkNew(part), j.fence.checkNew(failuresPath)); err != nil {
		return err
	}
	layout := j.layout()
	w, err := output.Create(part, layout.Columns())
	if err != nil {
		return err
	}
	defer w.Discard()
	failures, err := p.identify(ctx, j, j.Pieces[n], few, func(v model.Verdict) error { return layout.Write(w, v) })
	if err == nil && failures != nil {
		err = writeJSON(failuresPath, failures)
	}
	if err != nil {
		return err
	}
	return w.Close()
}

func (j *Job) layout() verdicts.Layout {
	tables := slices.ContainsFunc(j.Inputs, func(in input) bool { return in.Table })
	return verdicts.For(j.model.Model, model.Query{PerFile: j.Options.PerFile}, "", tables)
}

// identify gives a piece one thread, or all if others would otherwise be idle.
func (p *Pool) identify(ctx context.Context, j *Job, piece piece, few bool, emit func(model.Verdict) error) (failures []string, err error) {
	machine := p.machine
	if !few && !piece.Large {
		machine = machine.Serial()
	}
	if err := p.threads.Acquire(ctx, int64(machine.Threads())); err != nil {
		return nil, err
	}
	defer p.threads.Release(int64(machine.Threads()))

	q := model.Query{PerFile: j.Options.PerFile, Reference: j.Options.Reference, Listener: model.Listener{Warn: p.warn}}
	q.Failed = func(err error) error {
		failures = append(failures, err.Error())
		return nil
	}
	var inputs []dataset.Input
	for i := range piece.Count {
		if in, err := j.input(piece.First+i, p.warn); err != nil {
			failures = append(failures, err.Error())
		} else {
			in.From, in.To = piece.From, piece.To
			inputs = append(inputs, in)
		}
	}
	if err := j.model.Identify(ctx, machine, inputs, q, emit); err != nil {
		return nil, err
	}
	return failures, j.checkUnchanged(piece)
}

// checkUnchanged comes after the scoring, so that it also sees a file that was written meanwhile.
func (j *Job) checkUnchanged(p piece) error {
	for _, in := range j.Inputs[p.First:][:p.Count] {
		for _, planned := range in.stamps() {
			now, err := j.stamp(planned.Path)
			switch {
			case errors.Is(err, errOutside), err != nil && now != planned:
				return err
			case now != planned:
				return fmt.Errorf("%s: it has changed since the job began; once the inputs are at rest, run the batch with --replace", planned.Path)
			}
		}
	}
	return nil
}
