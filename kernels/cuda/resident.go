package cuda

import (
	"context"
	"runtime"
	"sync"
)

// resident is some arrays that stay on each card that has needed them, for as long
// as the resident itself is reachable.
type resident struct {
	mu     sync.Mutex
	byCard map[*Card][]address
}

// on returns the arrays' addresses, and uploads them the first time. The
// caller keeps r alive while it uses them.
func (r *resident) on(ctx context.Context, c *Card, arrays ...[]byte) ([]address, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if addresses := r.byCard[c]; addresses != nil {
		return addresses, nil
	}
	addresses, err := c.store(ctx, arrays...)
	if err != nil {
		return nil, err
	}
	if r.byCard == nil {
		r.byCard = map[*Card][]address{}
	}
	r.byCard[c] = addresses
	runtime.AddCleanup(r, c.release, addresses)
	return addresses, nil
}

// store uploads arrays to memory of their own, for release to free. An empty one gets 0.
func (c *Card) store(ctx context.Context, arrays ...[]byte) ([]address, error) {
	addresses := make([]address, len(arrays))
	for i, array := range arrays {
		if err := c.storeOne(ctx, &addresses[i], array); err != nil {
			c.release(addresses)
			return nil, err
		}
	}
	return addresses, nil
}

func (c *Card) storeOne(ctx context.Context, to *address, array []byte) error {
	if len(array) == 0 {
		return nil
	}
	allocate := func(l *lane) { *to, l.err = c.driver.allocate(len(array)) }
	if err := c.run(ctx, allocate); err != nil {
		return err
	}
	const page = 4096
	return c.inPieces(ctx, groups(len(array), page), eachNeeds(page), func(l *lane, first, end int) {
		l.upload(*to+address(first*page), array[first*page:min(end*page, len(array))])
	})
}

// release has no error to give: the next work on a card that has failed shows that.
func (c *Card) release(addresses []address) {
	for _, memory := range addresses {
		if memory != 0 {
			_ = c.inContext(func() error { return c.driver.free(memory) })
		}
	}
}
