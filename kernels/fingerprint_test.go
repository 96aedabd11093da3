package kernels

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"testing"
)

var fingerprintRows = []row{
	histogramRow(5), histogramRow(8), histogramRow(100), histogramRow(128), histogramRow(256), histogramRow(300),
	patternsRow(2, 1), patternsRow(3, 1), patternsRow(3, 2), patternsRow(4, 3), patternsRow(5, 1), patternsRow(MaxOrder, 1),
	{"Extremes", true, 0, func(in *inputs, n int) trial {
		x, got := in.floats(n), make([]float64, 2)
		return trial{
			run: func(t Tier) {
				clear(got)
				if low, high, ok := t.Extremes(x); ok {
					got[0], got[1] = float64(low+2), float64(high+2) // a zero may have either sign
				}
			},
			got: func() []float64 { return slices.Clone(got) },
			want: func() []float64 {
				if n == 0 {
					return make([]float64, 2)
				}
				return wide([]float32{slices.Min(x) + 2, slices.Max(x) + 2})
			},
		}
	}},
	{"EnvelopeHistogram", true, 0, func(in *inputs, n int) trial {
		x, envelope, counts, s := in.samples(n), output[float32](in, n), output[uint32](in, 100), new(Scratch)
		in.countOnCard(counts, Floats(x), 1, false)
		return countTrial(counts, func(t Tier) { t.EnvelopeHistogram(counts, x, envelope, s) }, func() []float64 {
			return binned(each(n, func(i int) float64 { return math.Sqrt(power64(x[i])) }), len(counts))
		})
	}},
	{"Polar", false, 1.5e-6, func(in *inputs, n int) trial {
		x, magnitudes, steps, s := in.samples(n+1), output[float32](in, n), output[float32](in, n), new(Scratch)
		return trial{
			run: func(t Tier) { t.Polar(magnitudes, steps, x[1:], x[0], s) },
			got: func() []float64 { return wide(slices.Concat(magnitudes, steps)) },
			want: func() []float64 {
				return slices.Concat(
					each(n, func(i int) float64 { return math.Sqrt(power64(x[i+1])) }),
					each(n, func(i int) float64 { return cmplx.Phase(complex128(x[i+1]) * cmplx.Conj(complex128(x[i]))) }))
			},
		}
	}},
	{"PowerSums", false, 2e-6, func(in *inputs, n int) trial {
		x, length := pieces(in, n)
		return sumsTrial(in, length, wide(x), func(t Tier, dst []PowerSums, origins []float32) { t.PowerSums(dst, origins, x, length) })
	}},
	{"PhaseSums", false, 2e-5, func(in *inputs, n int) trial {
		const slope, before = 0.001, 0.25
		steps, length := pieces(in, n)
		phase, s := make([]float64, len(steps)), new(Scratch)
		sum := before
		for i := range steps {
			steps[i] /= 8
			sum += float64(steps[i]) - slope
			phase[i] = sum
		}
		var p Phase
		sums := sumsTrial(in, length, phase, func(t Tier, dst []PowerSums, origins []float32) {
			p = Phase{Slope: slope, Last: before, Low: before, High: before, WithExtremes: true}
			t.PhaseSums(dst, origins, steps, length, &p, nil, 0, s)
		})
		all := append([]float64{before}, phase...)
		return trial{
			sums.run,
			func() []float64 { return append(sums.got(), p.Last, p.Low, p.High) },
			func() []float64 { return append(sums.want(), sum, slices.Min(all), slices.Max(all)) },
		}
	}},
	{"Shapes", false, 2e-5, func(in *inputs, n int) trial {
		const length, squaredScale, centre = 6, 3, 0.125
		n = min(n, 300)
		x, origins := wide(in.floats(n*length)), in.floats(n + Padding)[:n]
		sums, dst := guarded[PowerSums](in, n+Padding)[:n], output[float64](in, 3*n)
		meanPower := func(x []float64, origin float64, power int) (mean float64) {
			for _, v := range x {
				mean += math.Pow(v-origin, float64(power)) / float64(len(x))
			}
			return mean
		}
		var want []float64
		for i := range n {
			piece := x[i*length:][:length]
			piece[0], piece[1] = -1, 1 // so that none is constant
			origins[i] /= 4
			sum := func(power int) float32 { return float32(length * meanPower(piece, float64(origins[i]), power)) }
			sums[i] = PowerSums{sum(1), sum(2), sum(3), sum(4)}
			mean := meanPower(piece, 0, 1)
			variance := meanPower(piece, mean, 2)
			want = append(want, squaredScale*variance, meanPower(piece, mean, 3)/math.Pow(variance, 1.5), meanPower(piece, mean, 4)/(variance*variance))
		}
		want = append(append(want, each(4, func(i int) float64 { return meanPower(x, centre, i+1) })...), 1, oneIf(n == 0))
		var whole PowerSums
		var aboveLow, aboveHigh bool
		return trial{
			run: func(t Tier) {
				aboveHigh = t.Shapes(dst, &whole, sums, origins, length, squaredScale, centre, Floor{Constant: 2})
				aboveLow = t.Shapes(dst, &whole, sums, origins, length, squaredScale, centre, Floor{Constant: 0.1, Relative: 0.1})
			},
			got: func() (all []float64) {
				all = slices.Clone(dst)
				pieces := float32(max(1, n))
				all = append(all, wide([]float32{whole.S1 / pieces, whole.S2 / pieces, whole.S3 / pieces, whole.S4 / pieces})...)
				return append(all, oneIf(aboveLow), oneIf(aboveHigh))
			},
			want: func() []float64 { return want },
		}
	}},
}

// sumsTrial expects the origin and the mean powers of each piece of values.
func sumsTrial(in *inputs, length int, values []float64, run func(t Tier, dst []PowerSums, origins []float32)) trial {
	n := len(values) / length
	dst, origins := output[PowerSums](in, n+Padding)[:n], output[float32](in, n+Padding)[:n]
	return trial{
		run: func(t Tier) { run(t, dst, origins) },
		got: func() (all []float64) {
			for i, p := range dst {
				share := 1 / float32(length)
				all = append(all, wide([]float32{origins[i], p.S1 * share, p.S2 * share, p.S3 * share, p.S4 * share})...)
			}
			return all
		},
		want: func() (all []float64) {
			for piece := range slices.Chunk(values, length) {
				sums := []float64{piece[length/2], 0, 0, 0, 0}
				for _, v := range piece {
					for power, term := 1, 1/float64(length); power <= 4; power++ {
						term *= v - sums[0]
						sums[power] += term
					}
				}
				all = append(all, sums...)
			}
			return all
		},
	}
}

// pieces returns up to nine pieces of about n values, and huge ones in their padding.
func pieces(in *inputs, n int) (x []float32, length int) {
	length = max(1, min(n, Chunk))
	size := min(n, 1+n%9, Chunk/length) * length
	x = in.floats(size + Padding)
	for i := range x[size:] {
		x[size+i] = 1e30
	}
	return x[:size], length
}

// rowsOf returns how many rows of n values a batch has: at times, more than one call takes.
func rowsOf(n int) int {
	if n%50 == 16 && n < 200 {
		return maxRows + 2
	}
	return 1 + n%2
}

func countTrial(counts []uint32, run func(Tier), want func() []float64) trial {
	return trial{run, func() []float64 { return wide(counts) }, want}
}

func histogramRow(bins int) row {
	return row{fmt.Sprintf("Histogram%dBins", bins), true, 0, func(in *inputs, n int) trial {
		rows := rowsOf(n)
		x, counts, s := in.floats(rows*n), output[uint32](in, rows*bins), new(Scratch)
		in.countOnCard(counts, x, rows, true)
		return countTrial(counts, func(t Tier) {
			if t.Histograms(counts, x, rows, s) {
				return
			}
			for row := range rows {
				t.Histogram(counts[row*bins:][:bins], x[row*n:][:n], s)
			}
		}, func() (all []float64) {
			for row := range rows {
				all = append(all, binned(wide(x[row*n:][:n]), bins)...)
			}
			return all
		})
	}}
}

// AVX2 counts in bytes, which a chunk of one level would overflow.
func TestHistogramOfOneLevel(t *testing.T) {
	for _, tier := range Available() {
		for _, n := range []int{Chunk - 33, Chunk - 9, Chunk - 1, Chunk, 3 * Chunk} {
			x, counts, s := make([]float32, n), make([]uint32, 100), new(Scratch)
			x[0] = 1
			if !tier.Histograms(counts, x, 1, s) {
				tier.Histogram(counts, x, s)
			}
			if !slices.Equal(wide(counts), binned(wide(x), len(counts))) {
				t.Errorf("%v counted %d values as %v", tier, n, counts)
			}
		}
	}
}

func binned(x []float64, bins int) []float64 {
	counts := make([]float64, bins)
	if len(x) == 0 {
		return counts
	}
	low, high := slices.Min(x), slices.Max(x)
	for _, v := range x {
		if place := math.Ceil((v - low) * float64(bins) / (high - low)); place >= 0 && !math.IsInf(high-low, 0) {
			counts[max(1, min(bins, int(place)))-1]++
		}
	}
	return counts
}

func patternsRow(order, delay int) row {
	return row{fmt.Sprintf("PatternsOrder%dDelay%d", order, delay), true, 0, func(in *inputs, n int) trial {
		rows := rowsOf(n)
		x, counts, s := in.floats(rows*n), output[uint32](in, rows*PatternCount(order)), new(Scratch)
		return countTrial(counts, func(t Tier) { t.Patterns(counts, x, rows, order, delay, s) }, func() []float64 {
			want := make([]float64, len(counts))
			for i := range x {
				if i%n >= n-(order-1)*delay {
					continue
				}
				code := 0
				for j := range order {
					code *= order - j
					for k := j + 1; k < order; k++ {
						code += int(oneIf(x[i+j*delay] > x[i+k*delay]))
					}
				}
				want[i/n*PatternCount(order)+code]++
			}
			return want
		})
	}}
}
