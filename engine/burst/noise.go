package burst

import (
	"math"
	"math/rand/v2"
	"sync"
)

// normals is a table of complex normal values of unit power. Picking from it is
// several times as fast as drawing them.
var normals = sync.OnceValue(func() *[1 << 12]complex64 {
	table, random := new([1 << 12]complex64), rand.New(rand.NewPCG(1, 1))
	var power float64
	for i := 0; i < len(table); i += 4 {
		re, im := random.NormFloat64(), random.NormFloat64()
		// Four quarter turns of each value keep the noise centred and round.
		z := complex(float32(re), float32(im))
		table[i], table[i+1], table[i+2], table[i+3] = z, z*1i, -z, z*-1i
		power += 4 * (re*re + im*im) / float64(len(table))
	}
	for i := range table {
		table[i] *= complex(float32(1/math.Sqrt(power)), 0)
	}
	return table
})

// AddNoise adds white Gaussian noise of some power per sample to Samples, in place.
func (b *Burst) AddNoise(power float64, random *rand.PCG) {
	table, inPhase, quadrature := normals(), float32(math.Sqrt(power)), float32(math.Sqrt(power))
	if b.Real {
		inPhase, quadrature = math.Sqrt2*inPhase, 0
	}
	var bits uint64
	for i := range b.Samples {
		if i%4 == 0 {
			bits = random.Uint64()
		}
		z := table[bits%uint64(len(table))]
		b.Samples[i] += complex(float32(inPhase*real(z)), float32(quadrature*imag(z)))
		bits >>= 16
	}
	b.Noise += float32(power)
}
