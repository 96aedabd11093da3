package kernels

import "math/bits"

// Chunk is the number of items that pass from one kernel to the next while they
// are in the first-level cache.
const Chunk = 2048

// Scratch is working memory that one goroutine reuses. The zero value is ready.
type Scratch struct {
	codes    [2 * Chunk]uint32 // assembly works in the second half
	doubts   [Chunk]uint32
	angles   [maxLanes + Chunk]float32
	grids    [maxRows]binGrid
	descents [maxRows]descentCounts

	ends, lows, highs [Chunk + Padding]float32 // of the pieces of a phase
}

// maxRows is the most rows of a batch that one call into assembly takes.
const maxRows = 32

// eachDoubt visits the items that a kernel left to float64. An entry of doubts
// holds an index in its high half, and in its low half a bit for each item from there.
func eachDoubt(doubts []uint32, visit func(i int)) {
	for _, entry := range doubts {
		for lanes := uint16(entry); lanes != 0; lanes &= lanes - 1 {
			visit(int(entry>>16) + bits.TrailingZeros16(lanes))
		}
	}
}

func appendDoubt(doubts []uint32, i int) []uint32 { return append(doubts, uint32(i)<<16|1) }
