package queue

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/batch"
)

const (
	streamName    = "RFPRINT"
	consumerName  = "workers"
	piecesPrefix  = "rfprint.pieces."
	reportsPrefix = "rfprint.reports."

	// mostTries is how often a piece may fail, or its worker die, before it is set aside.
	mostTries = 5
	// pause is the wait before anything is tried again.
	pause = 250 * time.Millisecond
)

// ticket is a queued piece.
type ticket struct {
	Folder batch.Path `json:"folder"`
	Piece  int        `json:"piece"`
}

// report is how a try at a piece ended. It is not stored, and losing one only costs time.
type report struct {
	Piece int    `json:"piece"`
	Error string `json:"error,omitzero"`
	// GivenUp says that the piece has had all its tries, and has left the queue.
	GivenUp bool `json:"given_up,omitzero"`
}

// token stands for a job's folder in subjects.
func token(folder batch.Path) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(folder))) }

// Options say how to reach NATS. All but the URL may be empty.
type Options struct {
	// URL may hold a user and password or a token, and may list several servers, with commas.
	URL string
	// Login is USER:PASSWORD or a token, for a URL that holds neither.
	Login string
	// These name files.
	Credentials          string
	Authority            string
	Certificate, KeyFile string
}

// Queue is a connection to the work queue. It outlasts any restart of the server.
type Queue struct {
	conn   *nats.Conn
	stream jetstream.JetStream
	warn   func(string)
}

// Connect fails at once if the queue cannot be reached or made. Later faults go to warn.
func Connect(ctx context.Context, o Options, warn func(string)) (*Queue, error) {
	options := []nats.Option{
		nats.Name("rfprint"), nats.MaxReconnects(-1), nats.ReconnectWait(pause),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { warn(err.Error()) }),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				warn("the connection to NATS was lost; waiting for it to come back")
			}
		}),
	}
	if user, password, ok := strings.Cut(o.Login, ":"); ok {
		options = append(options, nats.UserInfo(user, password))
	} else if o.Login != "" {
		options = append(options, nats.Token(o.Login))
	}
	if o.Credentials != "" {
		options = append(options, nats.UserCredentials(o.Credentials))
	}
	if o.Authority != "" {
		options = append(options, nats.RootCAs(o.Authority))
	}
	if o.Certificate != "" || o.KeyFile != "" {
		options = append(options, nats.ClientCert(o.Certificate, o.KeyFile))
	}
	conn, err := nats.Connect(o.URL, options...)
	if _, malformed := errors.AsType[*url.Error](err); malformed {
		err = errors.New("the URL is not like nats://host:4222") // the error would show its password
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS: %w; check --nats, and the credentials", err)
	}
	q := &Queue{conn: conn, warn: warn}
	q.stream, _ = jetstream.New(conn) // only an option can make it fail
	if err := q.check(ctx); err != nil {
		conn.Close()
		return nil, err
	}
	return q, nil
}

// check refuses an operator's queue on which a job could never end.
func (q *Queue) check(ctx context.Context) error {
	stream, consumer, err := q.open(ctx)
	if err != nil {
		return fmt.Errorf("cannot open the work queue: %w; NATS needs JetStream, as with nats-server -js", err)
	}
	if stream.CachedInfo().Config.Retention != jetstream.WorkQueuePolicy || consumer.CachedInfo().Config.MaxDeliver > 0 {
		return fmt.Errorf("the stream %s must be a work queue, and its consumer %s must not limit deliveries; change them, or delete the stream", streamName, consumerName)
	}
	return nil
}

// Close sends what is still to be sent, and disconnects.
func (q *Queue) Close() { q.conn.Close() }

// open makes the stream and its consumer if the server has none, or has lost
// them. An operator's own, with replicas or other limits, are left as they are.
func (q *Queue) open(ctx context.Context) (jetstream.Stream, jetstream.Consumer, error) {
	stream, err := q.stream.Stream(ctx, streamName)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = q.stream.CreateStream(ctx, jetstream.StreamConfig{
			Name: streamName, Subjects: []string{piecesPrefix + ">"}, Retention: jetstream.WorkQueuePolicy,
		})
	}
	if err != nil {
		return nil, nil, err
	}
	consumer, err := stream.Consumer(ctx, consumerName)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		// By default only 512 threads could wait, and 1000 work.
		const mostThreads = 1 << 16
		consumer, err = stream.CreateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: consumerName, AckWait: 10 * time.Second, MaxWaiting: mostThreads, MaxAckPending: mostThreads,
		})
	}
	return stream, consumer, err
}

// survive returns an error only if waiting cannot mend it.
func (q *Queue) survive(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case q.conn.IsClosed():
		return fmt.Errorf("NATS has closed the connection: %w", cmp.Or(q.conn.LastError(), err))
	case q.conn.IsConnected():
		q.warn("the queue failed, and will be tried again: " + err.Error())
	}
	time.Sleep(pause)
	return nil
}
