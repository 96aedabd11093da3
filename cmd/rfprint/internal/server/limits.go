package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// Limits bound what clients can take.
type Limits struct {
	// BodyBytes bounds a request's body. Its answer may be as long, or 1 MiB.
	BodyBytes int64
	// Requests bounds those that are arriving, waiting or being scored.
	Requests int
	// Timeout bounds the time from a request's arrival to its verdicts.
	Timeout time.Duration
}

// DefaultLimits suit a small server.
func DefaultLimits() Limits { return Limits{BodyBytes: 64 << 20, Requests: 512, Timeout: time.Minute} }

const (
	// heldBodies is how many of the longest bodies all requests together may hold.
	heldBodies       = 4
	spareConnections = 4096
	headerBytes      = 16 << 10
	headerTimeout    = 10 * time.Second
	idleTimeout      = 2 * time.Minute
)

var (
	errBusy    = refusal{http.StatusTooManyRequests, errors.New("too many requests are under way; try again soon")}
	errFull    = refusal{http.StatusServiceUnavailable, errors.New("the requests under way fill the server's memory; try again soon")}
	errTooSlow = refusal{http.StatusServiceUnavailable, errors.New("the request was not scored within the server's --timeout; try again, or send less")}
)

// room is what requests share.
type room struct {
	requests, threads chan struct{}
	bytes             *semaphore.Weighted
}

func newRoom(l Limits, threads int) *room {
	return &room{make(chan struct{}, l.Requests), make(chan struct{}, threads), semaphore.NewWeighted(heldBodies * max(l.BodyBytes, 1<<20))}
}

// held is a body in memory. It takes room as its bytes come, not as they are announced.
type held struct {
	data    bytes.Buffer
	room    *room
	limit   int64
	tooLong string
}

var spareBodies = sync.Pool{New: func() any { return new(held) }}

func (r *room) hold(limit int64, tooLong string) *held {
	h := spareBodies.Get().(*held)
	h.room, h.limit, h.tooLong = r, limit, tooLong
	return h
}

func (h *held) Write(p []byte) (int, error) {
	if err := h.check(int64(h.data.Len() + len(p))); err != nil {
		return 0, err
	}
	if !h.room.bytes.TryAcquire(int64(len(p))) {
		return 0, errFull
	}
	return h.data.Write(p)
}

func (h *held) check(size int64) error {
	if size > h.limit {
		return refusal{http.StatusRequestEntityTooLarge, fmt.Errorf("%s over the limit of %d bytes; send less at a time, or raise the server's --max-body", h.tooLong, h.limit)}
	}
	return nil
}

var spareBlocks = sync.Pool{New: func() any { return new([32 << 10]byte) }}

func (h *held) read(r *http.Request) error {
	if err := h.check(r.ContentLength); err != nil {
		return err
	}
	block := spareBlocks.Get().(*[32 << 10]byte)
	defer spareBlocks.Put(block)
	_, err := io.CopyBuffer(h, r.Body, block[:])
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return refusal{http.StatusRequestTimeout, errors.New("the body did not arrive within the server's --timeout")}
	}
	return err
}

func (h *held) release() {
	const keptBytes = 1 << 20
	if h.room.bytes.Release(int64(h.data.Len())); h.data.Cap() <= keptBytes {
		h.data.Reset()
		spareBodies.Put(h)
	}
}
