package cuda

import (
	"context"
	"math/bits"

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
}

// Fingerprint uploads each burst once, as it is stored, and fills dst.
func (c *Card) Fingerprint(ctx context.Context, dst Fingerprints, b Bursts) error {
	f, width, size := dst.RFDNA, dst.RFDNA.features(), b.Encoding.Bytes()
	scratchPerValue := 12 * min(width, 1) // three responses in float64 for each sample
	bytes := func(i int) int { return (b.Starts[i+1]-b.Starts[i])*(size+scratchPerValue) + 8*width + 4*dst.Bins + 8 }
	return c.inPieces(ctx, len(b.Starts)-1, bytes, func(l *lane, from, to int) {
		offsets := make([]int, to-from+1)
		for i := range offsets {
			offsets[i] = b.Starts[from+i] - b.Starts[from]
		}
		data, starts, blocks := l.put(b.Data[b.Starts[from]*size:b.Starts[to]*size]), l.put(lists.Bytes(offsets)), grid{to - from, 1}
		if width > 0 {
			rows := lists.Bytes(dst.Features[from*width : to*width])
			features, scratch := l.scratch(len(rows)), l.scratch(offsets[to-from]*scratchPerValue)
			l.launch("rfdna", blocks, features, scratch, data, address(b.Encoding), starts,
				integer(f.Regions), address(f.Responses), address(f.Statistics), flag(f.KeepCarrier), flag(f.PeakNormalize))
			l.download(rows, features)
		}
		if dst.Bins > 0 {
			rows := lists.Bytes(dst.Counts[from*dst.Bins : to*dst.Bins])
			counts := l.scratch(len(rows))
			l.launch("histograms", blocks, counts, integer(dst.Bins), data, address(b.Encoding), starts, flag(b.Real))
			l.download(rows, counts)
		}
	})
}
