package fingerprint

import (
	"math"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

type quickScratch struct {
	chunk, steps                []float32
	all                         []float64
	amplitude, phase, frequency response
}

// response holds what the kernels make of one response of a burst.
type response struct {
	pieces
	features    []float64 // all the statistics of each region, and of the whole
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
	// The features go straight to their places, unless some statistics are left out.
	all, each := dst, len(statisticNames)*(f.Regions+1)
	if f.Statistics != allStatistics {
		all = dsp.Resize(&q.all, len(responseNames)*each)
	}
	responses := [...]*response{&q.amplitude, &q.phase, &q.frequency}
	for i, r := range responses {
		if r.features = nil; f.Responses&(1<<i) != 0 {
			r.features, all = all[:each], all[each:]
		}
	}
	// All are described before any is read, so that their long waits overlap.
	ok := (f.Responses&Amplitude == 0 || f.describe(t, l, &q.amplitude, gain, magnitudeFloor)) &&
		(f.Responses&Frequency == 0 || f.describe(t, l, &q.frequency, 2*math.Pi, angleFloor)) &&
		(f.Responses&Phase == 0 || f.describePhase(t, l, x, s))
	dst = dst[:0]
	for _, r := range responses {
		ok = ok && (r.features == nil || r.describeWhole(f.Regions))
		for i := 0; f.Statistics != allStatistics && i < len(r.features); i += len(statisticNames) {
			dst = f.Statistics.appendChosen(dst, r.features[i], r.features[i+1], r.features[i+2])
		}
	}
	return ok
}

// sumPolar sums up the amplitude and the frequency, and keeps the phase steps.
func (f *RFDNA) sumPolar(t kernels.Tier, l layout, x []complex64, s *Scratch) {
	q := &s.quick
	dsp.Resize(&q.chunk, kernels.Chunk+kernels.Padding)
	dsp.Resize(&q.steps, len(x)+kernels.Padding)
	q.amplitude.reset(f.Regions * l.piecesPerRegion)
	q.frequency.reset(f.Regions * l.piecesPerRegion)
	for start := 0; start < len(x); {
		end, length := l.chunkAt(start)
		magnitudes, steps := q.chunk[:end-start], q.steps[start:end]
		t.Polar(magnitudes, steps, x[start:end], x[max(0, start-1)], s.forKernels())
		if start == 0 {
			steps[0] = steps[1]
		}
		q.amplitude.add(t, magnitudes, length, f.PeakNormalize)
		q.frequency.add(t, steps, length, f.PeakNormalize)
		start = end
	}
}

// describePhase removes the mean of the steps. Its rounding leaves a slope, which
// shows in a long, steady burst: that is measured again without it.
func (f *RFDNA) describePhase(t kernels.Tier, l layout, x []complex64, s *Scratch) bool {
	q, carrier := &s.quick, 0.0
	if !f.KeepCarrier {
		carrier = (q.frequency.total - float64(q.steps[0])) / float64(l.samples-1)
	}
	for range 2 {
		drift := f.sumPhase(t, l, x, carrier, s) - (float64(q.steps[0]) - carrier)
		if !f.describe(t, l, &q.phase, 1, angleFloor) {
			return false
		}
		if f.KeepCarrier || drift*drift*float64(f.Regions) < 1e-8*float64(q.phase.whole.S2) {
			return true
		}
		carrier += drift / float64(l.samples-1)
	}
	return false
}

// sumPhase sums up the phase, and returns its last value.
func (f *RFDNA) sumPhase(t kernels.Tier, l layout, x []complex64, carrier float64, s *Scratch) (last float64) {
	steps, phase := s.quick.steps[:l.samples], &s.quick.phase
	phase.reset(f.Regions * l.piecesPerRegion)
	running := kernels.Phase{Slope: carrier, Low: phase.low, High: phase.high, WithExtremes: f.PeakNormalize}
	for start := 0; start < l.samples; {
		end, length := l.chunkAt(start)
		sums, origins := phase.grow((end - start) / length)
		t.PhaseSums(sums, origins, steps[start:end], length, &running, x, start, s.forKernels())
		phase.total += totalOf(sums, origins, length)
		start = end
	}
	phase.low, phase.high = running.Low, running.High
	return running.Last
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
	share := 4 / float32(min(l.regionLength, 64)) // errors average out in a longer region
	floor = kernels.Floor{Constant: share*floor.Constant + float32(2*constantVariance*unit*unit), Relative: share * floor.Relative}
	return t.Shapes(r.features, &r.whole, r.sums, r.origins, l.regionLength, float32(r.scale*r.scale), float32(r.mean), floor)
}

// describeWhole ends the features of a described response. It reports whether the sums stayed finite.
func (r *response) describeWhole(regions int) bool {
	whole := widened(r.whole).times(1 / float64(regions)).centred(r.mean)
	allStatistics.appendMoments(r.features[:len(statisticNames)*regions], whole, r.scale)
	return whole.m4 < math.MaxFloat32
}
