package burst

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// view is a stretch of the tape as the threshold sees it: without padding, and
// with a steady neighbour cancelled.
type view struct {
	first   int64
	samples []complex64
	blocks  []kernels.Moments
	dc      complex64
	floor   float32
}

// slicer finds where a page's averaged power is above its threshold.
type slicer struct {
	tier    kernels.Tier
	profile Profile

	cleaned       []complex64
	cleanedBlocks []kernels.Moments
	peaks         []float32
	stirred       []bool
	power, summed []float32
}

// look returns the view of tape.samples[from:to], where from starts a unit.
func (s *slicer) look(p *tape, from, to int, floor quiet) view {
	v := view{first: p.first + int64(from), samples: p.samples[from:to], dc: floor.dc, floor: floor.variance}
	v.blocks = p.blocks[from/blockLength : (to+blockLength-1)/blockLength]
	if !floor.steady() && !p.padded(from, to) {
		return v
	}
	v.samples = append(s.cleaned[:0], v.samples...)
	s.cleaned = v.samples
	p.silencePadding(v.samples, from, floor.dc)
	if floor.steady() {
		v.whiten(floor.lag)
	}
	v.blocks = dsp.Resize(&s.cleanedBlocks, len(v.blocks))
	s.tier.BlockMoments(v.blocks, v.samples)
	return v
}

// whiten leaves of each sample what the one before it does not predict.
func (v *view) whiten(lag complex64) {
	turn := complex(real(lag), -imag(lag))
	for i := len(v.samples) - 1; i > 0; i-- {
		v.samples[i] -= v.dc + dsp.MulConj(v.samples[i-1]-v.dc, turn)
	}
	v.samples[0], v.dc = 0, 0
	// The floor's own estimate of lag is too rough to give the residue, so measure it.
	least := float32(math.Inf(1))
	for u := 0; u+unitLength <= len(v.samples); u += unitLength {
		if power := float32(dsp.Energy(kernels.Go, v.samples[u:u+unitLength])) / unitLength; power > 0 {
			least = min(least, power)
		}
	}
	v.floor = min(1.3*least, 2*v.floor*max(1-dsp.Norm(lag), 1e-4))
}

// survey notes each unit's loudest block, and whether it stands out from the noise at all.
func (s *slicer) survey(v view) (anyStirred bool) {
	units := (len(v.blocks) + unitBlocks - 1) / unitBlocks
	peaks, stirred := dsp.Resize(&s.peaks, units), dsp.Resize(&s.stirred, units)
	offset := dsp.Norm(v.dc)
	for u := range units {
		var peak, sum float32
		for _, b := range v.blocks[u*unitBlocks : min((u+1)*unitBlocks, len(v.blocks))] {
			power := (b.Energy-2*real(dsp.MulConj(b.Sum, v.dc)))/blockLength + offset
			if sum += power; power > peak {
				peak = power
			}
		}
		peaks[u] = peak
		stirred[u] = peak > 1.6*v.floor || sum > 1.25*unitBlocks*v.floor
		anyStirred = anyStirred || stirred[u]
	}
	return anyStirred
}

// threshold lies above the noise, and midway in decibels to a strong pulse
// nearby, so that edges do not move with gain and litter stays out of a burst.
func (s *slicer) threshold(v view, unit int) float32 {
	peak := slices.Max(around(s.peaks, unit, s.profile.reachUnits()))
	midway := 0.7 * float32(math.Sqrt(float64(v.floor)*float64(peak)))
	return max(s.profile.overFloor()*v.floor, midway, peak/64)
}

func around[T bool | float32](x []T, i, reach int) []T {
	return x[max(i-reach, 0):min(i+reach+1, len(x))]
}

// slice sets mask's bits, one for each sample of the page at start, and each unit's threshold.
func (s *slicer) slice(v view, start int64, mask *[pageLength / 64]uint64, thresholds *[pageUnits]float32) {
	clear(mask[:])
	if !s.survey(v) {
		return
	}
	firstUnit := int(start-v.first) / unitLength
	units := min(pageUnits, len(s.peaks)-firstUnit)
	active := func(u int) bool {
		return u < units && slices.Contains(around(s.stirred, firstUnit+u, s.profile.Window/(2*unitLength)+1), true)
	}
	for from := 0; from < units; from++ {
		to := from
		for active(to) {
			to++
		}
		if to == from {
			continue
		}
		sums := s.movingSums(v, (firstUnit+from)*unitLength, min((firstUnit+to)*unitLength, len(v.samples)))
		for u := from; u < to; u++ {
			thresholds[u] = s.threshold(v, firstUnit+u)
			unit := sums[(u-from)*unitLength : min((u-from+1)*unitLength, len(sums))]
			s.tier.Above(mask[u*unitLength/64:], unit, thresholds[u]*float32(s.profile.Window))
		}
		from = to
	}
}

var pair = []float32{1, 1}

// movingSums returns the power summed over a window about each of samples[from:to].
func (s *slicer) movingSums(v view, from, to int) []float32 {
	window := s.profile.Window
	low, high := from-window/2, to+window/2-1
	sums, spare := dsp.Resize(&s.power, high-low), dsp.Resize(&s.summed, high-low)
	inside := v.samples[max(low, 0):min(high, len(v.samples))]
	lead := max(-low, 0)
	clear(sums[:lead])
	clear(sums[lead+len(inside):])
	s.tier.Power(sums[lead:], inside, v.dc)
	for width := 1; width < window; width *= 2 {
		s.tier.Filter(spare, sums, pair, width)
		sums, spare = spare[:len(sums)-width], sums
	}
	return sums
}
