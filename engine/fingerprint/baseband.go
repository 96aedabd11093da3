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
	measure := func(i, lag int) {
		turns[i] = s.turn(t, x[i*len(x)/count:(i+1)*len(x)/count], dc, lag)
		sizes[i] = math.Sqrt(real(turns[i] * cmplx.Conj(turns[i])))
	}
	for i := range count {
		measure(i, 1)
	}
	ranked := sizes
	ceiling := dsp.Quantile(ranked[:count], 0.6)

	// The stretch that most others agree with leads, and those within the band of it are averaged.
	var best complex128
	var bestSupport float64
	var followers uint
	near := math.Cos(max(s.Band, 0.3))
	for _, leader := range []int{count / 2, count / 8, count - 1 - count/8} {
		var sum complex128
		var support float64
		var agree uint
		for i, turn := range turns[:count] {
			if sizes[i] > 0 && real(turn*cmplx.Conj(turns[leader])) >= near*sizes[i]*sizes[leader] {
				weight := min(sizes[i], ceiling)
				sum, support, agree = sum+turn*complex(weight/sizes[i], 0), support+weight, agree|1<<i
			}
		}
		if support > bestSupport {
			best, bestSupport, followers = sum, support, agree
		}
	}

	// Noise and the harmonics of clipping bend a turn by more than a narrow band, but a longer turn no further.
	center := cmplx.Phase(best)
	for lag := 6; float64(lag)*s.Band < 0.7 && 4*lag < len(x)/count && s.Keyed(); lag *= 6 {
		best = 0
		for i := range count {
			if followers>>i&1 == 1 {
				measure(i, lag)
				best += turns[i] * complex(1/(sizes[i]+1e-300), 0)
			}
		}
		center += dsp.Wrap(cmplx.Phase(best)-center*float64(lag)) / float64(lag)
	}
	return center
}

// turn returns the sum of the turns from each sample to a later one.
func (s *Signal) turn(t kernels.Tier, x []complex64, dc complex64, lag int) (sum complex128) {
	plain := func(x []complex64) complex128 {
		return dsp.Autocorrelation(t, x, lag) - complex(float64(max(len(x)-lag, 0))*float64(dsp.Norm(dc)), 0)
	}
	if s.Kind != OOK {
		return plain(x)
	}
	// The blocks that hold a pulse count most. Between sparse pulses, noise that is not white would win.
	for block := range slices.Chunk(x, max(int(s.Symbol), 64, 4*lag)) {
		turn := plain(block)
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
