package evaluate

import (
	"math"
	"math/rand/v2"

	"github.com/rfprint/rfprint/engine/burst"
)

// noise brings bursts down to an SNR: a burst's power while it is on, over that
// of all the noise in the recorded band, the recording's own included.
type noise struct {
	snrDB float64
	seed  uint64
}

// addTo changes a burst in place. It reports false, and adds nothing, if the burst is that noisy already.
func (n *noise) addTo(b *burst.Burst) bool {
	level := burst.Level(b.Body(), b.DC)
	power := float64(level-b.Noise)*math.Pow(10, -n.snrDB/10) - float64(b.Noise)
	if power <= 0 {
		return false
	}
	// The burst seeds its own noise, so every method and any number of threads hear the same.
	b.AddNoise(power, rand.NewPCG(n.seed^math.Float64bits(n.snrDB)^uint64(b.Start)*0x9e3779b97f4a7c15, uint64(math.Float32bits(level))))
	return true
}

// copyOf is addTo for training, which does not give its bursts away.
func (n *noise) copyOf(b *burst.Burst) *burst.Burst {
	b = b.Clone()
	n.addTo(b)
	return b
}
