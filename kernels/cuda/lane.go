package cuda

import (
	"cmp"
	"math"
	"runtime"
	"unsafe"
)

// The shape of every block, as in block.cuh.
const (
	blockThreads = 128
	warpThreads  = 32
)

// lane is a stream with buffers of its own. Its methods only queue work, and do
// nothing after an error; finish waits, and reports it.
type lane struct {
	driver    driver
	stream    stream
	functions map[string]function
	err       error

	onCard   buffers[address]
	pinned   buffers[unsafe.Pointer]
	arrivals []arrival
}

// arrival is a download that finish copies to its place.
type arrival struct{ to, pinned []byte }

// buffers are handed out in order, so work of the same shape allocates nothing.
type buffers[Memory comparable] struct {
	all   []buffer[Memory]
	taken int
}

type buffer[Memory comparable] struct {
	memory Memory
	bytes  int
}

func (b *buffers[Memory]) take(l *lane, bytes int, allocate func(int) (Memory, error), free func(Memory) error) Memory {
	if b.taken++; b.taken > len(b.all) {
		b.all = append(b.all, buffer[Memory]{})
	}
	next := &b.all[b.taken-1]
	if l.err == nil && next.bytes > 0 && next.bytes < bytes {
		l.err, next.bytes = free(next.memory), 0
	}
	if l.err == nil && next.bytes < bytes {
		if next.memory, l.err = allocate(bytes); l.err == nil {
			next.bytes = bytes
		}
	}
	return next.memory
}

// trim frees all the buffers if they add up to more than so many bytes.
func (b *buffers[Memory]) trim(mostBytes int, free func(Memory) error) (err error) {
	for _, kept := range b.all {
		mostBytes -= kept.bytes
	}
	if mostBytes >= 0 {
		return nil
	}
	for _, kept := range b.all {
		if kept.bytes > 0 {
			err = cmp.Or(err, free(kept.memory))
		}
	}
	b.all = nil
	return err
}

// scratch returns memory on the card that is good until finish.
func (l *lane) scratch(bytes int) address {
	return l.onCard.take(l, bytes, l.driver.allocate, l.driver.free)
}

// stage returns pinned memory that is good until finish, or nil if there is nothing to do.
func (l *lane) stage(bytes int) []byte {
	memory := l.pinned.take(l, bytes, l.driver.allocatePinned, l.driver.freePinned)
	if l.err != nil || bytes == 0 {
		return nil
	}
	return unsafe.Slice((*byte)(memory), bytes)
}

// put uploads data to scratch.
func (l *lane) put(data []byte) address {
	to := l.scratch(len(data))
	l.upload(to, data)
	return to
}

func (l *lane) upload(to address, data []byte) {
	l.uploadFrom(to, len(data), func(pinned []byte) { copy(pinned, data) })
}

func (l *lane) uploadFrom(to address, bytes int, fill func(pinned []byte)) {
	if pinned := l.stage(bytes); pinned != nil {
		fill(pinned)
		l.err = l.driver.upload(l.stream, to, pinned)
	}
}

// briefly waits for some work that downloads nothing, and takes back its buffers.
func (l *lane) briefly(queue func()) {
	onCard, pinned := l.onCard.taken, l.pinned.taken
	queue()
	l.wait()
	l.onCard.taken, l.pinned.taken = onCard, pinned
}

func (l *lane) download(to []byte, from address) { l.downloadRows(to, from, 1, len(to), 0) }

// downloadRows puts rows that lie back to back on the card stride bytes apart.
func (l *lane) downloadRows(to []byte, from address, rows, rowBytes, stride int) {
	if pinned := l.stage(rows * rowBytes); pinned != nil {
		l.err = l.driver.download(l.stream, pinned, from)
		for i := range rows {
			l.arrivals = append(l.arrivals, arrival{to[i*stride:], pinned[i*rowBytes:][:rowBytes]})
		}
	}
}

// A kernel's argument is an address, or the low bytes of one of these.
func integer(n int) address    { return address(n) }
func double(x float64) address { return address(math.Float64bits(x)) }

func flag(set bool) address {
	if set {
		return 1
	}
	return 0
}

func (l *lane) launch(kernel string, g grid, arguments ...address) {
	if l.err == nil && l.functions[kernel] == 0 {
		l.functions[kernel], l.err = l.driver.function(kernel)
	}
	if l.err != nil {
		return
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	pins.Pin(&arguments[0])
	pointers := make([]unsafe.Pointer, len(arguments))
	for i := range arguments {
		pointers[i] = unsafe.Pointer(&arguments[i])
	}
	l.err = l.driver.launch(l.stream, l.functions[kernel], g, pointers)
}

// wait also follows an error, since the work before that may still use the buffers.
func (l *lane) wait() { l.err = cmp.Or(l.err, l.driver.wait(l.stream)) }

func (l *lane) finish() error {
	l.wait()
	err := l.err
	for i := 0; i < len(l.arrivals) && err == nil; i++ {
		copy(l.arrivals[i].to, l.arrivals[i].pinned)
	}
	clear(l.arrivals)
	l.err, l.arrivals, l.onCard.taken, l.pinned.taken = nil, l.arrivals[:0], 0, 0
	return err
}

// threads returns the grid with a thread for each item.
func threads(items int) grid { return grid{groups(items, blockThreads), 1} }

func groups(n, size int) int { return (n + size - 1) / size }
