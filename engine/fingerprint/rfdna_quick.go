package fingerprint

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/kernels"
)

// RF-DNA in float32 walks a burst in chunks that fit the first-level cache. A
// chunk is whole pieces. A piece is a region, or part of one that exceeds a chunk.

// pieceScratch holds what the kernels leave of a burst.
type pieceScratch struct {
	chunk, steps                []float32
	amplitude, phase, frequency response
	phaseOffsets                []float64
}

// response sums up the pieces of one response.
type response struct {
	pieces    []kernels.PowerSums
	offsets   []float64 // what each piece's values lack, if anything
	low, high float64   // only for PeakNormalize
}

// layout says how a burst is cut.
type layout struct{ samples, regionLength, piecesPerRegion int }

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

// extractQuickly is extractPrecisely in float32 kernels. It reports false if
// their rounding could show, as in a nearly constant region or on samples that
// are not finite.
func (f RFDNA) extractQuickly(t kernels.Tier, dst []float64, x []complex64, s *Scratch) bool {
	if len(x) < 2*f.Regions {
		return false
	}
	l := layout{samples: len(x), regionLength: len(x) / f.Regions}
	l.piecesPerRegion = (l.regionLength + kernels.Chunk - 1) / kernels.Chunk
	p := &s.pieces
	f.sumPolar(t, l, x, s)

	gain := p.amplitude.total(l) / float64(len(x))
	ok := gain > 0 && gain < math.MaxFloat32
	dst = dst[:0]
	if ok && f.Responses&Amplitude != 0 {
		dst, ok = f.appendPieces(dst, l, &p.amplitude, 1/gain, magnitudeNoise, s)
	}
	if ok && f.Responses&Phase != 0 {
		f.sumPhase(t, l, p)
		dst, ok = f.appendPieces(dst, l, &p.phase, 1, phaseNoise, s)
	}
	if ok && f.Responses&Frequency != 0 {
		_, ok = f.appendPieces(dst, l, &p.frequency, 1/(2*math.Pi), stepNoise, s)
	}
	return ok
}

// sumPolar sums up the amplitude and the frequency, and keeps the phase steps.
func (f RFDNA) sumPolar(t kernels.Tier, l layout, x []complex64, s *Scratch) {
	p := &s.pieces
	resize(&p.chunk, kernels.Chunk+kernels.Padding)
	clear(resize(&p.steps, len(x)+kernels.Padding)[len(x):])
	p.amplitude.reset()
	p.frequency.reset()
	for start := 0; start < len(x); {
		end, length := l.chunkAt(start)
		magnitudes, steps := p.chunk[:end-start], p.steps[start:end]
		t.Polar(magnitudes, steps, x[start:end], x[max(0, start-1)], s.forKernels())
		if start == 0 {
			steps[0] = steps[1]
		}
		p.amplitude.add(t, magnitudes, length, f.PeakNormalize)
		p.frequency.add(t, steps, length, f.PeakNormalize)
		start = end
	}
}

// sumPhase sums up the phase. It restarts in each piece, where float32 can hold it.
func (f RFDNA) sumPhase(t kernels.Tier, l layout, p *pieceScratch) {
	carrier := 0.0
	if !f.KeepCarrier {
		carrier = (p.frequency.total(l) - float64(p.steps[0])) / float64(l.samples-1)
	}
	p.phase.reset()
	p.phase.offsets = resize(&p.phaseOffsets, len(p.frequency.pieces))
	offset := 0.0
	for first := 0; first < len(p.frequency.pieces); first += l.piecesPerRegion {
		for i, steps := range p.frequency.pieces[first : first+l.piecesPerRegion] {
			p.phase.offsets[first+i] = offset
			offset += (float64(steps.Origin)-carrier)*float64(l.pieceLength(i)) + float64(steps.S1)
		}
	}
	for start := 0; start < l.samples; {
		end, length := l.chunkAt(start)
		phase := p.chunk[:end-start]
		t.RunningSums(phase, p.steps[start:end], length, carrier)
		p.phase.add(t, phase, length, f.PeakNormalize)
		start = end
	}
}

func (r *response) reset() { r.pieces, r.low, r.high = r.pieces[:0], math.Inf(1), math.Inf(-1) }

func (r *response) offset(piece int) float64 {
	if r.offsets == nil {
		return 0
	}
	return r.offsets[piece]
}

// add sums up one chunk.
func (r *response) add(t kernels.Tier, values []float32, length int, withExtremes bool) {
	first, n := len(r.pieces), len(values)/length
	r.pieces = slices.Grow(r.pieces, n)[:first+n]
	t.PowerSums(r.pieces[first:], values, length)
	for i := 0; withExtremes && i < n; i++ {
		low, high, _ := t.Extremes(values[i*length:][:length])
		r.low, r.high = min(r.low, float64(low)+r.offset(first+i)), max(r.high, float64(high)+r.offset(first+i))
	}
}

// total returns the sum of the values, without their offsets.
func (r *response) total(l layout) (sum float64) {
	for first := 0; first < len(r.pieces); first += l.piecesPerRegion {
		for i, piece := range r.pieces[first : first+l.piecesPerRegion] {
			sum += float64(piece.Origin)*float64(l.pieceLength(i)) + float64(piece.S1)
		}
	}
	return sum
}

// noise is the least variance of a response that float32 rounding leaves alone:
// a constant, a share of the squared mean, and a random walk for each sample.
type noise struct{ constant, relative, walk float64 }

// Each keeps the error of a region of 4 samples under 1e-3. A magnitude is good to
// 1.2e-7 of itself, and its fourth power must not underflow. A step is good to 1e-6.
var (
	magnitudeNoise = noise{constant: 1e-15, relative: 2e-6}
	stepNoise      = noise{constant: 2e-5}
	phaseNoise     = noise{constant: 2e-5, walk: 1e-8}
)

// least returns the least variance of count values. Errors average out over up to 64.
func (n noise) least(count int) (constant, relative float64) {
	share := 4 / float64(min(count, 64))
	return n.constant*share + n.walk*float64(count), n.relative * share
}

// cancellation is how many times a fourth-power sum may exceed the central one.
const cancellation = 500

// appendPieces is appendResponse from the sums of pieces. It reports whether
// every statistic stands clear of rounding.
func (f RFDNA) appendPieces(dst []float64, l layout, r *response, scale float64, n noise, s *Scratch) ([]float64, bool) {
	regions := resize(&s.regions, f.Regions+1)
	if !r.regionMoments(regions[:f.Regions], l, n) {
		return dst, false
	}
	whole := pooled(regions[:f.Regions])
	regions[f.Regions] = whole
	if f.PeakNormalize {
		scale = peakScale(r.low, whole.mean, r.high, scale)
	}
	least, _ := n.least(l.samples)
	return f.Statistics.appendChosen(dst, regions, scale), whole.m2 > least
}

// regionMoments reports false if a region's moments are lost in rounding.
func (r *response) regionMoments(dst []moments, l layout, n noise) bool {
	constant, relative := n.least(l.regionLength)
	share := 1 / float64(l.pieceLength(0))
	for i := range dst {
		first := i * l.piecesPerRegion
		piece := &r.pieces[first]
		means := widened(piece).times(share)
		m, rounded := means.centred(float64(piece.Origin)+r.offset(first)), means.e4
		if l.piecesPerRegion > 1 {
			m, rounded = r.longRegion(first, l)
		}
		if !(m.m2 > constant+relative*m.mean*m.mean && rounded < cancellation*m.m4) {
			return false
		}
		dst[i] = m
	}
	return true
}

// longRegion pools a region's pieces. It also returns the mean of the fourth
// powers that float32 summed.
func (r *response) longRegion(first int, l layout) (m moments, rounded float64) {
	var sum powerMeans
	origin, share := float64(r.pieces[first].Origin)+r.offset(first), 1/float64(l.regionLength)
	for i := range l.piecesPerRegion {
		piece, length := &r.pieces[first+i], float64(l.pieceLength(i))
		m = widened(piece).times(1 / length).centred(float64(piece.Origin) + r.offset(first+i))
		sum, rounded = sum.plus(m.about(origin).times(length)), rounded+float64(piece.S4)
	}
	return sum.times(share).centred(origin), rounded * share
}

func widened(p *kernels.PowerSums) powerMeans {
	return powerMeans{float64(p.S1), float64(p.S2), float64(p.S3), float64(p.S4)}
}
