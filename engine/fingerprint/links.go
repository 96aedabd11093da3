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
func (f *toneFitter) link(s *slicer, c *clock, traits *[traitCount]float64) (miss float64) {
	carrier, deviation := traits[traitCarrier], traits[traitDeviation]
	f.tones = f.tones[:0]
	var last run
	var from int
	var lastOff, misses float64
	for i, r := range c.runs {
		middle := s.edges[i] + r.length/2
		to := int(middle + 0.5)
		off := r.sign * (float64(to) - middle)
		if last.symbols > 0 && r.symbols > 0 && to > from {
			var turned float32
			for _, step := range s.steps[from:to] {
				turned += step
			}
			span, lean := float64(to-from), (last.sign*last.symbols+r.sign*r.symbols)*c.symbol/2+off-lastOff
			turns := (float64(turned) - carrier*span - deviation*lean) / (2 * math.Pi)
			miss := 2 * math.Pi * (turns - math.RoundToEven(turns))
			next := tone{frequency: miss / span, weight: span}
			next.terms[termCarrier], next.terms[termDrift], next.terms[termDeviation] = 1, float64(from+to), lean/span
			f.tones, misses = append(f.tones, next), misses+math.Abs(miss)
		}
		last, from, lastOff = r, to, off
	}
	terms, settle, ok := f.solve()
	if !ok {
		return math.Pi / 2
	}
	traits[traitCarrier], traits[traitDrift], traits[traitSettle] = dsp.Wrap(carrier+terms[termCarrier]), terms[termDrift], settle
	return misses / float64(len(f.tones))
}
