package burst

import (
	"math"
	"math/bits"
	"slices"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// The detector's grid. A unit is long enough to measure noise to 6%.
const (
	blockLength = kernels.BlockLength
	unitBlocks  = kernels.GroupBlocks
	unitLength  = unitBlocks * blockLength
	pageUnits   = 16
	pageLength  = pageUnits * unitLength
)

// quiet describes a stretch with no burst in it.
type quiet struct {
	power    float32   // about zero
	variance float32   // about dc
	dc       complex64 // the mean
	lag      complex64 // the correlation of neighbouring samples, as a share of variance
	crest    float32   // the largest power over the mean: about 6 for noise, 1 for a carrier
	live     bool      // false if the page was all padding
	padded   bool      // the page held some padding
}

// leastOfUnits undoes the bias of taking the quietest of a page's units.
const leastOfUnits = 1.13

func (q *quiet) noiselike() bool { return q.crest > 2.5 }

// steady reports whether the floor is mostly one narrow signal that never stops.
func (q *quiet) steady() bool { return dsp.Norm(q.lag) > 0.6*0.6 }

// quietestUnit describes the unit of a page with the least power, leaving out padding.
func (q *quiet) quietestUnit(t kernels.Tier, x []complex64, blocks []kernels.Moments, padding []bool) {
	// Powers order as their bits do, so the least key is the first of the quietest units.
	least := uint64(math.MaxUint64)
	for first := 0; first+unitBlocks <= len(x)/blockLength; first += unitBlocks {
		// Padding may reach into the blocks on either side of a whole one.
		if q.padded && slices.Contains(padding[max(first-1, 0):min(first+unitBlocks+1, len(padding))], true) {
			continue
		}
		b := blocks[first : first+unitBlocks]
		least = min(least, uint64(math.Float32bits((b[0].Energy+b[1].Energy+b[2].Energy+b[3].Energy)/unitLength))<<32|uint64(first))
	}
	if q.live = least != math.MaxUint64; q.live {
		at := int(uint32(least))
		q.power = math.Float32frombits(uint32(least >> 32))
		q.describe(t, x[at*blockLength:][:unitLength], blocks[at:at+unitBlocks])
	}
}

func (q *quiet) describe(t kernels.Tier, x []complex64, b []kernels.Moments) {
	sum := b[0].Sum + b[1].Sum + b[2].Sum + b[3].Sum
	q.dc = complex(real(sum)/unitLength, imag(sum)/unitLength)
	q.crest = max(b[0].Peak, b[1].Peak, b[2].Peak, b[3].Peak) / q.power
	// Rounding leaves this much of a large offset, however quiet the rest.
	variance := max(q.power-dsp.Norm(q.dc), 1e-6*q.power)
	lag := complex64(dsp.Autocorrelation(t, x, 1))
	q.lag = complex((real(lag)/(unitLength-1)-dsp.Norm(q.dc))/variance, imag(lag)/(unitLength-1)/variance)
	q.variance = leastOfUnits * variance
}

// floorTracker finds the noise floor among the latest pages.
type floorTracker struct {
	pages     []quiet // a ring, in which a page's place follows from its absolute index
	next      int
	all       []pageKey // the live pages, by power
	noiselike []pageKey // those of them that do not look like a carrier
	padded    int
}

// pageKey is the bits of a page's power, then its place in the ring.
type pageKey uint64

func (f *floorTracker) reset(size int, firstPage int64) {
	clear(dsp.Resize(&f.pages, size))
	*f = floorTracker{pages: f.pages, next: int(firstPage % int64(size)), all: f.all[:0], noiselike: f.noiselike[:0]}
}

func (f *floorTracker) add(q quiet) {
	f.count(f.next, -1)
	f.pages[f.next] = q
	f.count(f.next, +1)
	f.next = (f.next + 1) % len(f.pages)
}

func (f *floorTracker) count(place, change int) {
	q := &f.pages[place]
	if q.padded {
		f.padded += change
	}
	if key := pageKey(math.Float32bits(q.power))<<32 | pageKey(place); q.live {
		f.all = updateSorted(f.all, key, change)
		if q.noiselike() {
			f.noiselike = updateSorted(f.noiselike, key, change)
		}
	}
}

func updateSorted(sorted []pageKey, key pageKey, change int) []pageKey {
	i := 0 // a binary search with no branch to mispredict
	for left := len(sorted); left > 0; left /= 2 {
		_, below := bits.Sub64(uint64(sorted[i+(left-1)/2]), uint64(key), 0)
		i += (left + 1) / 2 * int(below)
	}
	if change < 0 {
		return slices.Delete(sorted, i, i+1)
	}
	return slices.Insert(sorted, i, key)
}

func (f *floorTracker) lowFifth(sorted []pageKey) *quiet {
	return &f.pages[uint32(sorted[len(sorted)/5])]
}

var allPadding, noNoise = quiet{}, quiet{live: true}

// floor returns the 20th percentile of the pages. Counting only those that
// look like noise keeps it true under a burst that fills most of them.
func (f *floorTracker) floor() *quiet {
	if len(f.all) == 0 {
		return &allPadding
	}
	floor := f.lowFifth(f.all)
	if len(f.noiselike) == 0 {
		if f.padded > 0 && dsp.Norm(floor.dc) < floor.variance {
			// Nothing but carriers and padding: a squelched or noise-free recording.
			return &noNoise
		}
		return floor
	}
	if noise := f.lowFifth(f.noiselike); noise.power < floor.power {
		return noise
	}
	return floor
}
