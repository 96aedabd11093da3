package burst

import (
	"math"

	"github.com/rfprint/rfprint/engine/internal/dsp"
)

// LeadingEdge returns where the amplitude of x first reaches half of its level,
// the -6 dB point of Bihl et al. (2020). x begins at or before the turn-on, and
// its level is taken from all of it, so pass little more than the preamble. dc
// is the receiver's offset, and noise its power, or zero.
func LeadingEdge(x []complex64, dc complex64, noise float32) int {
	return Rise(x, dc, halfAmplitude(Level(x, dc), noise))
}

// halfAmplitude returns the power at -6 dB, raised toward the midpoint when noise would reach that.
func halfAmplitude(level, noise float32) float32 {
	return noise + max(level-noise, 0)*max(0.25, min(2*noise/level, 0.45))
}

// Level returns the power of x while it is on: the mean of the stretches that
// reach a quarter of the power of the loudest.
func Level(x []complex64, dc complex64) float32 {
	const stretches, longest = 64, 64
	var sums [stretches]float32
	stride := max((len(x)+stretches-1)/stretches, min(4, len(x)), 1)
	count, length := len(x)/stride, min(stride, longest)
	var loudest float32
	for s := range count {
		var sum float32
		for _, v := range x[s*stride:][:length] {
			sum += dsp.Norm(v - dc)
		}
		if sums[s] = sum; sum > loudest {
			loudest = sum
		}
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
	return min(quietRun(x, 0, 1, dc, level), max(len(x)-1, 0))
}

// quietRun counts the samples that stay under a level, walking from an index.
func quietRun(x []complex64, from, step int, dc complex64, level float32) int {
	const decisive = 24 // times the level: more than noise under it ever adds up to
	quiet, excess := 0, float32(0)
	for n := range x {
		// Go's min of floats looks for NaN, at several times the cost.
		power := math.Float32frombits(uint32(min(asInt(dsp.Norm(x[from+n*step]-dc)), asInt(4*level))))
		if excess += power - level; excess <= 0 {
			quiet, excess = n+1, 0
		} else if excess > decisive*level {
			break
		}
	}
	return quiet
}

// On returns the part of Samples from the burst's -6 dB leading edge to its end,
// without the silence that a ready-cut burst may hold. The level is that of the first head samples.
func (b *Burst) On(head int) (from, to int) {
	from, to = b.From, b.To
	if b.ReadyCut {
		body := b.Body()
		level := halfAmplitude(Level(body, b.DC), b.Noise)
		if lead := quietRun(body, 0, 1, b.DC, level); lead < len(body) {
			from, to = from+lead, to-min(quietRun(body, len(body)-1, -1, b.DC, level), len(body)-lead-1)
		}
	}
	early := max(from-head/8, 0)
	if b.ReadyCut {
		early = max(early, b.From)
	}
	return early + LeadingEdge(b.Samples[early:min(from+head, to)], b.DC, b.Noise), to
}
