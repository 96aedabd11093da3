package fingerprint

import (
	"math"

	"github.com/rfprint/rfprint/engine/internal/dsp"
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
	// All are described before any is read, so that their long waits overlap.
	ok := (f.Responses&Amplitude == 0 || f.describe(t, l, &q.amplitude, gain, magnitudeFloor)) &&
		(f.Responses&Frequency == 0 || f.describe(t, l, &q.frequency, 2*math.Pi, angleFloor)) &&
		(f.Responses&Phase == 0 || f.describePhase(t, l, q))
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
	dsp.Resize(&q.chunk, kernels.Chunk+kernels.Padding)
	clear(dsp.Resize(&q.steps, len(x)+kernels.Padding)[len(x):])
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

// describePhase removes the mean of the steps. Its rounding leaves a slope, which
// shows in a long, steady burst: that is measured again without it.
func (f *RFDNA) describePhase(t kernels.Tier, l layout, q *quickScratch) bool {
	carrier := 0.0
	if !f.KeepCarrier {
		carrier = (q.frequency.total - float64(q.steps[0])) / float64(l.samples-1)
	}
	for range 2 {
		drift := f.sumPhase(t, l, q, carrier) - (float64(q.steps[0]) - carrier)
		if !f.describe(t, l, &q.phase, 1, angleFloor) {
			return false
		}
		if f.KeepCarrier || drift*drift < 1e-8*float64(q.phase.whole.S2)/float64(f.Regions) {
			return true
		}
		carrier += drift / float64(l.samples-1)
	}
	return false
}

// sumPhase sums up the phase, and returns its last value. It restarts in each
// piece, where float32 can hold it.
func (f *RFDNA) sumPhase(t kernels.Tier, l layout, q *quickScratch, carrier float64) (last float64) {
	q.phase.reset(f.Regions * l.piecesPerRegion)
	for start := 0; start < l.samples; {
		end, length := l.chunkAt(start)
		phase, offsets := q.chunk[:end-start], dsp.Resize(&q.offsets, (end-start)/length)
		t.RunningSums(phase, q.steps[start:end], length, carrier)
		for i := range offsets {
			offsets[i] = float32(last)
			last += float64(phase[(i+1)*length-1])
		}
		q.phase.add(t, phase, length, offsets, f.PeakNormalize)
		start = end
	}
	return last
}

// The least variances at which rounding keeps the error of a region of 4 samples
// under 1e-3. A magnitude is good to 1.2e-7 of itself, and its fourth power must
// not underflow. A step or a phase is good to about 1e-6.
var (
	magnitudeFloor = kernels.Floor{Constant: 1e-15, Relative: 4e-6}
	angleFloor     = kernels.Floor{Constant: 2.5e-5}
)

// describe finds the statistics of each region of r over a unit. It reports whether
// they stand clear of rounding, and no region counts as constant.
func (f *RFDNA) describe(t kernels.Tier, l layout, r *response, unit float64, floor kernels.Floor) bool {
	if l.piecesPerRegion > 1 && !r.joinRegions(l) {
		return false
	}
	r.mean = r.total / float64(l.samples)
	r.scale = 1 / unit
	if f.PeakNormalize {
		r.scale = peakScale(r.low, r.mean, r.high, r.scale)
		unit = 1 / r.scale
	}
	r.shapes = dsp.Resize(&r.shapes, f.Regions+kernels.Padding)[:f.Regions]
	share := 4 / float32(min(l.regionLength, 64)) // errors average out in a longer region
	floor = kernels.Floor{Constant: share*floor.Constant + float32(2*constantVariance*unit*unit), Relative: share * floor.Relative}
	return t.Shapes(r.shapes, &r.whole, r.sums, r.origins, l.regionLength, float32(r.mean), floor)
}

// appendStatistics is appendResponse for a described response. It reports whether
// the sums of the whole stayed finite.
func (r *response) appendStatistics(dst []float64, chosen Statistics) ([]float64, bool) {
	whole := widened(r.whole).times(1 / float64(len(r.shapes))).centred(r.mean)
	dst = chosen.appendShapes(dst, r.shapes, r.scale*r.scale)
	return chosen.appendMoments(dst, whole, r.scale), whole.m4 < math.MaxFloat32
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
