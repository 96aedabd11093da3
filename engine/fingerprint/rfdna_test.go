package fingerprint

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/kernels"
)

// textbookRFDNA is the definition, step by step in float64.
func textbookRFDNA(f RFDNA, x []complex64) (features []float64) {
	f = f.withDefaults()
	x = x[:len(x)/f.Regions*f.Regions]
	mean := func(x []float64, power int) (sum float64) {
		for _, v := range x {
			sum += [...]float64{v, v * v, v * v * v, v * v * v * v}[power-1]
		}
		return sum / float64(len(x))
	}
	affine := func(x []float64, centre, scale float64) []float64 {
		x = slices.Clone(x)
		for i := range x {
			x[i] = (x[i] - centre) / scale
		}
		return x
	}
	amplitude, steps, phase := []float64{}, []float64{}, []float64{0}
	for i, v := range x {
		amplitude = append(amplitude, cmplx.Abs(complex128(v)))
		if i > 0 {
			steps = append(steps, cmplx.Phase(complex128(v)*cmplx.Conj(complex128(x[i-1]))))
		}
	}
	if !f.KeepCarrier {
		steps = affine(steps, mean(steps, 1), 1)
	}
	for i, step := range steps {
		phase = append(phase, phase[i]+step)
	}
	for r, response := range [][]float64{affine(amplitude, 0, mean(amplitude, 1)), phase, affine(slices.Concat(steps[:1], steps), 0, 2*math.Pi)} {
		response = affine(response, mean(response, 1), 1)
		if peak := max(slices.Max(response), -slices.Min(response)); f.PeakNormalize && peak > 1e-12 {
			response = affine(response, 0, peak)
		}
		for _, region := range append(slices.Collect(slices.Chunk(response, len(x)/f.Regions)), response) {
			region = affine(region, region[0], 1) // or the mean of a constant would round
			region = affine(region, mean(region, 1), 1)
			var all [3]float64
			if v := mean(region, 2); v > 1e-24 {
				all = [...]float64{v, mean(region, 3) / math.Pow(v, 1.5), mean(region, 4) / (v * v)}
			}
			for s, statistic := range all {
				if f.Responses&(1<<r) != 0 && f.Statistics&(1<<s) != 0 {
					features = append(features, statistic)
				}
			}
		}
	}
	return features
}

// worstRFDNAError returns the largest error over the tiers: relative for
// variances, and over max(1, |x|) for the rest.
func worstRFDNAError(t *testing.T, f RFDNA, x []complex64, s *Scratch) (worst float64) {
	t.Helper()
	want, got, names := textbookRFDNA(f, x), make([]float64, f.Len()), f.Names()
	for _, tier := range kernels.Available() {
		if err := f.Extract(tier, got, x, s); err != nil || len(want) != len(got) {
			t.Fatalf("%+v of %d samples on %v: %d features, %v; want %d", f, len(x), tier, len(got), err, len(want))
		}
		for i, name := range names {
			size := max(1, math.Abs(want[i]))
			if strings.HasSuffix(name, "variance") {
				size = max(1e-24, want[i])
			}
			if worst = max(worst, math.Abs(got[i]-want[i])/size); !(worst < 1e-3) {
				t.Fatalf("%+v of %d samples on %v: %s is %v, want %v", f, len(x), tier, name, got[i], want[i])
			}
		}
	}
	return worst
}

// hardBursts are those on which float32 goes wrong most easily.
var hardBursts = map[string]func(random *rand.Rand, n int) []complex64{
	"keyed": func(random *rand.Rand, n int) []complex64 { return keyedBurst(random, n, decades(random, -5, 0)) },
	"tone": func(random *rand.Rand, n int) []complex64 {
		step, noise := 6*random.Float64()-3, decades(random, -5, -1)
		return noisy(random, n, noise, func(i int) complex128 { return cmplx.Rect(1, step*float64(i)) })
	},
	"chirp": func(random *rand.Rand, n int) []complex64 {
		return noisy(random, n, decades(random, -4, -1), func(i int) complex128 { return cmplx.Rect(1, float64(i*i)/float64(n)) })
	},
	"impulses": func(random *rand.Rand, n int) []complex64 {
		period := 1 + random.IntN(max(1, n/20))
		return noisy(random, n, decades(random, -4, -1), func(i int) complex128 { return 0.1 + complex(float64(max(0, 1-(i+period-period/2)%period)), 0) })
	},
	// Coarse samples are often zero, or opposite to the one before.
	"on-off in whole steps": func(random *rand.Rand, n int) []complex64 { return onOff(random, n, 0, 128) },
	"on-off in half steps":  func(random *rand.Rand, n int) []complex64 { return onOff(random, n, 0.5, 127.5) },
	"any scale": func(random *rand.Rand, n int) []complex64 {
		x, scale := keyedBurst(random, n, 0.05), float32(decades(random, -40, 37))
		for i, v := range x {
			x[i] = complex(scale*real(v), scale*imag(v))
		}
		return x
	},
	"zero-filled": func(random *rand.Rand, n int) []complex64 {
		x := keyedBurst(random, n, 0.05)
		clear(x[n/2:][:random.IntN(n/4)])
		return x
	},
}

func decades(random *rand.Rand, from, to float64) float64 {
	return math.Pow(10, from+(to-from)*random.Float64())
}

func noisy(random *rand.Rand, n int, noise float64, clean func(i int) complex128) []complex64 {
	x := make([]complex64, n)
	for i := range x {
		x[i] = complex64(clean(i) + complex(noise*random.NormFloat64(), noise*random.NormFloat64()))
	}
	return x
}

func onOff(random *rand.Rand, n int, offset, fullScale float64) []complex64 {
	x := noisy(random, n, 1.5, func(i int) complex128 { return cmplx.Rect(float64(i/37%2*100), 0.3*float64(i)) })
	for i, v := range kernels.Floats(x) {
		kernels.Floats(x)[i] = float32((math.Round(float64(v)) + offset) / fullScale)
	}
	return x
}

func TestRFDNAIsCloseToFloat64(t *testing.T) {
	for name, burst := range hardBursts {
		t.Run(name, func(t *testing.T) {
			random, s, worst := rand.New(rand.NewPCG(4, 0)), new(Scratch), 0.0
			for trial := range 60 {
				f, n := RFDNA{KeepCarrier: trial%4 == 1, PeakNormalize: trial%5 == 2}, int(20*decades(random, 0, 2.3))
				switch trial % 20 {
				case 3, 13:
					f.Responses, f.Statistics = Responses(1+random.IntN(7)), Statistics(1+random.IntN(7))
				case 7:
					n = 16600
				case 9, 12, 17:
					f.Regions, n = 1+random.IntN(3), n+2*kernels.Chunk
				}
				worst = max(worst, worstRFDNAError(t, f, burst(random, n), s))
			}
			t.Logf("worst error %.1e", worst)
		})
	}
}

func TestALongSteadyToneDoesNotDrift(t *testing.T) {
	random, s := rand.New(rand.NewPCG(7, 0)), new(Scratch)
	for _, step := range []float64{0.01, 1.1, 2.9} {
		x := noisy(random, 200000, 0.02, func(i int) complex128 { return cmplx.Rect(1, step*float64(i)) })
		if worst := worstRFDNAError(t, RFDNA{}, x, s); worst > 2e-4 {
			t.Errorf("%v radians a sample: the error is %.1e", step, worst)
		}
	}
}

// A jump at a region's first sample puts all its phases far from where their sum starts.
func TestPhaseJumpsAtTheEdgesOfRegions(t *testing.T) {
	random, s := rand.New(rand.NewPCG(8, 0)), new(Scratch)
	for _, length := range []int{250, 2000} {
		for range 4 {
			step, tilt := random.Float64()/10, 0.01/float64(length)
			x := noisy(random, 3*length, 0.002, func(i int) complex128 {
				return cmplx.Rect(1, step*float64(i)+float64(i/length%2)*(2.5+tilt*float64(i%length)))
			})
			worstRFDNAError(t, RFDNA{Regions: 3}, x, s)
		}
	}
}

func TestOrdinaryBurstsStayInFloat32(t *testing.T) {
	random, s, f := rand.New(rand.NewPCG(5, 0)), new(Scratch), RFDNA{}.withDefaults()
	for _, n := range []int{160, 1020, 16600, 100000} {
		for i, x := range [][]complex64{keyedBurst(random, n, 0.07), keyedBurst(random, n, 0.007), onOff(random, n, 0.5, 127.5)} {
			for _, tier := range kernels.Available() {
				if !f.extractQuickly(tier, make([]float64, f.Len()), x, s) {
					t.Errorf("burst %d of %d samples needs float64 on %v", i, n, tier)
				}
			}
			worstRFDNAError(t, f, x, s)
		}
	}
}

func TestRFDNAVectors(t *testing.T) {
	for _, tier := range kernels.Available() {
		f, got := RFDNA{Regions: 1}, make([]float64, 18)
		// The amplitude is over its mean of 4, so its variance of 10 is over 16.
		err := f.Extract(tier, got, []complex64{1, 2, 3, 4, 10}, new(Scratch))
		if want := []float64{10.0 / 16, 1.13841996, 2.788}; err != nil || !slices.EqualFunc(got[:3], want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
			t.Errorf("%v: %v, %v; want %v", tier, got[:3], err, want)
		}
		for _, n := range []int{1, 7, 3000} {
			err = f.Extract(tier, got, slices.Repeat([]complex64{14.3}, n), new(Scratch))
			if err != nil || !slices.Equal(got, make([]float64, 18)) {
				t.Errorf("%d equal samples on %v: %v, %v; want zeros", n, tier, got, err)
			}
		}
	}
}

func TestBurstsWithNoRFDNA(t *testing.T) {
	with := func(at int, v complex128) []complex64 {
		x := keyedBurst(rand.New(rand.NewPCG(6, 0)), 400, 0.1)
		x[at] = complex64(v)
		return x
	}
	for i, c := range []struct {
		x    []complex64
		want error
	}{
		{nil, ErrTooShort}, {with(0, 1)[:19], ErrTooShort}, {make([]complex64, 400), ErrConstant},
		{with(0, cmplx.NaN()), ErrNotFinite}, {with(399, complex(math.Inf(1), 0)), ErrNotFinite},
	} {
		for _, f := range []RFDNA{{}, {Responses: Frequency}} {
			for _, tier := range kernels.Available() {
				got := make([]float64, f.Len())
				if err := f.Extract(tier, got, c.x, new(Scratch)); !errors.Is(err, c.want) || !math.IsNaN(got[0]) {
					t.Errorf("case %d on %v: %v and %v, want %v", i, tier, got[0], err, c.want)
				}
			}
		}
	}
	for _, f := range []RFDNA{{Regions: -1}, {Regions: maxRegions + 1}, {Responses: 8}, {Statistics: 8}} {
		if f.Extract(kernels.Go, nil, with(0, 1), new(Scratch)) == nil {
			t.Errorf("%+v was accepted", f)
		}
	}
}

func TestRFDNANames(t *testing.T) {
	names := RFDNA{}.Names()
	if len(names) != 189 || names[0] != "amplitude_01_variance" || names[82] != "phase_07_skewness" || names[188] != "frequency_whole_kurtosis" {
		t.Errorf("got %v", names)
	}
}

func BenchmarkRFDNA(b *testing.B) {
	for _, n := range []int{1024, 16600} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			benchmarkBatch(b, n, func(x compute.Matrix[complex64], _ compute.Matrix[float32]) batchRun {
				dst := compute.NewMatrix[float64](x.Rows, RFDNA{}.Len())
				return func(m *compute.Machine, from, to int) error {
					return RFDNA{}.ExtractAll(b.Context(), m, dst.Slice(from, to), x.Slice(from, to))
				}
			})
		})
	}
}
