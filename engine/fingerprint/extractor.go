package fingerprint

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// ErrOutOfBand says that a burst lies outside the band that the model was trained in.
var ErrOutOfBand = errors.New("the burst is outside the model's band")

// Extractor follows a Plan from burst to burst, without allocating once it has
// seen the longest. It is not safe for concurrent use.
type Extractor struct {
	plan *Plan
	tier kernels.Tier

	length, traits, shapes, rfdnas int
	rfdna                          RFDNA // the plan's, with its defaults
	keyed                          keyedMeter
	matcher                        matcher
	channel                        []float32 // keeps the signal's band of a region, if that is narrow

	scratch  Scratch
	filterer dsp.Filterer
	complete burst.Burst // a real burst with its Q
	region   []complex64
	values   []float32
	counts   []uint32

	// postpone, if set, may take a region that is then not described. See Batcher.
	postpone func(region []complex64, stored *burst.Burst, from int) bool
}

// NewExtractor returns an Extractor for a valid plan, which must not change.
func NewExtractor(t kernels.Tier, p *Plan) *Extractor {
	e := &Extractor{plan: p, tier: t, length: len(p.Names()), traits: len(p.namesOf(WithTraits)), shapes: len(p.namesOf(WithShape))}
	e.rfdna, e.rfdnas = p.RFDNA.withDefaults(), p.RFDNA.Len()
	if !p.NeedsSignal() {
		return e
	}
	s := &p.Signal
	if s.Keyed() {
		e.keyed.design(t, s)
	} else if len(s.Reference) > 0 {
		e.matcher.design(t, s, s.Reference)
	}
	if band := max(s.Band, 2*math.Pi/s.Symbol); s.Keyed() && p.Region.Kind == Shared && band < math.Pi/4 {
		e.channel = dsp.LowPass(band, 3*band)
	}
	return e
}

// Len returns the number of features.
func (e *Extractor) Len() int { return e.length }

// Extract writes a burst's fingerprint to dst. If it has none, the error says
// why, and all is NaN. A single NaN is a trait that this burst cannot show.
func (e *Extractor) Extract(dst []float64, b *burst.Burst) error {
	err := e.extract(dst, b, true)
	if err != nil {
		return blank(dst, err)
	}
	return nil
}

// ExtractHead is Extract for what Plan.Head kept. It leaves keyed traits as they are in dst.
func (e *Extractor) ExtractHead(dst []float64, head *burst.Burst) error {
	return e.extract(dst, head, false)
}

func (e *Extractor) extract(dst []float64, stored *burst.Burst, whole bool) error {
	switch {
	case stored.OutOfBand:
		return ErrOutOfBand
	case stored.To-stored.From < 2:
		return ErrTooShort
	}
	b := stored
	if b.Real && (e.plan.NeedsSignal() || e.plan.Features.Has(WithRFDNA)) {
		b = &e.complete
		if addQuadrature(e.tier, &e.filterer, b, stored); e.plan.Region.Kind == Whole {
			b.DC = dsp.Mean(stored.Samples)
			e.tier.Mix(b.Samples, b.Samples, -b.DC, 0)
		}
	}
	if e.traits+e.shapes > 0 && (whole || !e.plan.Signal.Keyed()) {
		if err := e.measureTraits(dst[:e.traits], dst[e.traits:][:e.shapes], b); err != nil {
			return err
		}
	} else if whole && e.plan.ChecksKind {
		if err := e.checkKind(b); err != nil {
			return err
		}
	}
	if !e.plan.UsesRegion() {
		return nil
	}
	from, to := e.plan.Locate(b)
	if to > len(b.Samples) {
		return ErrTooShort
	}
	region := e.condition(b, from, to)
	if e.postpone != nil && e.postpone(region, stored, from) {
		return nil
	}
	return e.describe(dst[e.traits+e.shapes:], region, stored, from)
}

// checkKind says why a burst from a continuous recording is not the plan's signal.
func (e *Extractor) checkKind(b *burst.Burst) error {
	s := &e.plan.Signal
	switch {
	case b.Noise == 0 || !e.plan.NeedsSignal():
		return nil
	case s.Keyed():
		return e.keyed.measure(b)
	case len(s.Reference) > 0:
		return e.matcher.lay(b)
	}
	return nil
}

func (e *Extractor) measureTraits(traits, shape []float64, b *burst.Burst) error {
	s := &e.plan.Signal
	switch {
	case s.Keyed():
		err := e.keyed.measure(b)
		copy(traits, e.keyed.traits[:])
		return err
	case len(s.Reference) == 0:
		from, to := b.On(s.edgeHead())
		traits[traitCarrier] = s.findCenter(e.tier, b.Samples[from:to], b.DC)
		return nil
	}
	if err := e.matcher.lay(b); err != nil {
		return err
	}
	if len(traits) > 0 {
		e.matcher.traits(traits)
	}
	e.matcher.shape(shape)
	return nil
}

// condition returns a region without the receiver's offset, and without the noise beside a narrow signal.
func (e *Extractor) condition(b *burst.Burst, from, to int) []complex64 {
	if e.plan.Region.Kind == Whole {
		return b.Samples[from:to]
	}
	low, high := max(from-len(e.channel)/2, 0), min(to+len(e.channel)/2, len(b.Samples))
	x := dsp.Resize(&e.region, high-low)
	e.tier.Mix(x, b.Samples[low:high], b.DC, 0)
	if e.channel != nil {
		center := e.plan.Signal.findCenter(e.tier, x, 0)
		e.tier.Mix(x, x, 0, -center)
		e.filterer.Complex(e.tier, x, x, e.channel)
		e.tier.Mix(x, x, 0, center)
	}
	return x[from-low : to-low]
}

// describe writes the features of a region, which begins at from in the stored burst.
func (e *Extractor) describe(dst []float64, region []complex64, stored *burst.Burst, from int) error {
	p := e.plan
	if p.Features.Has(WithRFDNA) {
		if err := e.rfdna.extractOrBlank(e.tier, dst[:e.rfdnas], region, &e.scratch); err != nil {
			return err
		}
		dst = dst[e.rfdnas:]
	}
	if !p.Features.Has(WithHistogram | WithEntropy) {
		return nil
	}
	// A real burst gives its own values, and a complex one its envelope.
	values := dsp.Resize(&e.values, len(region))
	if stored.Real {
		for i, v := range stored.Samples[from:][:len(region)] {
			values[i] = real(v)
		}
	}
	var histogramErr, entropyErr error
	if p.Features.Has(WithHistogram) {
		counts := dsp.Resize(&e.counts, p.Histogram.Len())
		if stored.Real {
			histogramErr = p.Histogram.Count(e.tier, counts, values)
		} else {
			histogramErr = p.Histogram.CountEnvelope(e.tier, counts, region, &e.scratch)
		}
		for i, count := range counts {
			dst[i] = float64(count)
		}
	}
	switch {
	case !p.Features.Has(WithEntropy):
	case stored.Real:
		dst[len(dst)-1], entropyErr = p.Entropy.Measure(e.tier, values, &e.scratch)
	default:
		dst[len(dst)-1], entropyErr = p.Entropy.MeasureEnvelope(e.tier, region, &e.scratch)
	}
	return cmp.Or(histogramErr, entropyErr)
}

// NoiseShare returns the share of white noise that reaches the traits.
func (s *Signal) NoiseShare() float64 {
	if !s.Keyed() {
		return 1
	}
	var b baseband
	b.design(s)
	return b.keptShare()
}

var quarterBand = sync.OnceValue(dsp.QuarterBand)

// addQuadrature copies a real burst, and gives it the Q that leaves only positive frequencies.
func addQuadrature(t kernels.Tier, f *dsp.Filterer, dst, b *burst.Burst) {
	b.CopyTo(dst)
	t.Mix(dst.Samples, dst.Samples, dsp.Mean(b.Samples), 0)
	f.Analytic(t, dst.Samples, quarterBand())
	dst.DC, dst.Noise, dst.Real = 0, 2*b.Noise, false
}

// analytic returns the bursts with a Q for each real one.
func analytic(t kernels.Tier, bursts []*burst.Burst) []*burst.Burst {
	var f dsp.Filterer
	bursts = slices.Clone(bursts)
	for i, b := range bursts {
		if b.Real {
			bursts[i] = new(burst.Burst)
			addQuadrature(t, &f, bursts[i], b)
		}
	}
	return bursts
}
