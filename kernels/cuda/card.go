package cuda

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// ErrNoGPU is wrapped by the error of Open on a machine with no driver or no card at all.
var ErrNoGPU = errors.New("no GPU can be used")

const (
	// laneCount is how many pieces of work are under way at once, so that one's
	// copies overlap another's kernels.
	laneCount = 8
	// A piece needs at most this much of the card's memory, unless one item needs more.
	mostPieceBytes = 32 << 20
	// A piece that is smaller than this would spend its time on launches.
	leastPieceBytes = 8 << 20
	// An idle lane keeps buffers for at most so many pieces. Each is the largest that
	// it has needed, so together they hold more than one.
	piecesKept = 4
)

// Card is a GPU with the kernels loaded. It is safe for concurrent use.
type Card struct {
	name       string
	driver     driver
	lanes      chan *lane // those that are idle
	pieceBytes int
}

var (
	opening sync.Mutex
	cards   = map[int]*Card{}
)

// Open returns the card with a number, counted from 0 as by the driver. It stays
// open for the life of the process.
func Open(number int) (_ *Card, err error) {
	opening.Lock()
	defer opening.Unlock()
	if c := cards[number]; c != nil {
		return c, nil
	}
	c := &Card{lanes: make(chan *lane, laneCount)}
	if c.driver, c.name, err = connect(min(max(number, -1), math.MaxInt32)); Built && err == nil {
		if err = c.inContext(c.prepare); err != nil {
			_ = c.driver.close() // an idle context would hold some of the card's memory
		}
	}
	switch {
	case errors.Is(err, ErrNoGPU):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("GPU %d cannot be opened: %w", number, err)
	}
	cards[number] = c
	return c, nil
}

func (c *Card) prepare() error {
	if err := c.driver.load([]byte(fatbin)); err != nil { // the copy is aligned
		return fmt.Errorf("loading the kernels, which need driver 525 or later and compute capability 7.5: %w", err)
	}
	for range laneCount {
		s, err := c.driver.newStream()
		if err != nil {
			return err
		}
		c.lanes <- &lane{driver: c.driver, stream: s, functions: map[string]function{}}
	}
	// Half the memory is left for stored libraries.
	free, err := c.driver.freeBytes()
	c.pieceBytes = min(free/(2*piecesKept*laneCount), mostPieceBytes)
	return err
}

// Name returns the card's model, as the driver gives it.
func (c *Card) Name() string { return c.name }

// inContext calls do on one thread, with the card's context current.
func (c *Card) inContext(do func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := c.driver.enter(); err != nil {
		return err
	}
	return cmp.Or(do(), c.driver.leave())
}

// run waits for a lane, lets queue put work on it, and waits for that.
func (c *Card) run(ctx context.Context, queue func(*lane)) error {
	l := <-c.lanes
	defer func() { c.lanes <- l }()
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.inContext(func() error {
		queue(l)
		most := piecesKept * c.pieceBytes
		return cmp.Or(l.finish(), l.onCard.trim(most, c.driver.free), l.pinned.trim(most, c.driver.freePinned))
	})
}

// inPieces is run for consecutive ranges of n items, on all lanes. bytes gives the
// card's memory that an item needs.
func (c *Card) inPieces(ctx context.Context, n int, bytes func(item int) int, queue func(l *lane, from, to int)) error {
	total := 0
	for item := range n {
		total += bytes(item)
	}
	// Work that would fill few pieces is still shared among the lanes, so that its copies overlap.
	shares := min(max(total/leastPieceBytes, 1), laneCount)
	pieceBytes := min(c.pieceBytes, total/shares+total/max(n, 1)) // one more item, so that no sliver is left
	pieces, ctx := errgroup.WithContext(ctx)
	pieces.SetLimit(laneCount)
	for next := 0; next < n; {
		from, to := next, next+1
		for room := pieceBytes - bytes(from); to < n && bytes(to) <= room; to++ {
			room -= bytes(to)
		}
		next = to
		pieces.Go(func() error { return c.run(ctx, func(l *lane) { queue(l, from, to) }) })
	}
	return pieces.Wait()
}

func eachNeeds(bytes int) func(int) int { return func(int) int { return bytes } }
