package fingerprint

import (
	"math"
	"math/bits"
	"slices"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// slicer demodulates a keyed burst into runs of two levels.
type slicer struct {
	kind     Kind
	smoother []float32
	filterer dsp.Filterer
	sorter   dsp.Sorter
	sample   [kernels.MaxRanks]float32
	masks    [3][]uint64 // where the track is above the middle less a margin, the middle, and the middle plus it

	smoothed  []complex64
	steps     []float32 // steps[i] is the turn of the phase from sample i to the next
	track     []float32
	low, high float32
	edges     []float64 // where the track crosses its middle
	firstHigh bool      // the run from the first edge to the second is high
}

func (s *slicer) design(kind Kind, symbol float64) { s.kind, s.smoother = kind, dsp.Hann(symbol/3) }

func (s *slicer) slice(t kernels.Tier, z []complex64) {
	if s.edges = s.edges[:0]; len(z) < minEdges {
		return
	}
	t.PhaseSteps(dsp.Resize(&s.steps, len(z)-1), z)
	if s.kind == OOK {
		s.filterer.Complex(t, dsp.Resize(&s.smoothed, len(z)), z, s.smoother)
		t.Magnitude(dsp.Resize(&s.track, len(z)), s.smoothed)
		s.findLevels(t)
		s.findEdges(t, 0)
	} else {
		s.filterer.Real(t, dsp.Resize(&s.track, len(s.steps)), s.steps, s.smoother)
		s.findLevels(t)
		s.findEdges(t, 0.5)
	}
}

// findLevels splits a sample of the track in two, and takes the middle of each
// part. For FSK it looks further out, since shaping keeps short runs from their tones.
func (s *slicer) findLevels(t kernels.Tier) {
	sample, outer := s.sample[:], 2
	if s.kind == FSK {
		sample, outer = sample[:96], 5 // both tones are common, unlike a sparse code's pulses
	}
	// Golden-ratio steps cannot fall into step with the symbols.
	for i, at := 0, uint32(0); i < len(sample); i, at = i+1, at+0x9e3779b9 {
		sample[i] = s.track[uint64(at)*uint64(len(s.track))>>32]
	}
	sample = s.sorter.Sorted(t, sample)
	s.low, s.high = sample[len(sample)/32], sample[len(sample)-1-len(sample)/32]
	for range 3 {
		split, _ := slices.BinarySearch(sample, (s.low+s.high)/2)
		s.low, s.high = sample[split/outer], sample[len(sample)-1-(len(sample)-split)/outer]
	}
}

// findEdges places an edge at the last crossing of the middle before the track is clearly past it.
func (s *slicer) findEdges(t kernels.Tier, offset float64) {
	const hysteresis = 0.13 // of the swing
	track, middle, margin := s.track, (s.low+s.high)/2, hysteresis*(s.high-s.low)
	if !(margin > 0) {
		return
	}
	for i := range s.masks {
		t.Above(dsp.Resize(&s.masks[i], (len(track)+63)/64), track, middle+float32(i-1)*margin)
	}
	high := s.masks[1][0] & 1
	wasAbove, crossed := high, 0
	s.firstHigh = high == 0
	for w, above := range s.masks[1] {
		// A high level starts past the upper margin and lasts while above the lower, as a carry does.
		lasts, starts, wasHigh := s.masks[0][w], s.masks[2][w], high
		var sum uint64
		sum, high = bits.Add64(lasts, starts, wasHigh)
		before := sum ^ lasts ^ starts
		changes, crossings := before^(before>>1|high<<63), above^(above<<1|wasAbove)
		if left := len(track) - 64*w; left < 64 {
			changes &= 1<<left - 1
		}
		for ; changes != 0; changes &= changes - 1 {
			at := crossed
			if earlier := crossings & (changes ^ (changes - 1)); earlier != 0 {
				at = 64*w + bits.Len64(earlier) - 1
			}
			s.edges = append(s.edges, offset+float64(at-1)+float64((middle-track[at-1])/(track[at]-track[at-1])))
		}
		if wasAbove = above >> 63; crossings != 0 {
			crossed = 64*w + bits.Len64(crossings) - 1
		}
	}
}

// squareness is 1 for a track that only ever sits on its two levels, 0.81 for a sine and 0.64 for noise.
func (s *slicer) squareness() float64 {
	var sum, squares float64
	for _, v := range s.track {
		away := math.Abs(float64(v - (s.low+s.high)/2))
		sum, squares = sum+away, squares+away*away
	}
	return sum * sum / (squares * float64(len(s.track)))
}
