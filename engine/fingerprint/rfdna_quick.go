package fingerprint

import (
	"math"

	"github.com/rfprint/rfprint/kernels"
)

type quickScratch struct {
	chunk, steps, offsets       []float32
	amplitude, phase, frequency response
}

// response holds what the kernels make of one response of a burst.
type response struct {
	pieces
	shapes      []kernels.Shape
	whole       kernels.PowerSums
	mean, scale float64
	least       float32 // the least variance of the whole that stands clear of rounding
}

// extractQuickly is extractPrecisely in float32 kernels. It reports false if
// their rounding could show, as in a nearly constant region or on samples that
// are not finite.
func (f *RFDNA) extractQuickly(t kernels.Tier, dst []float64, x []complex64, s *Scratch) bool {
	if len(x) < 2*f.Regions {
		return false
	}
	l, q := newLayout(len(x), f.Regions), &s.quick
	f.sumPolar(t, l, x, s)
	gain := q.amplitude.total / float64(len(x))
	if !(gain > 0 && gain < math.MaxFloat32) {
		return false
	}
	if f.Responses&Phase != 0 {
		f.sumPhase(t, l, q)
	}
	// All are described before any is read, so that their long waits overlap.
	ok := (f.Responses&Amplitude == 0 || f.describe(t, l, &q.amplitude, gain, magnitudeNoise)) &&
		(f.Responses&Frequency == 0 || f.describe(t, l, &q.frequency, 2*math.Pi, stepNoise)) &&
		(f.Responses&Phase == 0 || f.describe(t, l, &q.phase, 1, phaseNoise))
	dst = dst[:0]
	for i, r := range [...]*response{&q.amplitude, &q.phase, &q.frequency} {
		if ok && f.Responses&(1<<i) != 0 {
			dst, ok = r.appendStatistics(dst, f.Statistics)
		}
	}
	return ok
}

// sumPolar sums up the amplitude and the frequency, and keeps the phase steps.
func (f *RFDNA) sumPolar(t kernels.Tier, l layout, x []complex64, s *Scratch) {
	q := &s.quick
	resize(&q.chunk, kernels.Chunk+kernels.Padding)
	clear(resize(&q.steps, len(x)+kernels.Padding)[len(x):])
	q.amplitude.reset(f.Regions * l.piecesPerRegion)
	q.frequency.reset(f.Regions * l.piecesPerRegion)
	for start := 0; start < len(x); {
		end, length := l.chunkAt(start)
		magnitudes, steps := q.chunk[:end-start], q.steps[start:end]
		t.Polar(magnitudes, steps, x[start:end], x[max(0, start-1)], s.forKernels())
		if start == 0 {
			steps[0] = steps[1]
		}
		q.amplitude.add(t, magnitudes, length, nil, f.PeakNormalize)
		q.frequency.add(t, steps, length, nil, f.PeakNormalize)
		start = end
	}
}

// sumPhase sums up the phase. It restarts in each piece, where float32 can hold it.
func (f *RFDNA) sumPhase(t kernels.Tier, l layout, q *quickScratch) {
	carrier := 0.0
	if !f.KeepCarrier {
		carrier = (q.frequency.total - float64(q.steps[0])) / float64(l.samples-1)
	}
	q.phase.reset(len(q.frequency.sums))
	for start := 0; start < l.samples; {
		end, length := l.chunkAt(start)
		phase, offsets := q.chunk[:end-start], resize(&q.offsets, (end-start)/length)
		t.RunningSums(phase, q.steps[start:end], length, carrier)
		for i, steps := range q.frequency.before[len(q.phase.sums):][:len(offsets)] {
			offsets[i] = float32(steps - carrier*float64(start+i*length))
		}
		q.phase.add(t, phase, length, offsets, f.PeakNormalize)
		start = end
	}
}

// noise is the least variance of a response that float32 rounding leaves alone:
// a constant, a share of the squared mean, and a random walk for each sample.
type noise struct{ constant, relative, walk float32 }

// Each keeps the error of a region of 4 samples under 1e-3. A magnitude is good to
// 1.2e-7 of itself, and its fourth power must not underflow. A step is good to 1e-6.
var (
	magnitudeNoise = noise{constant: 1e-15, relative: 2e-6}
	stepNoise      = noise{constant: 2e-5}
	phaseNoise     = noise{constant: 2e-5, walk: 1e-8}
)

// floor returns the least variance of count values. Errors average out over up to 64.
func (n noise) floor(count int) kernels.Floor {
	share := 4 / float32(min(count, 64))
	return kernels.Floor{Constant: n.constant*share + n.walk*float32(count), Relative: n.relative * share}
}

// describe finds the statistics of each region of r over a unit. It reports whether
// they stand clear of rounding, and no region counts as constant.
func (f *RFDNA) describe(t kernels.Tier, l layout, r *response, unit float64, n noise) bool {
	if l.piecesPerRegion > 1 && !r.joinRegions(l) {
		return false
	}
	r.mean, r.least = r.total/float64(l.samples), n.floor(l.samples).Constant
	r.scale = 1 / unit
	if f.PeakNormalize {
		r.scale = peakScale(r.low, r.mean, r.high, r.scale)
		unit = 1 / r.scale
	}
	r.shapes = resize(&r.shapes, f.Regions+kernels.Padding)[:f.Regions]
	floor := n.floor(l.regionLength)
	floor.Constant += float32(2 * constantVariance * unit * unit)
	return t.Shapes(r.shapes, &r.whole, r.sums, r.origins, l.regionLength, float32(r.mean), floor)
}

// appendStatistics is appendResponse for a described response. It reports whether
// the whole stands clear of rounding.
func (r *response) appendStatistics(dst []float64, chosen Statistics) ([]float64, bool) {
	whole := widened(r.whole).times(1 / float64(len(r.shapes))).centred(r.mean)
	dst = chosen.appendShapes(dst, r.shapes, r.scale*r.scale)
	return chosen.appendMoments(dst, whole, r.scale), whole.m2 > float64(r.least) && whole.m4 < math.MaxFloat32
}

// appendShapes needs the room in dst.
func (s Statistics) appendShapes(dst []float64, shapes []kernels.Shape, squaredScale float64) []float64 {
	if s != allStatistics {
		for _, shape := range shapes {
			dst = s.appendChosen(dst, float64(shape.Variance)*squaredScale, float64(shape.Skewness), float64(shape.Kurtosis))
		}
		return dst
	}
	room := dst[len(dst):cap(dst)]
	for i := range shapes {
		shape, three := &shapes[i], room[3*i:3*i+3:3*i+3]
		three[0], three[1], three[2] = float64(shape.Variance)*squaredScale, float64(shape.Skewness), float64(shape.Kurtosis)
	}
	return dst[:len(dst)+3*len(shapes)]
}
