package model

import (
	"math"
	"math/rand/v2"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
)

// A stress does to a burst what another distance or gain would. Features that
// it moves follow the receiver, so training on the copies takes their weight away.
type stress func(b *burst.Burst, level float32, random *rand.PCG)

// stresses returns those that suit a plan. The papers' features, asked for
// alone, are taken as they are.
func stresses(p *fingerprint.Plan) []stress {
	switch {
	case !p.Features.Has(fingerprint.WithTraits | fingerprint.WithShape):
		return nil
	case p.Signal.Keyed():
		return []stress{noiseAt(14, &p.Signal), clip}
	}
	return []stress{noiseAt(24, &p.Signal), noiseAt(14, &p.Signal)}
}

// noiseAt adds noise that is some decibels under the burst, in the burst's own band.
func noiseAt(underDB float64, s *fingerprint.Signal) stress {
	ratio, share := math.Pow(10, -underDB/10), s.NoiseShare()
	return func(b *burst.Burst, level float32, random *rand.PCG) {
		b.AddNoise(float64(max(level-b.Noise, 0))*ratio/share, random)
	}
}

// clip is a converter overdriven by 6 dB. A weak burst in a wide band is
// spared: it never overdrives one, and its noise would.
func clip(b *burst.Burst, level float32, _ *rand.PCG) {
	most := max(float32(math.Sqrt(float64(level)))/2, 2*float32(math.Sqrt(float64(b.Noise))))
	values := kernels.Floats(b.Samples)
	for i, v := range values {
		if v > most {
			values[i] = most
		} else if v < -most {
			values[i] = -most
		}
	}
}

// meter makes examples of bursts. It is not safe for concurrent use.
type meter struct {
	plan      *fingerprint.Plan
	extractor *fingerprint.Extractor
	stresses  []stress
	stressed  burst.Burst
}

// newMeters returns one for each thread.
func newMeters(m *compute.Machine, p *fingerprint.Plan) []*meter {
	return lists.Map(lists.Sequence(m.Threads()), func(int) *meter {
		return &meter{plan: p, extractor: fingerprint.NewExtractor(m.Kernels(), p), stresses: stresses(p)}
	})
}

func (m *meter) newCopies() [][]float64 {
	copies := make([][]float64, 1+len(m.stresses))
	for i := range copies {
		copies[i] = make([]float64, m.extractor.Len())
	}
	return copies
}

// measure fills a burst's copies. One that a stress makes unreadable repeats the first.
func (m *meter) measure(e *example, b *burst.Burst, extract func([]float64, *burst.Burst) error) error {
	if err := extract(e.copies[0], b); err != nil {
		return err
	}
	level := burst.Level(b.Body(), b.DC)
	e.levelDB = 10 * math.Log10(float64(level)+1e-60)
	// The burst seeds its own noise, so threads and file names change nothing.
	random := rand.NewPCG(uint64(b.Start), uint64(math.Float32bits(level)))
	for i, apply := range m.stresses {
		b.CopyTo(&m.stressed)
		apply(&m.stressed, level, random)
		if extract(e.copies[1+i], &m.stressed) != nil || m.misread(e.copies[0], e.copies[1+i]) {
			copy(e.copies[1+i], e.copies[0])
		}
	}
	return nil
}

// misread reports whether a stress put a keyed burst on the wrong symbol grid or carrier.
func (m *meter) misread(clean, stressed []float64) bool {
	s := &m.plan.Signal
	return s.Keyed() && (math.Abs(stressed[clockColumn]-clean[clockColumn]) > 0.01 || math.Abs(stressed[carrierColumn]-clean[carrierColumn]) > s.Band/4)
}
