package fingerprint

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// minTransient keeps enough samples in a fast turn-on to say something of it.
const minTransient = 32

// LearnSignal describes a sample of bursts, of which there must be at least
// one. devices numbers the sender of each, and tells bits from hardware.
func LearnSignal(t kernels.Tier, bursts []*burst.Burst, devices []int) Signal {
	bursts = analytic(t, bursts)
	width := medianOf(dsp.Spread(bursts, 25), func(b *burst.Burst) float64 {
		centred := make([]complex64, min(b.To-b.From, 1<<16))
		t.Mix(centred, b.Body()[:len(centred)], b.DC, 0)
		return dsp.OccupiedWidth(centred)
	})
	s, keyed := learnKeying(t, dsp.Spread(bursts, 48), width)
	if !keyed {
		// A keyed carrier is narrower than its pulses are short, so a burst is taken to have many symbols.
		longest := max(float64(dsp.Quantile(lengthsOf(bursts), 0.5))/128, 6)
		s = Signal{Kind: Other, Symbol: min(2*math.Pi/width, longest), Band: min(width, math.Pi)}
	}
	specimens := measurable(s.specimens(t, bursts, devices))
	bursts, _ = unzip(specimens)
	// Bursts with silence around them have edges as good as those that are detected.
	if !slices.ContainsFunc(bursts, func(b *burst.Burst) bool { return !b.ReadyCut || b.Noise > 0 }) {
		s.learnCut(t, dsp.Spread(specimens, 100))
	}
	s.Transient = s.settlingTime(bursts)
	s.learnShared(t, specimens, int(min(2048*s.Symbol, maxHead)))
	if s.Abrupt && s.Shared == 0 {
		s.Transient = min(dsp.Quantile(lengthsOf(bursts), 0.1), maxHead)
		if bit := newTracker(t, &s).firstDeviceBit(specimens); bit >= 0 {
			s.Transient = min(s.Transient, max(bit-int(2*s.Symbol), minShared))
		}
	}
	return s
}

func lengthsOf(bursts []*burst.Burst) (lengths []int) {
	for _, b := range bursts {
		lengths = append(lengths, b.To-b.From)
	}
	return lengths
}

// learnCut finds how ready-cut bursts begin.
func (s *Signal) learnCut(t kernels.Tier, specimens []specimen) {
	bursts, _ := unzip(specimens)
	lead := medianOf(bursts, func(b *burst.Burst) float64 { return float64(s.anchor(b) - b.From) })
	var first, all float64
	for _, b := range bursts {
		power := dsp.Energy(t, b.Body())/float64(b.To-b.From) + 1e-60
		first, all = first+dsp.Energy(t, b.Body()[:min(b.To-b.From, 2)])/2/power, all+1
	}
	s.Abrupt = first > 0.5*all
	if s.FromStart = s.Abrupt && !s.Keyed() || lead < 16+16*s.Symbol && s.comeAligned(t, specimens); s.FromStart && !s.Abrupt {
		s.Lead = min(int(lead), maxHead)
	}
}

// Narrow returns the signal with its shared part cut short of any bit that differs among these bursts.
func (s Signal) Narrow(t kernels.Tier, bursts []*burst.Burst, devices []int) Signal {
	narrowed := s
	if s.Shared > 0 {
		narrowed.learnShared(t, s.specimens(t, analytic(t, bursts), devices), s.Shared)
	}
	if narrowed.Shared == s.Shared {
		return s
	}
	return narrowed
}

func (s *Signal) learnShared(t kernels.Tier, specimens []specimen, most int) {
	bursts, devices := unzip(specimens)
	s.Shared = 0
	if s.Symbol >= fullBand {
		s.Shared = newTracker(t, s).sharedLength(specimens, most)
	}
	// Rows that come aligned may differ in their turn-on by as much as bits do.
	if s.Shared == 0 && !s.Keyed() && (s.Symbol < fullBand || s.FromStart) {
		s.Shared = s.coherentLength(t, bursts, devices, most, shortStart)
		if long := s.coherentLength(t, bursts, devices, most, longStart); float64(long) >= longStart*s.Symbol {
			s.Shared = max(s.Shared, long)
		}
	}
	if s.Shared > 0 && s.Abrupt {
		s.Transient = s.Shared
	} else if s.Shared > 0 {
		s.Transient = min(s.Transient, s.Shared)
	}
	if s.Keyed() {
		return
	}
	s.Reference, s.Carriers = nil, []float64{0}
	if s.Shared > 0 {
		s.Reference, s.Carriers[0] = learnReference(t, s, dsp.Spread(bursts, 200))
	}
}

// comeAligned reports whether ready-cut bursts are as alike from their first
// samples as from their leading edges.
func (s Signal) comeAligned(t kernels.Tier, specimens []specimen) bool {
	likeness := func(fromStart bool) float64 {
		s.FromStart = fromStart
		k := newTracker(t, &s)
		tracks, _ := k.tracks(specimens, 2*s.edgeHead()+int(32*s.Symbol))
		return k.alignAll(tracks, 0)
	}
	return likeness(true) > likeness(false)-0.05
}

// settlingTime returns the median time from leaving the noise to nearly full power.
func (s *Signal) settlingTime(bursts []*burst.Burst) int {
	time := medianOf(dsp.Spread(bursts, 100), func(b *burst.Burst) float64 {
		start, level := s.turnOn(b)
		end := start + 2*s.edgeHead()
		if s.Kind == OOK {
			edge, _ := b.On(s.edgeHead())
			end = edge + int(s.Symbol) // the first pulse may end there
		}
		return float64(burst.Rise(b.Samples[start:max(min(end, b.To), start)], b.DC, 0.8*level))
	})
	return min(max(int(time), minTransient), maxHead)
}
