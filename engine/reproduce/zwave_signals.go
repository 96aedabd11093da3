package reproduce

import (
	"context"
	"math"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/kernels"
)

// The collection of Bihl et al. (2020), section 5.2.
const (
	zWaveDevices    = 3
	preambleSeconds = 8.3e-3
	collectedSNRdB  = 24
)

// collector turns simulated preambles into fingerprints at every SNR.
type collector struct {
	zWave
	protocol simulate.Protocol
	taps     []float32
}

func (z zWave) collector() collector {
	c := collector{zWave: z, protocol: simulate.ZWaveR1()}
	// The filter passes any radio whose crystal is within the standard's tolerance.
	passHz := c.protocol.BandwidthHz()/2 + c.protocol.CarrierHz*c.protocol.Tolerance.CarrierPPM*1e-6
	c.taps = dsp.LowPass(2*math.Pi*passHz/z.rateHz, 2*math.Pi*1.5*passHz/z.rateHz)
	return c
}

// workspace is one thread's memory.
type workspace struct {
	filterer dsp.Filterer
	scratch  fingerprint.Scratch
	mixed    []complex64
}

// fingerprints returns a table for each SNR. Row i is from device i mod 3.
func (z zWave) fingerprints(ctx context.Context, m *compute.Machine, seed uint64) ([]compute.Matrix[float64], error) {
	c := z.collector()
	fleet, scenes := c.protocol.Fleet(zWaveDevices, seed), seeds(seed, zWaveDevices*z.bursts)
	tables := make([]compute.Matrix[float64], len(z.snrsDB))
	for k := range tables {
		tables[k] = compute.NewMatrix[float64](len(scenes), fingerprint.RFDNA{}.Len())
	}
	workspaces := make([]workspace, m.Threads())
	return tables, m.Each(ctx, len(scenes), func(worker, i int) error {
		b := &workspaces[worker]
		signal, noise, err := c.collect(m.Kernels(), b, fleet[i%zWaveDevices], scenes[i])
		for k := 0; k < len(tables) && err == nil; k++ {
			err = fingerprint.RFDNA{}.Extract(m.Kernels(), tables[k].Row(i), b.mix(signal, noise, z.snrsDB[k]), &b.scratch)
		}
		return err
	})
}

// collect returns one preamble and as much noise, filtered alike and of equal
// power. The preamble is found at the collected SNR, before noise is added.
func (c collector) collect(t kernels.Tier, b *workspace, device simulate.Device, seed uint64) (signal, noise []complex64, err error) {
	length, margin := int(preambleSeconds*c.rateHz), 2*len(c.taps)
	scene := simulate.Scene{RateHz: c.rateHz, CenterHz: c.protocol.CarrierHz, Seed: seed, SNRdB: math.Inf(1)}
	clean, err := scene.Cut(c.protocol, margin, length+3*margin, device)
	if err != nil {
		return nil, nil, err
	}
	scene.SNRdB = 0
	silence, err := scene.Render(len(clean.Samples))
	if err != nil {
		return nil, nil, err
	}
	signal, noise = clean.Samples, silence.Samples
	b.filterer.Complex(t, signal, signal, c.taps)
	b.filterer.Complex(t, noise, noise, c.taps)
	gain := float32(math.Sqrt(dsp.Energy(t, signal[margin:][:length]) / dsp.Energy(t, noise[margin:][:length])))
	for i, z := range noise {
		noise[i] = complex(gain*real(z), gain*imag(z))
	}
	start := min(burst.LeadingEdge(b.mix(signal, noise, collectedSNRdB), 0, 0), 2*margin)
	return signal[start:][:length], noise[start:][:length], nil
}

func (b *workspace) mix(signal, noise []complex64, snrDB float64) []complex64 {
	gain, mixed := float32(math.Pow(10, -snrDB/20)), dsp.Resize(&b.mixed, len(signal))
	for i, z := range signal {
		mixed[i] = z + complex(gain*real(noise[i]), gain*imag(noise[i]))
	}
	return mixed
}
