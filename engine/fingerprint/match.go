package fingerprint

import (
	"fmt"
	"math"
	"math/cmplx"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// matcher lays the shared part of a burst on a reference waveform. What is
// left between them belongs to the radio, whatever the modulation.
type matcher struct {
	signal    *Signal
	tier      kernels.Tier
	reference []complex64
	energy    float64
	probes    [3][]float32 // turn the residual's phase into carrier, drift and deviation

	head     []complex64 // the burst from slide samples before its anchor
	slide    int
	residual []complex64 // the burst over the reference; about real and positive once matched
	phase    []float32
	match
}

// match is one way to lay a burst on the reference.
type match struct {
	lag       int
	carrier   float64 // above the reference's
	gain      complex128
	coherence float64 // 1 if nothing else differs
}

func (m *matcher) design(t kernels.Tier, s *Signal, reference []complex64) {
	m.signal, m.tier, m.reference, m.energy = s, t, reference, dsp.Energy(t, reference)
	m.slide = alignSteps * m.step()
	m.probes = newProbes(t, reference)
}

func (m *matcher) step() int { return max(int(m.signal.Symbol/4), 1) }

func (m *matcher) window(lag int) []complex64 { return m.head[m.slide+lag:][:len(m.reference)] }

// lay finds the burst's delay, carrier and gain, and leaves its residual.
func (m *matcher) lay(b *burst.Burst) error {
	anchor := m.signal.anchor(b)
	if b.To-anchor < len(m.reference)*3/4 {
		return ErrTooShort
	}
	clear(dsp.Resize(&m.head, len(m.reference)+2*m.slide))
	from, to := max(anchor-m.slide, 0), min(anchor+len(m.reference)+m.slide, len(b.Samples))
	m.tier.Mix(m.head[from-anchor+m.slide:][:to-from], b.Samples[from:to], b.DC, 0)

	m.match = m.at(0)
	consider := func(lag int) {
		if max(lag, -lag) <= m.slide {
			if next := m.at(lag); next.coherence > m.coherence {
				m.match = next
			}
		}
	}
	// Bursts that come aligned need not be slid all the way.
	for away := m.step(); away <= m.slide && (away <= m.step() || m.coherence < 0.9 || max(m.lag, -m.lag) == away-m.step()); away += m.step() {
		consider(away)
		consider(-away)
	}
	for fine := m.step() / 2; fine > 0; fine /= 2 {
		lag := m.lag
		consider(lag + fine)
		consider(lag - fine)
	}
	// Noise reaches about 3/√n by chance, and a burst with other bits less than half.
	if !(m.coherence > max(0.4, min(4/math.Sqrt(float64(len(m.reference))), 0.6))) {
		return ErrOtherSignal
	}
	m.multiply(m.lag)
	m.tier.Mix(m.residual, m.residual, 0, -m.carrier)
	undo := complex64(1 / m.gain)
	for i := range m.residual {
		m.residual[i] *= undo
	}
	return nil
}

func (m *matcher) multiply(lag int) {
	product := dsp.Resize(&m.residual, len(m.reference))
	for i, v := range m.window(lag) {
		product[i] = dsp.MulConj(v, m.reference[i])
	}
}

// at finds the carrier for one delay, over ever longer lags, each of which sharpens the last.
func (m *matcher) at(lag int) match {
	m.multiply(lag)
	product, found := m.residual, match{lag: lag}
	for span, longest := 1, len(product)/2; ; span = min(4*span, longest) {
		turn := cmplx.Phase(dsp.Autocorrelation(m.tier, product, span))
		if found.carrier += dsp.Wrap(turn-found.carrier*float64(span)) / float64(span); span >= longest {
			break
		}
	}
	m.tier.Mix(product, product, 0, -found.carrier)
	sum := complex128(dsp.Mean(product)) * complex(float64(len(product)), 0)
	found.gain = sum / complex(m.energy, 0)
	found.coherence = cmplx.Abs(sum) / math.Sqrt(m.energy*dsp.Energy(m.tier, m.window(lag))+1e-300)
	return found
}

// traits writes the carrier, the drift and the deviation's excess over the reference's, as a share of it.
func (m *matcher) traits(dst []float64) {
	phase := dsp.Resize(&m.phase, len(m.residual))
	for i, v := range m.residual {
		phase[i] = imag(v)
	}
	for i, probe := range m.probes {
		dst[i] = m.tier.Dot(probe, phase)
	}
	dst[0] = dsp.Wrap(dst[0] + m.carrier + m.signal.Carriers[0])
}

// newProbes returns the least-squares weights of a phase that rises with time,
// with its square, and with the reference's own phase. They are blind to a
// delay of less than a sample, and to the terms before them.
func newProbes(t kernels.Tier, reference []complex64) (probes [3][]float32) {
	n := len(reference)
	var basis [5][]float64
	for i := range basis {
		basis[i] = make([]float64, n)
	}
	steps := make([]float32, n-1)
	t.PhaseSteps(steps, reference)
	var phase float64
	for i := range n {
		before, after, at := float64(steps[max(i-1, 0)]), float64(steps[min(i, n-2)]), float64(i)
		basis[0][i], basis[1][i], basis[2][i], basis[3][i], basis[4][i] = 1, (before+after)/2, at, at*at/float64(2*n), phase
		phase += after
	}
	inner := func(a, b []float64) (sum float64) {
		for i, v := range reference {
			sum += float64(dsp.Norm(v)) * a[i] * b[i]
		}
		return sum
	}
	for j, term := range basis {
		before := inner(term, term)
		for _, earlier := range basis[:j] {
			along := inner(term, earlier) / (inner(earlier, earlier) + 1e-300)
			for i := range term {
				term[i] -= along * earlier[i]
			}
		}
		size := inner(term, term)
		if size <= 1e-9*before {
			clear(term)
		}
		if j >= 2 {
			probes[j-2] = make([]float32, n)
			for i, v := range term {
				probes[j-2][i] = float32(v / (size + 1e-300))
			}
		}
	}
	return probes
}

// shapeSegments returns how many segments a shared part of some length is described in.
func shapeSegments(length int) int { return min(max(length/6, 2), 16) }

func shapeNames(length int) (names []string) {
	for i := range shapeSegments(length) {
		names = append(names, fmt.Sprintf("shape_%02d_amplitude", i+1), fmt.Sprintf("shape_%02d_phase", i+1))
	}
	return names
}

// shape writes each segment's amplitude, and its phase against the reference.
// Segments are shortest at the turn-on, where radios differ most.
func (m *matcher) shape(dst []float64) {
	n, count, from := len(m.reference), len(dst)/2, 0
	x := m.window(m.lag)
	level := dsp.Energy(m.tier, x) / float64(n)
	for i := range count {
		part := float64(i+1) / float64(count)
		to := max(int(math.Round(float64(n)*part*(0.3+0.7*part))), from+1)
		dst[2*i] = math.Sqrt(dsp.Energy(m.tier, x[from:to]) / float64(to-from) / level)
		dst[2*i+1] = float64(imag(dsp.Mean(m.residual[from:to])))
		from = to
	}
}

// learnReference returns the mean shared part of the bursts, of unit power, and its carrier.
func learnReference(t kernels.Tier, s *Signal, bursts []*burst.Burst) (reference []complex64, carrier float64) {
	var m matcher
	best := 0.0
	for _, b := range dsp.Spread(bursts, 7) {
		anchor := s.anchor(b)
		if anchor+s.Shared > len(b.Samples) {
			continue
		}
		candidate := make([]complex64, s.Shared)
		t.Mix(candidate, b.Samples[anchor:anchor+s.Shared], b.DC, 0)
		m.design(t, s, candidate)
		coherence := medianOf(dsp.Spread(bursts, 15), func(other *burst.Burst) float64 {
			if m.lay(other) != nil {
				return 0
			}
			return m.coherence
		})
		if coherence > best {
			reference, best = candidate, coherence
		}
	}
	if reference == nil {
		return nil, 0
	}
	aligned := make([]complex64, s.Shared)
	for range 2 {
		m.design(t, s, reference)
		reference = make([]complex64, s.Shared)
		for _, b := range bursts {
			if m.lay(b) == nil {
				t.Mix(aligned, m.window(m.lag), 0, -m.carrier)
				undo := complex64(complex(m.coherence*m.coherence, 0) / m.gain)
				for i, v := range aligned {
					reference[i] += v * undo
				}
			}
		}
		scale := complex(float32(1/math.Sqrt(dsp.Energy(t, reference)/float64(s.Shared)+1e-60)), 0)
		for i := range reference {
			reference[i] *= scale
		}
	}
	return reference, cmplx.Phase(dsp.Autocorrelation(t, reference, 1))
}
