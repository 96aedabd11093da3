package queue

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/batch"
	"github.com/rfprint/rfprint/engine/compute"
)

// pullFor bounds how long a request that a restart lost can keep a thread idle.
const pullFor = 2 * time.Second

// worker is one call of Work.
type worker struct {
	*Queue
	pool  *batch.Pool
	fence batch.Fence
	quit  context.CancelCauseFunc

	mutex sync.Mutex
	job   *batch.Job // the last that was opened
	used  time.Time
}

// Work scores pieces of any job inside the fence until ctx ends, and then
// finishes those in hand. A failed GPU ends it too, or it would use up every piece's tries.
func (q *Queue) Work(ctx context.Context, pool *batch.Pool, fence batch.Fence) error {
	ctx, quit := context.WithCancelCause(ctx)
	defer quit(nil)
	w := &worker{Queue: q, pool: pool, fence: fence, quit: quit}
	var group errgroup.Group
	for range pool.Size() {
		group.Go(func() error {
			for {
				if err := w.survive(ctx, w.pull(ctx)); err != nil {
					return err
				}
			}
		})
	}
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	if cause := context.Cause(ctx); errors.Is(cause, compute.ErrGPUFailed) {
		return cause
	}
	return nil
}

// pull takes one message at a time, so that none waits here while another worker is idle.
func (w *worker) pull(ctx context.Context) error {
	_, consumer, err := w.open(ctx)
	for err == nil && ctx.Err() == nil {
		var message jetstream.Msg
		waiting, cancel := context.WithTimeout(ctx, pullFor)
		message, err = consumer.Next(jetstream.FetchContext(waiting))
		cancel()
		switch {
		case err == nil:
			err = w.handle(context.WithoutCancel(ctx), message, consumer.CachedInfo().Config.AckWait)
		case errors.Is(err, nats.ErrTimeout), errors.Is(err, context.DeadlineExceeded):
			_, consumer, err = w.open(ctx)
		}
	}
	return err
}

func (w *worker) handle(ctx context.Context, message jetstream.Msg, ackWait time.Duration) error {
	var t ticket
	meta, err := message.Metadata()
	if err != nil || json.Unmarshal(message.Data(), &t) != nil {
		w.warn("dropped a message on " + message.Subject() + ", which is not a piece")
		return message.Term()
	}
	r, answer := report{Piece: t.Piece}, message.Ack
	// The server counts deliveries, so this also stops a piece that kills its workers.
	if r.GivenUp = meta.NumDelivered > mostTries; !r.GivenUp {
		defer keepAlive(message, ackWait/4)()
		if err := w.score(ctx, t); err != nil {
			if errors.Is(err, compute.ErrGPUFailed) {
				w.quit(err)
			} else {
				w.warn(err.Error())
			}
			r.Error, answer = err.Error(), func() error { return message.NakWithDelay(pause << (meta.NumDelivered - 1) / 2) }
		}
	}
	text, _ := json.Marshal(r) // it cannot fail
	return errors.Join(w.conn.Publish(reportsPrefix+token(t.Folder), text), answer())
}

// keepAlive stops the server from giving a long piece to another worker.
func keepAlive(message jetstream.Msg, every time.Duration) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for ticks := time.Tick(every); ; {
			select {
			case <-ticks:
				_ = message.InProgress() // at worst the piece is scored twice
			case <-stopped:
				return
			}
		}
	}()
	return func() { close(stopped) }
}

func (w *worker) score(ctx context.Context, t ticket) error {
	job, err := w.openJob(string(t.Folder))
	if err == nil {
		err = w.pool.Score(ctx, job, t.Piece)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.used = time.Now(); err != nil {
		w.job = nil
	}
	return err
}

// openJob keeps a job open while its pieces follow one another. A later run of
// it must not meet what this one remembers of its files.
func (w *worker) openJob(folder string) (*batch.Job, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.job == nil || w.job.Folder != folder || time.Since(w.used) > sweepEvery {
		job, err := batch.Open(folder, w.fence)
		if err != nil {
			return nil, err
		}
		w.job = job
	}
	w.used = time.Now()
	return w.job, nil
}
