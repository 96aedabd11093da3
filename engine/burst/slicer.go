package burst

import (
	"math"
	"math/bits"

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
	// overFloor and reach are the profile's.
	overFloor float32
	reach     int

	view          view
	cleaned       []complex64
	cleanedBlocks []kernels.Moments
	lastBlocks    [unitBlocks]kernels.Moments
	peaks, totals []float32 // as survey leaves them
	stirred       [2]uint64
	overNoise     [pageUnits]uint64
	power, summed []float32
}

// look returns the view of tape.samples[from:to], where from starts a unit.
func (s *slicer) look(p *tape, from, to int, floor *quiet) *view {
	v := &s.view
	*v = view{first: p.first + int64(from), samples: p.samples[from:to], dc: floor.dc, floor: floor.variance}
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

// survey notes the energy of each unit, and of its loudest block.
func (s *slicer) survey(v *view) {
	whole, count := len(v.blocks)/unitBlocks, (len(v.blocks)+unitBlocks-1)/unitBlocks
	s.tier.GroupEnergies(dsp.Resize(&s.peaks, count), dsp.Resize(&s.totals, count), v.blocks, v.dc)
	if whole < count {
		clear(s.lastBlocks[copy(s.lastBlocks[:], v.blocks[whole*unitBlocks:]):])
		s.tier.GroupEnergies(s.peaks[whole:], s.totals[whole:], s.lastBlocks[:], v.dc)
	}
}

// active returns a bit for each of a page's units whose window reaches one that stands out from the noise at all.
func (s *slicer) active(v *view, firstUnit int) uint64 {
	near := s.profile.Window/(2*unitLength) + 1
	from, to := max(firstUnit-near, 0), min(firstUnit+pageUnits+near, len(s.peaks))
	s.tier.Above(s.stirred[:1], s.peaks[from:to], 1.6*blockLength*v.floor)
	s.tier.Above(s.stirred[1:], s.totals[from:to], max(1.25, 0.8*s.overFloor)*unitLength*v.floor)
	units := s.stirred[0] | s.stirred[1]
	for range near {
		units |= units<<1 | units>>1
	}
	return units >> (firstUnit - from) & (1<<min(pageUnits, len(s.peaks)-firstUnit) - 1)
}

// asInt orders powers as they are, and integers compare with no branch.
func asInt(x float32) int32 { return int32(math.Float32bits(x)) }

// threshold lies above the noise, and midway in decibels to a strong pulse
// nearby, so that edges do not move with gain and litter stays out of a burst.
func (s *slicer) threshold(v *view, at int) float32 {
	var loudest int32
	for _, peak := range s.peaks[max(at-s.reach, 0):min(at+s.reach+1, len(s.peaks))] {
		loudest = max(loudest, asInt(peak))
	}
	peak := math.Float32frombits(uint32(loudest)) / blockLength
	midway := 0.7 * float32(math.Sqrt(float64(v.floor)*float64(peak)))
	return math.Float32frombits(uint32(max(asInt(s.overFloor*v.floor), asInt(midway), asInt(peak/64))))
}

// verdicts are what the slicer says of a page's units: a bit for each cell that is above its unit's threshold.
type verdicts struct {
	cells      [pageUnits]uint64
	thresholds [pageUnits]float32 // where a cell is set
}

// slice judges each unit of the page at start. Its cells are clear to begin with.
func (s *slicer) slice(v *view, start int64, page *verdicts) {
	s.survey(v)
	firstUnit, cells, window := int(start-v.first)/unitLength, unitLength/s.profile.cellLength(), float32(s.profile.Window)
	for active := s.active(v, firstUnit); active != 0; active &= active + active&-active {
		from := bits.TrailingZeros64(active)
		to := from + bits.TrailingZeros64(^(active >> from))
		sums := s.movingSums(v, (firstUnit+from)*unitLength, (firstUnit+to)*unitLength)
		// No threshold is under the noise's, which most units of noise do not reach.
		s.tier.Above(s.overNoise[:], sums, s.overFloor*v.floor*window)
		for u := from; u < to; u++ {
			if at := (u - from) * cells; s.overNoise[at/64]>>(at%64)<<(64-cells) != 0 {
				page.thresholds[u] = s.threshold(v, firstUnit+u)
				s.tier.Above(page.cells[u:], sums[at:][:cells], page.thresholds[u]*window)
			}
		}
	}
}

var windowOfCells = [...]float32{1, 1, 1, 1}

// movingSums returns the power summed over a window about each cell of samples[from:to].
func (s *slicer) movingSums(v *view, from, to int) []float32 {
	cell := s.profile.cellLength()
	low, high := from-3*cell/2, to+3*cell/2
	sums, spare, width := dsp.Resize(&s.power, high-low), dsp.Resize(&s.summed, (high-low)/2), 1
	inside := v.samples[max(low, 0):min(high, len(v.samples))]
	if len(inside) == len(sums) && cell >= kernels.GroupSamples {
		sums, width = sums[:len(sums)/kernels.GroupSamples], kernels.GroupSamples
		s.tier.GroupPowers(sums, inside, v.dc)
	} else {
		lead := max(-low, 0)
		clear(sums[:lead])
		clear(sums[lead+len(inside):])
		s.tier.Power(sums[lead:], inside, v.dc)
	}
	for ; width < cell; width *= 2 {
		s.tier.PairSums(spare, sums)
		sums, spare = spare[:len(sums)/2], sums
	}
	s.tier.Filter(spare, sums, windowOfCells[:], 1)
	return spare[:len(sums)-len(windowOfCells)+1]
}
