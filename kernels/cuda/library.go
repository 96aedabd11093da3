package cuda

import (
	"context"
	"runtime"
	"sync"
)

// slabRows is the most stored rows that a search takes at a time, which keeps each
// query's leads few and each launch short.
const slabRows = 1 << 15

// library is stored rows on one card, in slabs. Those that have room stay there. The
// others go up again for each piece of queries.
type library struct {
	rows              []byte
	rowBytes, columns int
	// place makes points of rows that are on the card, in memory that it asks for.
	place func(l *lane, memory func(bytes int) address, values address, count int) points

	slabRows int
	kept     []points // the first slabs
}

func (lib *library) len() int { return len(lib.rows) / lib.rowBytes }

// eachSlab queues work on the rows from one up to another, slab by slab.
func (lib *library) eachSlab(l *lane, from, to int, queue func(first int, rows points)) {
	for from < to {
		slab, skipped := from/lib.slabRows, from%lib.slabRows
		count := min(lib.slabRows-skipped, to-from)
		if slab < len(lib.kept) {
			queue(from, lib.kept[slab].slice(skipped, count, lib.rowBytes))
		} else {
			l.briefly(func() { queue(from, lib.place(l, l.scratch, l.put(lib.slice(from, count)), count)) })
		}
		from += count
	}
}

func (lib *library) slice(first, count int) []byte {
	return lib.rows[first*lib.rowBytes:][:count*lib.rowBytes]
}

// keep puts as many slabs on the card as have room.
func (lib *library) keep(ctx context.Context, s *store) (err error) {
	bytes := lib.rowBytes + pointBytes(lib.columns)
	lib.slabRows = max(min(s.card.pieceBytes/bytes, slabRows, lib.len()), 1)
	for first, fits := 0, true; first < lib.len() && fits && err == nil; first += lib.slabRows {
		count := min(lib.slabRows, lib.len()-first)
		err = s.card.run(ctx, func(l *lane) {
			if fits = s.hasRoom(l, count*bytes); fits {
				memory := func(bytes int) address { return s.allocate(l, bytes) }
				lib.kept = append(lib.kept, lib.place(l, memory, s.put(l, lib.slice(first, count)), count))
			}
		})
	}
	return err
}

// store is memory on a card that outlasts a lane's work.
type store struct {
	card      *Card
	addresses []address
}

// hasRoom reports whether some more memory would still leave the lanes theirs.
func (s *store) hasRoom(l *lane, bytes int) bool {
	var free int
	if l.err == nil {
		free, l.err = l.driver.freeBytes()
	}
	return l.err == nil && free-bytes >= piecesKept*laneCount*s.card.pieceBytes
}

// allocate gives 0 for no bytes.
func (s *store) allocate(l *lane, bytes int) (memory address) {
	if l.err == nil && bytes > 0 {
		if memory, l.err = l.driver.allocate(bytes); l.err == nil {
			s.addresses = append(s.addresses, memory)
		}
	}
	return memory
}

// put uploads data a piece at a time, so that little memory is pinned.
func (s *store) put(l *lane, data []byte) address {
	to := s.allocate(l, len(data))
	for at := 0; at < len(data); at += s.card.pieceBytes {
		l.briefly(func() { l.upload(to+address(at), data[at:min(at+s.card.pieceBytes, len(data))]) })
	}
	return to
}

// release has no error to give: the next work on a card that has failed shows that.
func (s *store) release() {
	for _, memory := range s.addresses {
		_ = s.card.inContext(func() error { return s.card.driver.free(memory) })
	}
}

// resident is what stays on each card that has needed it, for as long as the resident
// itself is reachable.
type resident[T any] struct {
	mu     sync.Mutex
	byCard map[*Card]*T
}

// on calls fill the first time for each card. The caller keeps r alive while it uses the result.
func (r *resident[T]) on(c *Card, fill func(*T, *store) error) (*T, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if kept := r.byCard[c]; kept != nil {
		return kept, nil
	}
	kept, s := new(T), &store{card: c}
	if err := fill(kept, s); err != nil {
		s.release()
		return nil, err
	}
	if r.byCard == nil {
		r.byCard = map[*Card]*T{}
	}
	r.byCard[c] = kept
	runtime.AddCleanup(r, (*store).release, s)
	return kept, nil
}
