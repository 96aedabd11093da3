package cuda

import (
	"context"
	"math/bits"
	"runtime"

	"github.com/rfprint/rfprint/internal/lists"
)

// Encoding is how one I or Q value is stored. The kernels scale integers as
// kernels.ConvertU8 and its kin do.
type Encoding int

// The encodings, all little-endian, as in burst.cuh.
const (
	F32 Encoding = iota
	U8
	I8
	I16
)

// Bytes returns the size of one value.
func (e Encoding) Bytes() int { return [...]int{F32: 4, U8: 1, I8: 1, I16: 2}[e] }

// Bursts are bursts of any lengths, back to back.
type Bursts struct {
	Encoding Encoding
	Real     bool // a sample is one value, not I and Q
	Data     []byte
	// Starts says at which value each burst begins, and then where the last one ends.
	Starts []int
	// Offsets, if any, has one for each complex burst, which is taken off its samples.
	Offsets []complex64
}

// span is one of the Starts, as in burst.cuh.
type span struct {
	start  int
	offset complex64
}

// spans describes some of the bursts, counting from the first of them.
func (b Bursts) spans(from, to int) []span {
	spans := make([]span, to-from+1)
	for i := range spans {
		if spans[i].start = b.Starts[from+i] - b.Starts[from]; from+i < len(b.Offsets) {
			spans[i].offset = b.Offsets[from+i]
		}
	}
	return spans
}

// RFDNA holds the settings of fingerprint.RFDNA, with no defaults left open.
type RFDNA struct {
	Regions                    int
	Responses, Statistics      uint8
	KeepCarrier, PeakNormalize bool
}

func (f RFDNA) features() int {
	return bits.OnesCount8(f.Responses) * (f.Regions + 1) * bits.OnesCount8(f.Statistics)
}

// Fingerprints says what to measure, and has a row of each result for each burst.
type Fingerprints struct {
	// Features gets RF-DNA, or NaN for a burst that has none. The zero RFDNA
	// measures nothing, and real bursts can have no other.
	RFDNA    RFDNA
	Features []float64
	// Counts gets the histogram of a real burst or of a complex one's envelope, or
	// zeros if it has none. With no Bins, nothing is counted.
	Bins   int
	Counts []uint32

	// Search, unless it is zero, follows on the card, and Nearest gets its K rows.
	// Given holds the columns with which each fingerprint begins, if it has any.
	Search  Search
	Given   []float64
	Nearest []Neighbour
}

// Search asks for the K nearest rows of one of two libraries. Histograms take a burst's
// counts. Vectors take the given columns, then RF-DNA, then each bin's share of the counts.
type Search struct {
	Vectors    *Vectors
	Histograms *Histograms
	K          int
}

// searcher is a library on a card.
type searcher interface {
	queryBytes(k int) int
	searchBursts(l *lane, dst []Neighbour, k int, m measured)
}

// on returns nil for the zero Search.
func (s Search) on(ctx context.Context, c *Card) (searcher, error) {
	switch {
	case s.Vectors != nil:
		return s.Vectors.on(ctx, c)
	case s.Histograms != nil:
		return s.Histograms.on(ctx, c)
	}
	return nil, nil
}

// measured is the fingerprints of some bursts, on a card.
type measured struct {
	count, width, bins   int
	real                 bool
	spans, rfdna, counts address
	given                []float64
}

// Fingerprint uploads each burst once, as it is stored, and fills dst. All the work on a
// piece of the bursts is one chain on one stream, with one wait at its end.
func (c *Card) Fingerprint(ctx context.Context, dst Fingerprints, b Bursts) error {
	defer runtime.KeepAlive(dst.Search)
	library, err := dst.Search.on(ctx, c)
	if err != nil {
		return err
	}
	f, width, size, count, k := dst.RFDNA, dst.RFDNA.features(), b.Encoding.Bytes(), len(b.Starts)-1, dst.Search.K
	given := len(dst.Given) / max(count, 1)
	scratchPerValue := 12 * min(width, 1) // three responses in float64 for each sample
	perBurst := 8*(given+width) + 4*dst.Bins + 16
	if library != nil {
		perBurst += library.queryBytes(k)
	}
	bytes := func(i int) int { return (b.Starts[i+1]-b.Starts[i])*(size+scratchPerValue) + perBurst }
	return c.inPieces(ctx, count, bytes, func(l *lane, from, to int) {
		m := measured{count: to - from, width: width, bins: dst.Bins, real: b.Real, given: dst.Given[from*given : to*given]}
		data, blocks := l.put(b.Data[b.Starts[from]*size:b.Starts[to]*size]), grid{m.count, 1}
		m.spans, m.rfdna, m.counts = l.put(lists.Bytes(b.spans(from, to))), l.scratch(8*m.count*width), l.scratch(4*m.count*m.bins)
		if width > 0 {
			l.launch("rfdna", blocks, m.rfdna, l.scratch((b.Starts[to]-b.Starts[from])*scratchPerValue), data, address(b.Encoding), m.spans,
				integer(f.Regions), address(f.Responses), address(f.Statistics), flag(f.KeepCarrier), flag(f.PeakNormalize))
		}
		if m.bins > 0 {
			l.launch("histograms", blocks, m.counts, integer(m.bins), data, address(b.Encoding), m.spans, flag(b.Real))
		}
		if library != nil {
			library.searchBursts(l, dst.Nearest[from*k:], k, m)
		}
		l.download(lists.Bytes(dst.Features[from*width:to*width]), m.rfdna)
		l.download(lists.Bytes(dst.Counts[from*m.bins:to*m.bins]), m.counts)
	})
}
