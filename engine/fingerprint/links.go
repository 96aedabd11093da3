package fingerprint

import (
	"math"

	"github.com/rfprint/rfprint/engine/internal/dsp"
)

// link refines the carrier of FSK whose phase never jumps. It follows the phase
// from the middle of each run to the middle of the next, where shaping cancels.
// An error at one middle lengthens one link as much as it shortens another, so
// the whole burst is the baseline, and noise and clipping matter far less.
//
// It returns the typical miss of a link in radians, which is π/2 if the phase does jump.
func (f *toneFitter) link(z []complex64, s *slicer, c *clock, traits *[traitCount]float64) (miss float64) {
	carrier, deviation := traits[traitCarrier], traits[traitDeviation]
	middleOf := func(run int) float64 { return (s.edges[run] + s.edges[run+1]) / 2 }
	for i := range dsp.Resize(&f.middles, len(c.runs)) {
		f.middles[i] = z[int(middleOf(i)+0.5)]
	}
	f.tier.PhaseSteps(dsp.Resize(&f.turns, len(c.runs)-1), f.middles)

	// Links are fitted a few at a time, which loses nothing, since their errors cancel.
	f.tones = f.tones[:0]
	var chain tone
	links, chained, perChain := 0, 0, min(max(len(c.runs)/32, 1), 4)
	var last run
	var from int
	var lastOff, misses float64
	for i, r := range c.runs {
		middle := middleOf(i)
		to := int(middle + 0.5)
		off := r.sign * (float64(to) - middle)
		if last.symbols > 0 && r.symbols > 0 && to > from {
			span, lean := float64(to-from), (last.sign*last.symbols+r.sign*r.symbols)*c.symbol/2+off-lastOff
			turns := (float64(f.turns[i-1]) - carrier*span - deviation*lean) * (0.5 / math.Pi)
			miss := 2 * math.Pi * (turns - math.RoundToEven(turns))
			chain.frequency, chain.weight, chain.side = chain.frequency+miss, chain.weight+span, chain.side+lean
			chain.time += span * float64(from+to)
			links, chained, misses = links+1, chained+1, misses+math.Abs(miss)
		}
		if chained == perChain || chained > 0 && (r.symbols == 0 || i == len(c.runs)-1) {
			mean := 1 / chain.weight
			f.tones = append(f.tones, tone{frequency: chain.frequency * mean, weight: chain.weight, time: chain.time * mean, side: chain.side * mean})
			chain, chained = tone{}, 0
		}
		last, from, lastOff = r, to, off
	}
	terms, settle, ok := f.solve()
	if !ok {
		return math.Pi / 2
	}
	traits[traitCarrier], traits[traitDrift], traits[traitSettle] = dsp.Wrap(carrier+terms[termCarrier]), terms[termDrift], settle
	return misses / float64(links)
}
