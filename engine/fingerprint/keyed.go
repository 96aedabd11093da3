package fingerprint

import (
	"errors"
	"math"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// ErrOtherSignal says that a burst is not of the kind that was learned, or is too damaged to tell.
var ErrOtherSignal = errors.New("the burst is not the kind of signal that was learned")

// ErrTooWeak says that a burst is too near the noise, even in its own band.
var ErrTooWeak = errors.New("the burst is too weak to measure")

const (
	// The power of a burst over that of the noise in the band that is kept.
	leastSNR = 2.5
	clearSNR = 50

	clockSpan = 0.15 // how far a device's symbol length may be from the signal's
	minShare  = 0.7  // of the runs that must fit the grid
)

// keyedMeter measures the traits of an OOK or FSK burst over its whole length.
type keyedMeter struct {
	signal     *Signal
	tier       kernels.Tier
	baseband   baseband
	noiseShare float64
	slicer     slicer
	clock      clock
	tones      toneFitter
	traits     [traitCount]float64

	doubtful    bool    // the burst may be no more than a rise in the noise
	sweep, jump float64 // how far the frequency moves within a run, and the phase between two
}

func (k *keyedMeter) design(t kernels.Tier, s *Signal) {
	k.signal, k.tier, k.tones.tier, k.clock.usual = s, t, t, s.Runs
	k.baseband.design(s)
	k.noiseShare = k.baseband.keptShare()
	if s.Kind == OOK {
		k.noiseShare = min(k.noiseShare, 2/s.Symbol) // its smoother is narrower still
	}
	k.slicer.design(s.Kind, k.nominalSymbol())
}

func (k *keyedMeter) nominalSymbol() float64 { return k.signal.Symbol / float64(k.baseband.factor) }

// keying returns the samples to slice: OOK's first and last edges need some silence beside them.
func (k *keyedMeter) keying(b *burst.Burst) []complex64 {
	from, to := b.On(k.signal.edgeHead())
	if k.signal.Kind == OOK {
		room := int(k.signal.Symbol)/2 + 16
		return b.Samples[max(from-room, 0):min(to+room, len(b.Samples))]
	}
	return b.Samples[from:to]
}

// measure leaves a burst's traits in k.traits.
func (k *keyedMeter) measure(b *burst.Burst) error {
	x := k.keying(b)
	if float64(len(x)) < minEdges*k.signal.Symbol*(1-clockSpan) {
		return ErrTooShort
	}
	snr := float64(k.level(x, b.DC)/b.Noise-1) / k.noiseShare
	if snr < leastSNR {
		return ErrTooWeak
	}
	k.doubtful = snr < clearSNR
	center := k.signal.findCenter(k.tier, x, b.DC)
	if k.measureNear(x, b.DC, center) {
		return nil
	}
	for _, carrier := range k.signal.Carriers {
		if math.Abs(dsp.Wrap(carrier-center)) > k.signal.Band/4 && k.measureNear(x, b.DC, carrier) {
			return nil
		}
	}
	if k.doubtful {
		return ErrTooWeak
	}
	return ErrOtherSignal
}

// level returns a burst's power while it is on.
func (k *keyedMeter) level(x []complex64, dc complex64) float32 {
	if k.signal.Kind == OOK {
		return burst.Level(x, dc)
	}
	return float32(dsp.Energy(k.tier, x)/float64(len(x))) - dsp.Norm(dc)
}

// measureNear measures again if the filter turns out to have been off centre, which would bias the traits.
func (k *keyedMeter) measureNear(x []complex64, dc complex64, center float64) bool {
	if k.doubtful && k.isNoise(x, dc, center) || !k.measureAt(x, dc, center) {
		return false
	}
	slack := k.signal.Band / 20
	if k.signal.Kind == OOK {
		slack = math.Pi / 8 / float64(k.baseband.factor)
	}
	carrier := k.traits[traitCarrier]
	return !k.baseband.narrows() || math.Abs(dsp.Wrap(carrier-center)) < slack || k.measureAt(x, dc, carrier)
}

// isNoise slices two short stretches of FSK, to spare the work on all of it.
func (k *keyedMeter) isNoise(x []complex64, dc complex64, center float64) bool {
	length := int(24 * k.signal.Symbol)
	if k.signal.Kind != FSK || len(x) < 4*length {
		return false
	}
	for _, middle := range [...]int{len(x) / 4, 3 * len(x) / 4} {
		if k.slice(x[middle-length/2:][:length], dc, center); !k.clock.chatters(k.nominalSymbol()) {
			return false
		}
	}
	return true
}

func (k *keyedMeter) slice(x []complex64, dc complex64, center float64) []complex64 {
	z := k.baseband.take(k.tier, x, dc, center)
	k.slicer.slice(k.tier, z)
	k.clock.load(&k.slicer)
	return z
}

func (k *keyedMeter) measureAt(x []complex64, dc complex64, center float64) bool {
	z := k.slice(x, dc, center)
	if !k.hasTwoLevels() || k.clock.lock(k.nominalSymbol(), clockSpan) < minShare {
		return false
	}
	if k.clock.distrust(); !k.clock.fit() {
		return false
	}
	k.tones.measure(z, &k.slicer, &k.clock)
	if !k.tones.fit(&k.traits) {
		return false
	}
	if k.sweep = k.tones.sweep(); k.signal.Continuous {
		k.jump = k.tones.link(z, &k.slicer, &k.clock, &k.traits)
	}
	factor := float64(k.baseband.factor)
	for _, frequency := range [...]int{traitCarrier, traitDrift, traitSettle, traitChirp, traitDeviation} {
		k.traits[frequency] /= factor
	}
	k.traits[traitCarrier] = dsp.Wrap(center + k.traits[traitCarrier])
	k.traits[traitClock], k.traits[traitBias] = math.Log(k.clock.symbol*factor), k.clock.bias/k.clock.symbol
	return true
}

func (k *keyedMeter) hasTwoLevels() bool {
	return len(k.slicer.edges) >= minEdges && (k.signal.Kind == FSK || k.slicer.low < 0.6*k.slicer.high)
}
