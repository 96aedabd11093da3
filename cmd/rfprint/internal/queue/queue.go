package queue

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"slices"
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

// pingEvery finds a server that has gone without closing its connections, after
// three times as long. The client's default would take six minutes.
var pingEvery = 5 * time.Second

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

// Queue is a connection to the work queue. It outlasts any restart of the server.
type Queue struct {
	conn   *nats.Conn
	stream jetstream.JetStream
	warn   func(string)
}

// Connect fails at once if the queue cannot be reached or made. Later faults go to warn.
func Connect(ctx context.Context, o Options, warn func(string)) (*Queue, error) {
	options := append(o.login(),
		nats.Name("rfprint"), nats.MaxReconnects(-1), nats.ReconnectWait(pause), nats.PingInterval(pingEvery),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { warn(err.Error()) }),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				warn("the connection to NATS was lost; waiting for it to come back")
			}
		}),
	)
	conn, err := nats.Connect(o.URL, options...)
	if _, malformed := errors.AsType[*url.Error](err); malformed {
		err = errors.New("the URL is not like nats://host:4222") // the error would show its password
	}
	if errors.Is(err, nats.ErrSecureConnWanted) && o.needsTLS() {
		return nil, errors.New("NATS offers no TLS, so the login would cross the network in the clear; turn TLS on there, or pass --nats-no-tls")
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
		return fmt.Errorf("cannot open the work queue: %w; NATS needs JetStream, as with nats-server -js, and leave to make the stream %s", err, streamName)
	}
	s, c := stream.CachedInfo().Config, consumer.CachedInfo().Config
	filters := slices.DeleteFunc(append(c.FilterSubjects, c.FilterSubject), func(filter string) bool { return filter == "" })
	var must string
	switch {
	case s.Retention != jetstream.WorkQueuePolicy:
		must = "be a work queue"
	case !takesPieces(s.Subjects) || len(filters) > 0 && !takesPieces(filters):
		must = "take all of " + piecesPrefix + ">"
	case c.MaxDeliver > 0:
		must = "not limit deliveries"
	case c.HeadersOnly:
		must = "deliver whole messages"
	case c.MaxRequestExpires > 0 && c.MaxRequestExpires < pullFor:
		must = "let a request wait " + pullFor.String()
	default:
		return nil
	}
	return fmt.Errorf("the stream %s, with its consumer %s, must %s; change them, or delete the stream", streamName, consumerName, must)
}

func takesPieces(subjects []string) bool {
	return slices.Contains(subjects, piecesPrefix+">") || slices.Contains(subjects, piecesPrefix+"*.*")
}

// Close sends what is still to be sent, and disconnects.
func (q *Queue) Close() { q.conn.Close() }

// errOverAckLimit is the server's JSConsumerMaxPendingAckExcessErrF, which the client has no name for.
var errOverAckLimit = &jetstream.APIError{ErrorCode: 10121}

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
		config := jetstream.ConsumerConfig{Durable: consumerName, AckWait: 10 * time.Second, MaxWaiting: mostThreads, MaxAckPending: mostThreads}
		if consumer, err = stream.CreateConsumer(ctx, config); errors.Is(err, errOverAckLimit) {
			config.MaxAckPending = 0 // the server's default keeps to its limit
			consumer, err = stream.CreateConsumer(ctx, config)
		}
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
