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

// unit sums up a few blocks.
type unit struct {
	peak    int32 // the bits of its loudest block's energy
	stirred bool
}

// slicer finds where a page's averaged power is above its threshold.
type slicer struct {
	tier    kernels.Tier
	profile Profile
	// overFloor and reach are the profile's.
	overFloor float32
	reach     int

	cleaned       []complex64
	cleanedBlocks []kernels.Moments
	lastBlocks    [unitBlocks]kernels.Moments
	units         []unit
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
	units := dsp.Resize(&s.units, (len(v.blocks)+unitBlocks-1)/unitBlocks)
	offset, i, q := blockLength*dsp.Norm(v.dc), -2*real(v.dc), -2*imag(v.dc)
	energy := func(b *kernels.Moments) float32 {
		return b.Energy + offset + (float32(i*real(b.Sum)) + float32(q*imag(b.Sum)))
	}
	loud, raised := 1.6*blockLength*v.floor, max(1.25, 0.8*s.overFloor)*unitLength*v.floor
	for u := range units {
		var blocks *[unitBlocks]kernels.Moments
		if rest := v.blocks[u*unitBlocks:]; len(rest) >= unitBlocks {
			blocks = (*[unitBlocks]kernels.Moments)(rest)
		} else {
			blocks = &s.lastBlocks
			clear(blocks[copy(blocks[:], rest):])
		}
		a, b, c, d := energy(&blocks[0]), energy(&blocks[1]), energy(&blocks[2]), energy(&blocks[3])
		// Powers order as their bits do, and integers compare with no branch.
		peak := max(asInt(a), asInt(b), asInt(c), asInt(d), 0)
		units[u] = unit{peak: peak, stirred: peak > asInt(loud) || (a+b)+(c+d) > raised}
		anyStirred = anyStirred || units[u].stirred
	}
	return anyStirred
}

func asInt(x float32) int32 { return int32(math.Float32bits(x)) }

// threshold lies above the noise, and midway in decibels to a strong pulse
// nearby, so that edges do not move with gain and litter stays out of a burst.
func (s *slicer) threshold(v *view, at int) float32 {
	var loudest int32
	for _, u := range s.around(at, s.reach) {
		loudest = max(loudest, u.peak)
	}
	peak := math.Float32frombits(uint32(loudest)) / blockLength
	midway := 0.7 * float32(math.Sqrt(float64(v.floor)*float64(peak)))
	return math.Float32frombits(uint32(max(asInt(s.overFloor*v.floor), asInt(midway), asInt(peak/64))))
}

func (s *slicer) around(at, reach int) []unit {
	return s.units[max(at-reach, 0):min(at+reach+1, len(s.units))]
}

// verdict is what the slicer says of a unit: a bit for each of its cells that is above a threshold.
type verdict struct {
	cells     [1]uint64
	threshold float32
}

// slice judges each unit of the page at start.
func (s *slicer) slice(v view, start int64, page *[pageUnits]verdict) {
	clear(page[:])
	if !s.survey(v) {
		return
	}
	firstUnit, cells := int(start-v.first)/unitLength, unitLength/s.profile.cellLength()
	units, near := min(pageUnits, len(s.units)-firstUnit), s.profile.Window/(2*unitLength)+1
	active := func(u int) bool {
		return u < units && slices.ContainsFunc(s.around(firstUnit+u, near), func(u unit) bool { return u.stirred })
	}
	for from := 0; from < units; from++ {
		to := from
		for active(to) {
			to++
		}
		if to == from {
			continue
		}
		sums := s.movingSums(v, (firstUnit+from)*unitLength, (firstUnit+to)*unitLength)
		for u := from; u < to; u++ {
			page[u].threshold = s.threshold(&v, firstUnit+u)
			s.tier.Above(page[u].cells[:], sums[(u-from)*cells:][:cells], page[u].threshold*float32(s.profile.Window))
		}
		from = to
	}
}

var windowOfCells = [...]float32{1, 1, 1, 1}

// movingSums returns the power summed over a window about each cell of samples[from:to].
func (s *slicer) movingSums(v view, from, to int) []float32 {
	cell := s.profile.cellLength()
	low, high := from-3*cell/2, to+3*cell/2
	sums, spare := dsp.Resize(&s.power, high-low), dsp.Resize(&s.summed, (high-low)/2)
	inside := v.samples[max(low, 0):min(high, len(v.samples))]
	lead := max(-low, 0)
	clear(sums[:lead])
	clear(sums[lead+len(inside):])
	s.tier.Power(sums[lead:], inside, v.dc)
	for width := 1; width < cell; width *= 2 {
		s.tier.PairSums(spare, sums)
		sums, spare = spare[:len(sums)/2], sums
	}
	s.tier.Filter(spare, sums, windowOfCells[:], 1)
	return spare
}
