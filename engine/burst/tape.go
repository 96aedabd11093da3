package burst

import (
	"errors"
	"io"
	"slices"

	"github.com/rfprint/rfprint/kernels"
)

// sampleReader is the part of a recording that the detector needs.
type sampleReader interface {
	Read(dst []complex64) (int, error)
}

// stalePages is how many pages may gather that are no longer needed.
const stalePages = 16

// tape holds the pages of a recording that are still needed, with each block's moments.
type tape struct {
	first    int64 // the index of samples[0], at the start of a page
	samples  []complex64
	blocks   []kernels.Moments
	padding  []bool // for each block: all its samples are equal
	paddedTo int64  // the index past the last such block
	ended    bool
}

func (p *tape) reset(first int64) {
	*p = tape{first: first, samples: p.samples[:0], blocks: p.blocks[:0], padding: p.padding[:0]}
}

func (p *tape) end() int64 { return p.first + int64(len(p.samples)) }

// clamp returns the place in samples that is nearest to an absolute index.
func (p *tape) clamp(index int64) int { return int(min(max(index, p.first), p.end()) - p.first) }

// readPage adds a page, or what is left of the recording, and returns its quietest unit.
func (p *tape) readPage(t kernels.Tier, r sampleReader) (quiet, error) {
	from := len(p.samples)
	if from+pageLength > cap(p.samples) {
		// Past a first page, go straight to the usual need: each step of growth is fresh memory to fault in.
		p.samples = slices.Grow(p.samples, max(pageLength, min(from, pageLength)*(stalePages+8)))
	}
	n, err := readFull(r, p.samples[from:from+pageLength])
	if err != nil {
		return quiet{}, err
	}
	p.samples, p.ended = p.samples[:from+n], n < pageLength

	x, firstBlock, count := p.samples[from:], len(p.blocks), (n+blockLength-1)/blockLength
	p.blocks = slices.Grow(p.blocks, count)[:firstBlock+count]
	t.BlockMoments(p.blocks[firstBlock:], x)
	p.padding = slices.Grow(p.padding, count)[:firstBlock+count]
	var q quiet
	blocks, padding := p.blocks[firstBlock:], p.padding[firstBlock:]
	clear(padding)
	for b := nextLevel(blocks[:n/blockLength], 0); b < count; b = nextLevel(blocks[:n/blockLength], b+1) {
		if isConstant(x[b*blockLength : min(n, (b+1)*blockLength)]) {
			padding[b], q.padded, p.paddedTo = true, true, p.first+int64(from+(b+1)*blockLength)
		}
	}
	q.quietestUnit(t, x, blocks, padding)
	return q, nil
}

// nextLevel returns the first block from b on whose samples may be equal in power, or a place past them all.
func nextLevel(blocks []kernels.Moments, b int) int {
	for uint(b) < uint(len(blocks)) && !(blocks[b].Energy >= (blockLength-0.1)*blocks[b].Peak) {
		b++
	}
	return b
}

func isConstant(x []complex64) bool {
	for _, v := range x[1:] {
		if v != x[0] {
			return false
		}
	}
	return len(x) > 1
}

// forget drops the pages before an index, once enough of them have gathered to be worth the copy.
func (p *tape) forget(index int64) {
	stale := p.clamp(index) / pageLength * pageLength
	if stale < max(stalePages*pageLength, len(p.samples)-stale) {
		return
	}
	p.first += int64(stale)
	p.samples = p.samples[:copy(p.samples, p.samples[stale:])]
	p.blocks = p.blocks[:copy(p.blocks, p.blocks[stale/blockLength:])]
	p.padding = p.padding[:copy(p.padding, p.padding[stale/blockLength:])]
}

// silencePadding sets the padding in x, a copy of samples[from:], to a value.
// Padding is a constant block, and the equal samples on either side of it.
func (p *tape) silencePadding(x []complex64, from int, value complex64) {
	to := from + len(x)
	for b := max(from/blockLength-1, 0); b < min(to/blockLength+2, len(p.padding)); b++ {
		if !p.padding[b] {
			continue
		}
		low, high := b*blockLength, min((b+1)*blockLength, len(p.samples))
		fill := p.samples[low]
		for limit := max(low-blockLength, 0); low > limit && p.samples[low-1] == fill; {
			low--
		}
		for limit := min(high+blockLength, len(p.samples)); high < limit && p.samples[high] == fill; {
			high++
		}
		for i := max(low, from); i < min(high, to); i++ {
			x[i-from] = value
		}
	}
}

// padded reports whether padding may reach into samples[from:to].
func (p *tape) padded(from, to int) bool {
	low := max(from/blockLength-1, 0)
	return p.paddedTo > p.first+int64(low*blockLength) && slices.Contains(p.padding[low:min(to/blockLength+2, len(p.padding))], true)
}

// readFull fills dst, unless the recording ends first.
func readFull(r sampleReader, dst []complex64) (int, error) {
	filled := 0
	for filled < len(dst) {
		n, err := r.Read(dst[filled:])
		filled += n
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return filled, err
		}
	}
	return filled, nil
}
