package fingerprint

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

const (
	maxHead   = 1 << 15 // the longest shared part or transient
	minShared = 16

	// differentBits is the distance between tracks that hardware does not
	// reach, and another symbol does.
	differentBits = 0.6
	alignSteps    = 8 // how far a track may slide, either way
)

// tracker shows what bursts send, whatever their gain and phase: the turn of
// the signal over a fraction of a symbol. A carrier only rotates it.
type tracker struct {
	signal *Signal
	tier   kernels.Tier
	step   float64 // samples between points, at the signal's symbol length
}

func newTracker(t kernels.Tier, s *Signal) tracker { return tracker{s, t, max(s.Symbol/4, 1)} }

// points returns how many points stand for some symbols.
func (k tracker) points(symbols float64) int {
	return int(math.Ceil(symbols * k.signal.Symbol / k.step))
}

func (k tracker) track(b *burst.Burst, length int, stretch float64) []complex64 {
	s, from, lag := k.signal, k.signal.anchor(b), 1
	if s.Kind != OOK {
		lag = max(int(math.Round(min(s.Symbol/2, 2.2/s.Band))), 1)
	}
	if s.Kind == Other {
		lag = int(math.Round(s.Symbol / 2))
	}
	x := b.Samples[from:min(from+length+lag, b.To)]
	if len(x) <= lag {
		return nil
	}
	var filterer dsp.Filterer
	z := make([]complex64, len(x))
	k.tier.Mix(z, x, b.DC, -s.findCenter(k.tier, x, b.DC))
	filterer.Complex(k.tier, z, z, dsp.Hann(min(s.Symbol/3, 1.5/s.Band)))
	scale := complex(1/max(burst.Level(z[:min(len(z), 8*s.edgeHead())], 0), 1e-30), 0)
	for i := range z[lag:] {
		z[i] = dsp.MulConj(z[i+lag], z[i]) * scale
	}
	z = z[:len(z)-lag]
	filterer.Complex(k.tier, z, z, dsp.Hann(s.Symbol/3))
	points := make([]complex64, int(float64(len(z))/(k.step*stretch)))
	for i := range points {
		points[i] = z[int(float64(i)*k.step*stretch)]
	}
	return points
}

// align slides and rotates a track onto a guide, by their first symbols, and says how alike they are, up to 1.
func (k tracker) align(track, guide []complex64, slide int) (aligned []complex64, likeness float64) {
	var turn complex128
	shift := 0
	for lag := -slide; lag <= slide; lag++ {
		a, b := track[min(max(lag, 0), len(track)):], guide[min(max(-lag, 0), len(guide)):]
		n := min(len(a), len(b), k.points(32))
		product := k.tier.Correlate(b[:n], a[:n])
		// A preamble repeats, so of equal fits the least slide wins.
		fit := cmplx.Abs(product)/math.Sqrt(dsp.Energy(k.tier, a[:n])*dsp.Energy(k.tier, b[:n])) - 0.004*math.Abs(float64(lag))
		if fit > likeness {
			likeness, turn, shift = fit, product, lag
		}
	}
	aligned = slices.Concat(guide[:max(-shift, 0)], track[max(shift, 0):])
	rotation := complex64(cmplx.Rect(1, cmplx.Phase(turn)))
	for i := max(-shift, 0); i < len(aligned); i++ {
		aligned[i] *= rotation
	}
	return aligned, likeness
}

// tracks returns each burst's track, on its own clock, and the least stretch of those clocks.
func (k tracker) tracks(specimens []specimen, length int) (tracks [][]complex64, leastStretch float64) {
	leastStretch = 1
	for _, b := range specimens {
		tracks, leastStretch = append(tracks, k.track(b.Burst, length, b.stretch)), min(leastStretch, b.stretch)
	}
	return tracks, leastStretch
}

// alignAll lays tracks on a typical one, and returns their median likeness to it.
func (k tracker) alignAll(tracks [][]complex64, slide int) float64 {
	var guide []complex64
	best := math.Inf(-1)
	for _, candidate := range dsp.Spread(tracks, 7) {
		likeness := medianOf(dsp.Spread(tracks, 25), func(track []complex64) float64 {
			_, likeness := k.align(track[:min(len(track), k.points(40))], candidate, slide)
			return likeness
		})
		if likeness > best {
			guide, best = candidate, likeness
		}
	}
	for i := range tracks {
		tracks[i], _ = k.align(tracks[i], guide, slide)
	}
	return best
}

// agreement is what tracks say about the bits of some devices.
type agreement struct {
	step     float64 // samples between points, for the fastest clock
	points   int     // how many most tracks have
	skip     int     // those of the turn-on, where hardware differs as much as bits do
	sustain  int     // how many in a row make a difference
	tracks   [][]complex64
	byDevice [][][]complex64
}

func (k tracker) agreement(specimens []specimen, length int) agreement {
	bursts, devices := unzip(specimens)
	a := agreement{sustain: max(k.points(0.5), 1), byDevice: make([][][]complex64, slices.Max(devices)+1)}
	a.tracks, a.step = k.tracks(specimens, length)
	a.step *= k.step
	k.alignAll(a.tracks, alignSteps)
	lengths, turnOns := make([]int, len(bursts)), make([][]int, len(a.byDevice))
	for i, b := range bursts {
		edge, _ := b.On(k.signal.edgeHead())
		lengths[i], turnOns[devices[i]] = len(a.tracks[i]), append(turnOns[devices[i]], edge-k.signal.anchor(b))
		a.byDevice[devices[i]] = append(a.byDevice[devices[i]], a.tracks[i])
	}
	a.byDevice = slices.DeleteFunc(a.byDevice, func(tracks [][]complex64) bool { return len(tracks) == 0 })
	for _, edges := range turnOns {
		a.skip = max(a.skip, int(float64(dsp.Quantile(edges, 0.5))/k.step))
	}
	a.points, a.skip = dsp.Quantile(lengths, 0.1), a.skip+k.points(4)
	return a
}

// typical returns the median of the tracks that reach a point.
func typical(tracks [][]complex64, point int) (complex64, bool) {
	var iRoom, qRoom [32]float32
	is, qs := iRoom[:0], qRoom[:0]
	for _, track := range tracks {
		if point < len(track) {
			is, qs = append(is, real(track[point])), append(qs, imag(track[point]))
		}
	}
	return complex(dsp.Median(is), dsp.Median(qs)), len(is) > 0
}

// devicesDiffer reports whether the bits at a point tell one device from another.
func (a *agreement) devicesDiffer(point int) bool {
	first, _ := typical(a.byDevice[0], point)
	return slices.ContainsFunc(a.byDevice[1:], func(tracks [][]complex64) bool {
		own, ok := typical(tracks, point)
		return ok && dsp.Norm(own-first) > differentBits*differentBits
	})
}

// scatter returns the squared distance from their middle that a third of the tracks exceed at a point.
func (a *agreement) scatter(point int) float32 {
	tracks := dsp.Spread(a.tracks, 31)
	middle, _ := typical(tracks, point)
	var distances []float32
	for _, track := range tracks {
		if point < len(track) {
			distances = append(distances, dsp.Norm(track[point]-middle))
		}
	}
	return dsp.Quantile(distances, 0.7)
}

// staysScattered reports whether a third of the next points are scattered too.
func (a *agreement) staysScattered(from, points int, noisy float32) bool {
	scattered, to := 0, min(from+points, a.points)
	for point := from; point < to; point++ {
		if a.scatter(point) > noisy {
			scattered++
		}
	}
	return 3*scattered > to-from
}

// firstRun returns where a condition first holds for long enough, or the number of points.
func (a *agreement) firstRun(holds func(point int) bool) int {
	run := 0
	for point := a.skip; point < a.points; point++ {
		if run++; !holds(point) {
			run = 0
		} else if run == a.sustain {
			return point + 1 - run
		}
	}
	return a.points
}

// sharedLength returns how many samples, up to most, come before the first bit
// that depends on the device or changes from burst to burst.
func (k tracker) sharedLength(specimens []specimen, most int) int {
	a := k.agreement(specimens, most)
	var early []float32
	for point := a.skip; point < min(a.skip+k.points(16), a.points); point++ {
		early = append(early, a.scatter(point))
	}
	noisy := min(max(6*dsp.Quantile(early, 0.5), differentBits*differentBits), 1)
	end := a.firstRun(func(point int) bool { return a.devicesDiffer(point) || a.scatter(point) > noisy })
	if !k.signal.Keyed() && noisy < 1 {
		// Where a sweep wraps round, a fraction of a sample's delay shows as a glitch. Data goes on.
		end = a.firstRun(func(point int) bool {
			return a.devicesDiffer(point) && a.strayShare(point) < 0.3 || a.scatter(point) > noisy && a.staysScattered(point, k.points(12), noisy)
		})
	}

	length := 0
	switch {
	case end < min(a.skip+k.points(4), a.points):
	case end < a.points:
		// Filters spread a symbol over its neighbours, and edges are not exact.
		length = int(float64(end)*a.step - 2*k.signal.Symbol)
	default:
		available := make([]int, len(specimens))
		for i, b := range specimens {
			available[i] = min(b.To-k.signal.anchor(b.Burst), most)
		}
		length = dsp.Quantile(available, 0.1)
	}
	if length < minShared {
		return 0
	}
	return length
}

// FirstDeviceBit returns how far past a region's anchor the first bit lies that
// tells the devices apart, or -1 if none does. devices numbers each burst's.
func (s *Signal) FirstDeviceBit(t kernels.Tier, bursts []*burst.Burst, devices []int) int {
	return newTracker(t, s).firstDeviceBit(s.specimens(t, analytic(t, bursts), devices))
}

func (k tracker) firstDeviceBit(specimens []specimen) int {
	a := k.agreement(specimens, maxHead)
	// Data that changes from burst to burst makes the medians of a few differ too.
	point := a.firstRun(func(point int) bool { return a.devicesDiffer(point) && a.strayShare(point) < 0.125 })
	if point == a.points {
		return -1
	}
	return int(float64(point) * a.step)
}

// strayShare returns the share of the bursts that are unlike their own device's others at a point.
func (a *agreement) strayShare(point int) float64 {
	strays := 0
	for _, tracks := range a.byDevice {
		own, _ := typical(tracks, point)
		for _, track := range tracks {
			if point < len(track) && dsp.Norm(track[point]-own) > differentBits*differentBits {
				strays++
			}
		}
	}
	return float64(strays) / float64(len(a.tracks))
}
