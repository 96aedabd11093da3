package queue

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/batch"
)

// sweepEvery is how often the queue is held against the folder.
const sweepEvery = time.Second

// dispatcher is one call of Dispatch.
type dispatcher struct {
	*Queue
	job      *batch.Job
	folder   batch.Path
	subjects string         // a piece's subject, less its number
	missing  []int          // at the last sweep
	reasons  map[int]string // why each piece last failed
	reported map[int]bool   // what workers have finished or given up since then
}

// Dispatch has workers score pieces, and returns once each has a part or has
// been set aside. It tells progress how many have.
func (q *Queue) Dispatch(ctx context.Context, job *batch.Job, pieces []int, progress func(done int)) error {
	absolute, err := filepath.Abs(job.Folder)
	if err != nil {
		return err
	}
	folder := batch.Path(absolute)
	d := dispatcher{q, job, folder, piecesPrefix + token(folder) + ".", slices.Clone(pieces), map[int]string{}, map[int]bool{}}
	reports := make(chan *nats.Msg, 1<<16)
	subscription, err := q.conn.ChanSubscribe(reportsPrefix+token(folder), reports)
	if err != nil {
		return err
	}
	defer subscription.Unsubscribe() //nolint:errcheck // it fails only on a closed connection
	defer d.withdraw(ctx)

	for {
		if err := d.sweep(ctx); err != nil || len(d.missing) == 0 {
			return err
		}
		clear(d.reported)
		for next, waiting := time.After(sweepEvery), true; waiting; {
			progress(len(pieces) - len(d.missing) + len(d.reported))
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-next:
				waiting = false
			case message := <-reports:
				if err := d.hear(message.Data); err != nil {
					return err
				}
				waiting = len(d.reported) < len(d.missing)
			}
		}
	}
}

// sweep queues each piece that has neither a part nor a message. The queue is
// read first, since a message leaves it only after its part is written.
func (d *dispatcher) sweep(ctx context.Context) (err error) {
	queued, fault := d.queued(ctx)
	if d.missing, err = d.job.Missing(d.missing); err != nil {
		return err
	}
	for _, piece := range d.missing {
		if subject := d.subjects + strconv.Itoa(piece); fault == nil && queued[subject] == 0 {
			text, _ := json.Marshal(ticket{d.folder, piece}) // it cannot fail
			_, fault = d.stream.Publish(ctx, subject, text)
		}
	}
	if fault == nil || len(d.missing) == 0 {
		return nil
	}
	return d.survive(ctx, fault)
}

// queued counts the messages on each of the job's subjects.
func (d *dispatcher) queued(ctx context.Context) (map[string]uint64, error) {
	stream, consumer, err := d.open(ctx)
	if err != nil {
		return nil, err
	}
	// After a crash the stream may hold messages that its consumer will never deliver.
	if state := consumer.CachedInfo(); state.NumPending == 0 && state.NumAckPending == 0 {
		return nil, nil
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(d.subjects+"*"))
	if err != nil {
		return nil, err
	}
	return info.State.Subjects, nil
}

func (d *dispatcher) hear(text []byte) error {
	var r report
	err := json.Unmarshal(text, &r)
	place, isMissing := slices.BinarySearch(d.missing, r.Piece)
	switch {
	case err != nil || !isMissing:
	case r.GivenUp:
		d.missing = slices.Delete(d.missing, place, place+1)
		reason := d.reasons[r.Piece]
		if reason == "" {
			reason = "no worker lived to finish it"
		}
		return d.job.SetAside(r.Piece, fmt.Sprintf("it was tried %d times, and %s", mostTries, reason))
	case r.Error != "":
		d.reasons[r.Piece] = "last failed with: " + r.Error
	default:
		d.reported[r.Piece] = true
	}
	return nil
}

// withdraw takes the job's messages off the queue. Any that stay do no harm.
func (d *dispatcher) withdraw(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), sweepEvery)
	defer cancel()
	if stream, err := d.stream.Stream(ctx, streamName); err == nil {
		_ = stream.Purge(ctx, jetstream.WithPurgeSubject(d.subjects+"*"))
	}
}
