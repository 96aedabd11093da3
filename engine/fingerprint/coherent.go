package fingerprint

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

const (
	// fullBand is the symbol length under which a signal fills the recorded band.
	// A fraction of a sample's delay then changes a track as much as a bit does.
	fullBand = 2.5
	// coherentWindow is how many symbols coherence is measured over.
	coherentWindow = 16
	// A burst is aligned by its first symbols. Within one sweep a delay looks like
	// a carrier, so a longer start is tried too.
	shortStart, longStart = 48, 384
	// lostCoherence lies between what chance gives and what half a sample's delay leaves.
	lostCoherence = 0.45
)

// follower measures, along a burst, how well it keeps to a guide's waveform.
type follower struct {
	matcher
	guide []complex64
	step  int // a quarter of the window
}

// lead makes a burst the guide, if it is long enough.
func (f *follower) lead(t kernels.Tier, s *Signal, b *burst.Burst, most int, symbols float64) bool {
	from := s.anchor(b)
	edge, _ := b.On(s.edgeHead())
	start := edge - from + int(symbols*s.Symbol)
	f.guide, f.step = make([]complex64, min(b.To-from, most)), int(coherentWindow*s.Symbol/4)
	if len(f.guide) < 4*f.step {
		return false
	}
	t.Mix(f.guide, b.Samples[from:][:len(f.guide)], b.DC, 0)
	f.design(t, s, f.guide[:min(start, len(f.guide))])
	return true
}

// follow returns the coherence of each window, from 0 to 1, or nothing if the burst does not begin like the guide.
func (f *follower) follow(b *burst.Burst) []float64 {
	if f.lay(b) != nil {
		return nil
	}
	from := f.signal.anchor(b) + f.lag
	x := make([]complex64, max(min(len(f.guide), b.To-from), 0))
	lead := min(max(-from, 0), len(x))
	f.tier.Mix(x[lead:], b.Samples[max(from, 0):][:len(x)-lead], b.DC, -f.carrier)
	var coherences []float64
	for at := 0; at+4*f.step <= len(x); at += f.step {
		own, guide := x[at:at+4*f.step], f.guide[at:at+4*f.step]
		coherences = append(coherences, cmplx.Abs(f.tier.Correlate(own, guide))/math.Sqrt(dsp.Energy(f.tier, own)*dsp.Energy(f.tier, guide)+1e-300))
	}
	return coherences
}

// coherentLength is sharedLength for signals that a track cannot follow. It
// ends where a third of the bursts lose the guide, or nearly all of one device's.
func (s *Signal) coherentLength(t kernels.Tier, bursts []*burst.Burst, devices []int, most int, startSymbols float64) int {
	var guide *burst.Burst
	var f follower
	best := 0.0
	for _, candidate := range dsp.Spread(bursts, 7) {
		if f.lead(t, s, candidate, most, startSymbols) {
			kept := medianOf(dsp.Spread(bursts, 15), func(b *burst.Burst) (sum float64) {
				for _, coherence := range f.follow(b) {
					sum += max(coherence-lostCoherence, 0)
				}
				return sum
			})
			if kept > best {
				guide, best = candidate, kept
			}
		}
	}
	if guide == nil {
		return 0
	}
	f.lead(t, s, guide, most, startSymbols)
	byDevice, available := make([][][]float64, slices.Max(devices)+1), make([]int, len(bursts))
	for i, b := range bursts {
		byDevice[devices[i]], available[i] = append(byDevice[devices[i]], f.follow(b)), min(b.To-s.anchor(b), len(f.guide))
	}
	all, length := slices.Concat(byDevice...), dsp.Quantile(available, 0.1)
	edge, _ := guide.On(s.edgeHead())
	for window := (edge - s.anchor(guide)) / f.step; (window+4)*f.step <= length; window++ {
		// A sweep's wrap loses the guide for a moment, and data for longer.
		if lostShare(all, window) > 0.3 && (lostShare(all, window+5) > 0.3 || lostShare(all, window) > 0.6) ||
			slices.ContainsFunc(byDevice, func(own [][]float64) bool { return lostShare(own, window) > 0.8 }) {
			length = window * f.step
		}
	}
	turnOn := (edge - s.anchor(guide) + int(shortStart*s.Symbol)) / f.step
	length = min(length, f.step*firstParting(byDevice, turnOn, length/f.step+1))
	if length < minShared {
		return 0
	}
	return length
}

func lostShare(bursts [][]float64, window int) (share float64) {
	for _, coherences := range bursts {
		if window >= len(coherences) || coherences[window] < lostCoherence {
			share += 1 / float64(len(bursts))
		}
	}
	return share
}

// firstParting returns the window from which the devices keep to the guide
// unequally for a while, or the last. That is how a few differing bits show among many.
func firstParting(byDevice [][][]float64, first, last int) int {
	const apart, lasting = 0.07, 12
	// Each burst has its own level, from its delay and its noise.
	change := func(coherences []float64, from int) float64 {
		return stat.Mean(coherences[from:from+lasting], nil) - stat.Mean(coherences[:from], nil)
	}
	for from := max(first, 1); from < last; from++ {
		var changes []float64
		for _, own := range byDevice {
			if own = slices.DeleteFunc(slices.Clone(own), func(c []float64) bool { return len(c) < from+lasting }); len(own) > 2 {
				changes = append(changes, medianOf(own, func(c []float64) float64 { return change(c, from) }))
			}
		}
		if len(changes) > 1 && slices.Max(changes)-dsp.Quantile(changes, 0.1) > apart {
			return from
		}
	}
	return last
}
