package fingerprint

import (
	"math"

	"github.com/rfprint/rfprint/kernels"
)

// layout cuts a burst into chunks that fit the first-level cache. A chunk is whole
// pieces. A piece is a region, or part of one that exceeds a chunk.
type layout struct{ samples, regionLength, piecesPerRegion int }

func newLayout(samples, regions int) layout {
	length := samples / regions
	return layout{samples, length, (length + kernels.Chunk - 1) / kernels.Chunk}
}

// chunkAt returns the end of the chunk that begins at start, and the length of its pieces.
func (l layout) chunkAt(start int) (end, length int) {
	if l.piecesPerRegion == 1 {
		return min(l.samples, start+kernels.Chunk/l.regionLength*l.regionLength), l.regionLength
	}
	length = l.pieceLength(start % l.regionLength / kernels.Chunk)
	return start + length, length
}

// pieceLength returns the length of a region's i-th piece.
func (l layout) pieceLength(i int) int { return min(kernels.Chunk, l.regionLength-i*kernels.Chunk) }

// pieces sums up one response of a burst.
type pieces struct {
	sums      []kernels.PowerSums
	origins   []float32
	total     float64
	low, high float64 // only for PeakNormalize
}

// reset makes room for n pieces.
func (p *pieces) reset(n int) {
	if room := n + kernels.Padding; cap(p.sums) < room {
		p.sums, p.origins = make([]kernels.PowerSums, room), make([]float32, room)
	}
	p.sums = p.sums[:0]
	p.total, p.low, p.high = 0, math.Inf(1), math.Inf(-1)
}

// grow returns the room for n more pieces.
func (p *pieces) grow(n int) (sums []kernels.PowerSums, origins []float32) {
	first := len(p.sums)
	p.sums, p.origins = p.sums[:first+n], p.origins[:first+n]
	return p.sums[first:], p.origins[first:]
}

// add sums up one chunk.
func (p *pieces) add(t kernels.Tier, values []float32, length int, withExtremes bool) {
	sums, origins := p.grow(len(values) / length)
	t.PowerSums(sums, origins, values, length)
	p.total += totalOf(sums, origins, length)
	if withExtremes {
		low, high, _ := t.Extremes(values)
		p.low, p.high = min(p.low, float64(low)), max(p.high, float64(high))
	}
}

func totalOf(sums []kernels.PowerSums, origins []float32, length int) float64 {
	var ofOrigins, ofDistances float64
	for i, origin := range origins {
		ofOrigins += float64(origin)
		ofDistances += float64(sums[i].S1)
	}
	return ofOrigins*float64(length) + ofDistances
}

// joinRegions leaves one piece for each region, about its mean. It reports false
// if a piece's origin was so far out that its sums cancel.
func (p *pieces) joinRegions(l layout) bool {
	regions := len(p.sums) / l.piecesPerRegion
	for region := range regions {
		sums, origins := p.sums[region*l.piecesPerRegion:], p.origins[region*l.piecesPerRegion:]
		origin, rounded := float64(origins[0]), 0.0
		var sum powerMeans
		for i, s := range sums[:l.piecesPerRegion] {
			length := float64(l.pieceLength(i))
			sum = sum.plus(widened(s).times(1 / length).centred(float64(origins[i])).about(origin).times(length))
			rounded += float64(s.S4)
		}
		count := float64(l.regionLength)
		m := sum.times(1 / count).centred(origin)
		if rounded > kernels.Cancellation*count*m.m4 {
			return false
		}
		p.origins[region] = float32(m.mean)
		sum = m.about(float64(p.origins[region])).times(count)
		p.sums[region] = kernels.PowerSums{S1: float32(sum.e1), S2: float32(sum.e2), S3: float32(sum.e3), S4: float32(sum.e4)}
	}
	p.sums, p.origins = p.sums[:regions], p.origins[:regions]
	return true
}

func widened(p kernels.PowerSums) powerMeans {
	return powerMeans{float64(p.S1), float64(p.S2), float64(p.S3), float64(p.S4)}
}
