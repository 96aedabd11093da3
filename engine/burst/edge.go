package burst

import "github.com/rfprint/rfprint/engine/internal/dsp"

// LeadingEdge returns where the amplitude of x first reaches half of its level,
// the -6 dB point of Bihl et al. (2020). x begins at or before the turn-on, and
// its level is taken from all of it, so pass little more than the preamble. dc
// is the receiver's offset, and noise its power, or zero.
func LeadingEdge(x []complex64, dc complex64, noise float32) int {
	return Rise(x, dc, noise+max(Level(x, dc)-noise, 0)*max(0.25, min(2*noise/Level(x, dc), 0.45)))
}

// Level returns the power of x while it is on: the mean of the stretches that
// reach half the power of the loudest.
func Level(x []complex64, dc complex64) float32 {
	const stretches = 64
	var sums [stretches]float32
	length := max((len(x)+stretches-1)/stretches, min(4, len(x)), 1)
	count := len(x) / length
	var loudest float32
	for s := range count {
		for _, v := range x[s*length : (s+1)*length] {
			sums[s] += dsp.Norm(v - dc)
		}
		loudest = max(loudest, sums[s])
	}
	var total, on float32
	for _, sum := range sums[:count] {
		if sum >= loudest/4 {
			total, on = total+sum, on+1
		}
	}
	return total / max(on, 1) / float32(length)
}

// Rise returns where the power of x rises through a level for good. It sums the
// excess over the level, so no single noisy sample decides.
func Rise(x []complex64, dc complex64, level float32) int {
	const decisive = 24 // times the level: more than noise under it ever adds up to
	edge, excess := 0, float32(0)
	for i, v := range x {
		if excess += min(dsp.Norm(v-dc), 4*level) - level; excess <= 0 {
			edge, excess = i+1, 0
		} else if excess > decisive*level {
			break
		}
	}
	return min(edge, max(len(x)-1, 0))
}
