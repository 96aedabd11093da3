package fingerprint

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// findCenter returns the mean frequency of x. Its stretches vote, so a brief
// neighbour, however strong, does not pull it out of the band.
func (s *Signal) findCenter(t kernels.Tier, x []complex64, dc complex64) float64 {
	const most = 16
	var turns [most]complex128
	var sizes [most]float64
	count := min(max(len(x)/256, 1), most)
	for i := range count {
		stretch := x[i*len(x)/count : (i+1)*len(x)/count]
		if s.Kind == OOK {
			turns[i] = pulsedTurn(t, stretch, dc, max(int(s.Symbol), 64))
		} else {
			turns[i] = meanTurn(t, stretch, dc)
		}
		sizes[i] = math.Sqrt(real(turns[i] * cmplx.Conj(turns[i])))
	}
	ranked := sizes
	ceiling := dsp.Quantile(ranked[:count], 0.6)

	// The stretch that most others agree with leads, and those within the band of it are averaged.
	var best complex128
	var bestSupport float64
	near := math.Cos(max(s.Band, 0.3))
	for _, leader := range []int{count / 2, count / 8, count - 1 - count/8} {
		var sum complex128
		var support float64
		for i, turn := range turns[:count] {
			if sizes[i] > 0 && real(turn*cmplx.Conj(turns[leader])) >= near*sizes[i]*sizes[leader] {
				weight := min(sizes[i], ceiling)
				sum, support = sum+turn*complex(weight/sizes[i], 0), support+weight
			}
		}
		if support > bestSupport {
			best, bestSupport = sum, support
		}
	}
	return cmplx.Phase(best)
}

// meanTurn returns the sum of the turns from each sample to the next.
func meanTurn(t kernels.Tier, x []complex64, dc complex64) complex128 {
	return dsp.Autocorrelation(t, x, 1) - complex(float64(len(x)-1)*float64(dsp.Norm(dc)), 0)
}

// pulsedTurn favours the blocks that hold a pulse. Between sparse pulses, noise that is not white would win.
func pulsedTurn(t kernels.Tier, x []complex64, dc complex64, block int) (sum complex128) {
	for part := range slices.Chunk(x, block) {
		turn := meanTurn(t, part, dc)
		sum += turn * complex(real(turn)*real(turn)+imag(turn)*imag(turn), 0)
	}
	return sum
}

// baseband moves a burst to zero frequency, and keeps only its own band.
type baseband struct {
	factor   int // of decimation
	taps     []float32
	filterer dsp.Filterer
	samples  []complex64
}

// design leaves enough samples to a symbol to place its edges and see its slope.
func (b *baseband) design(s *Signal) {
	perSymbol := 5.0
	if s.Kind == OOK {
		perSymbol = 8
	}
	b.factor, b.taps = dsp.FloorPow2(min(s.Symbol/perSymbol, math.Pi/2/s.Band)), nil
	if band := s.Band * float64(b.factor); s.Kind == FSK && band < 0.4*math.Pi {
		b.taps = dsp.LowPass(band/2, min(band*2, math.Pi))
	}
}

func (b *baseband) narrows() bool { return b.factor > 1 || b.taps != nil }

// keptShare returns the share of white noise that is let through.
func (b *baseband) keptShare() float64 {
	share := 1 / float64(b.factor)
	if b.taps != nil {
		share *= kernels.Go.Dot(b.taps, b.taps)
	}
	return share
}

func (b *baseband) take(t kernels.Tier, x []complex64, dc complex64, center float64) []complex64 {
	z := dsp.Resize(&b.samples, len(x))
	t.Mix(z, x, dc, -center)
	z = b.filterer.Decimate(t, z, b.factor)
	if b.taps != nil {
		b.filterer.Complex(t, z, z, b.taps)
	}
	return z
}

// spacedCarriers returns a few of the carriers, the commonest first, no two within half a band.
func spacedCarriers(carriers []float64, band float64) (spaced []float64) {
	for len(carriers) > 0 && len(spaced) < maxCarriers {
		middle := dsp.Quantile(carriers, 0.5)
		spaced = append(spaced, middle)
		carriers = slices.DeleteFunc(carriers, func(c float64) bool { return math.Abs(c-middle) < band/2 })
	}
	return spaced
}

const maxCarriers = 8
