package kernels

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"unsafe"
)

var signalRows = []row{
	convertRow("ConvertU8", 1, Tier.ConvertU8, func(b []byte) float64 { return (float64(b[0]) - 127.5) / 127.5 }),
	convertRow("ConvertI8", 1, Tier.ConvertI8, func(b []byte) float64 { return float64(int8(b[0])) / 128 }),
	convertRow("ConvertI16", 2, Tier.ConvertI16, func(b []byte) float64 { return float64(int16(binary.LittleEndian.Uint16(b))) / 32768 }),
	filterRow(1, 1), filterRow(5, 1), filterRow(8, 2), filterRow(33, 1), filterRow(33, 2),
	halveRow(1), halveRow(4), halveRow(11),
	mixRow("Mix", false), mixRow("MixInPlace", true),
	{"BlockMoments", true, 1e-6, func(in *inputs, n int) trial {
		x, dst := in.samples(n), output[Moments](in, (n+BlockLength-1)/BlockLength)
		return trial{
			run: func(t Tier) { t.BlockMoments(dst, x) },
			got: func() (all []float64) {
				for _, m := range dst {
					if m.Energy != m.Energy {
						m.Peak = 0
					}
					all = append(all, wide([]float32{real(m.Sum) / 8, imag(m.Sum) / 8, m.Energy, m.Peak})...)
				}
				return all
			},
			want: func() (all []float64) {
				for block := range slices.Chunk(x, BlockLength) {
					var sum complex128
					var energy, peak float64
					for _, v := range block {
						sum, energy, peak = sum+complex128(v), energy+power64(v), max(peak, power64(v))
					}
					all = append(all, real(sum)/8, imag(sum)/8, energy, peak)
				}
				return all
			},
		}
	}},
	{"Power", true, 3e-7, func(in *inputs, n int) trial {
		const dc = 0.25 - 0.5i
		x, dst := in.samples(n), output[float32](in, n)
		return floatTrial(dst, func(t Tier) { t.Power(dst, x, dc) }, func(i int) float64 { return power64(x[i] - dc) })
	}},
	{"GroupPowers", true, 1e-6, func(in *inputs, n int) trial {
		const dc = 0.25 - 0.5i
		x, dst := in.samples(4*n), output[float32](in, 4*n/GroupSamples)
		return floatTrial(dst, func(t Tier) { t.GroupPowers(dst, x, dc) }, func(i int) (sum float64) {
			for _, v := range x[i*GroupSamples:][:GroupSamples] {
				sum += power64(v - dc)
			}
			return sum
		})
	}},
	{"GroupEnergies", true, 1e-6, func(in *inputs, n int) trial {
		const dc = 0.25 - 0.5i
		values, groups := in.floats(4*n), n/GroupBlocks
		blocks := unsafe.Slice((*Moments)(unsafe.Pointer(unsafe.SliceData(values))), n)
		peaks, totals := output[float32](in, groups), output[float32](in, groups)
		return trial{
			run: func(t Tier) { t.GroupEnergies(peaks, totals, blocks, dc) },
			got: func() []float64 {
				for g, total := range totals {
					if total != total {
						peaks[g] = 0
					}
				}
				return wide(slices.Concat(peaks, totals))
			},
			want: func() []float64 {
				want := make([]float64, 2*groups)
				for i, b := range blocks[:groups*GroupBlocks] {
					g, energy := i/GroupBlocks, float64(b.Energy)+BlockLength*power64(dc)-2*real(complex128(b.Sum)*cmplx.Conj(dc))
					want[g], want[groups+g] = max(want[g], energy), want[groups+g]+energy
				}
				return want
			},
		}
	}},
	{"Magnitude", true, 2e-7, func(in *inputs, n int) trial {
		x, dst := in.samples(n), output[float32](in, n)
		return floatTrial(dst, func(t Tier) { t.Magnitude(dst, x) }, func(i int) float64 { return math.Sqrt(power64(x[i])) })
	}},
	{"PairSums", true, 2e-7, func(in *inputs, n int) trial {
		x, dst := in.floats(n), output[float32](in, n/2)
		return floatTrial(dst, func(t Tier) { t.PairSums(dst, x) }, func(i int) float64 { return float64(x[2*i]) + float64(x[2*i+1]) })
	}},
	{"Ranks", true, 0, func(in *inputs, n int) trial {
		x, dst := in.floats(min(n, MaxRanks)), output[uint32](in, min(n, MaxRanks))
		return trial{
			run: func(t Tier) { t.Ranks(dst, x) },
			got: func() []float64 { return wide(dst) },
			want: func() []float64 {
				return each(len(x), func(i int) float64 {
					return float64(len(slices.DeleteFunc(slices.Clone(x), func(v float32) bool { return !(v < x[i]) })))
				})
			},
		}
	}},
	{"PhaseSteps", true, 1e-6, func(in *inputs, n int) trial {
		x, dst := in.samples(n), output[float32](in, max(0, n-1))
		return floatTrial(dst, func(t Tier) { t.PhaseSteps(dst, x) }, func(i int) float64 {
			if x[i] == 0 || x[i+1] == 0 {
				return 0
			}
			return cmplx.Phase(complex128(x[i+1]) * cmplx.Conj(complex128(x[i])))
		})
	}},
	{"Above", true, 0, func(in *inputs, n int) trial {
		const threshold = -0.25
		x, mask := in.floats(n), output[uint64](in, (n+63)/64)
		return trial{
			run: func(t Tier) { t.Above(mask, x, threshold) },
			got: func() []float64 {
				return each(64*len(mask), func(i int) float64 { return float64(mask[i/64] >> (i % 64) & 1) })
			},
			want: func() []float64 {
				return each(64*len(mask), func(i int) float64 { return oneIf(i < n && x[i] > threshold) })
			},
		}
	}},
	{"Finite", true, 0, func(in *inputs, n int) trial {
		x := in.floats(n)
		if n%3 == 1 {
			x[in.IntN(n)] = float32(math.Inf(-1))
		}
		var finite bool
		return trial{
			run:  func(t Tier) { finite = t.Finite(x) },
			got:  func() []float64 { return []float64{oneIf(finite)} },
			want: func() []float64 { return []float64{oneIf(n%3 != 1)} },
		}
	}},
	{"Sum", true, 1e-6, func(in *inputs, n int) trial {
		x := in.floats(n)
		return sumTrial(n, func(t Tier) complex128 { return complex(t.Sum(x), 0) }, func(i int) complex128 { return complex(float64(x[i]), 0) })
	}},
	{"Dot", true, 1e-6, func(in *inputs, n int) trial {
		x, y := in.floats(n), in.floats(n)
		return sumTrial(n, func(t Tier) complex128 { return complex(t.Dot(x, y), 0) }, func(i int) complex128 { return complex(float64(x[i])*float64(y[i]), 0) })
	}},
	{"Correlate", true, 1e-6, func(in *inputs, n int) trial {
		x, y := in.samples(n), in.samples(n)
		return sumTrial(n, func(t Tier) complex128 { return t.Correlate(x, y) }, func(i int) complex128 { return complex128(x[i]) * cmplx.Conj(complex128(y[i])) })
	}},
}

func floatTrial(dst []float32, run func(Tier), want func(i int) float64) trial {
	return trial{run, func() []float64 { return wide(dst) }, func() []float64 { return each(len(dst), want) }}
}

func complexTrial(dst []complex64, run func(Tier), want func(i int) complex128) trial {
	return floatTrial(Floats(dst), run, func(i int) float64 { return parts(want(i / 2))[i%2] })
}

// sumTrial judges a sum against the size of a random walk.
func sumTrial(n int, run func(Tier) complex128, term func(i int) complex128) trial {
	var got, want complex128
	for i := range n {
		want += term(i)
	}
	size := complex(math.Sqrt(float64(n+1)), 0)
	return trial{func(t Tier) { got = run(t) }, func() []float64 { return parts(got / size) }, func() []float64 { return parts(want / size) }}
}

func convertRow(name string, itemBytes int, convert func(Tier, []float32, []byte), want func([]byte) float64) row {
	return row{name, true, 0, func(in *inputs, n int) trial {
		src, dst := in.bytes(n*itemBytes), output[float32](in, n)
		return floatTrial(dst, func(t Tier) { convert(t, dst, src) }, func(i int) float64 { return float64(float32(want(src[i*itemBytes:]))) })
	}}
}

func filterRow(length, stride int) row {
	return row{fmt.Sprintf("Filter%dTapsStride%d", length, stride), true, 5e-6, func(in *inputs, n int) trial {
		x, taps, dst := in.floats(n+(length-1)*stride), in.floats(length), output[float32](in, n)
		return floatTrial(dst, func(t Tier) { t.Filter(dst, x, taps, stride) }, func(i int) (sum float64) {
			for k, tap := range taps {
				sum += float64(tap) * float64(x[i+k*stride])
			}
			return sum
		})
	}}
}

func halveRow(length int) row {
	return row{fmt.Sprintf("Halve%dTaps", length), true, 2e-6, func(in *inputs, n int) trial {
		x, taps, dst := in.samples(n), in.floats(length), output[complex64](in, max(0, n-length+2)/2)
		return complexTrial(dst, func(t Tier) { t.Halve(dst, x, taps) }, func(i int) (sum complex128) {
			for k, tap := range taps {
				sum += complex(float64(tap), 0) * complex128(x[2*i+k])
			}
			return sum
		})
	}}
}

func mixRow(name string, inPlace bool) row {
	return row{name, true, 2e-6, func(in *inputs, n int) trial {
		const dc = 0.125 + 0.25i
		x, dst, step := in.samples(n), output[complex64](in, n), 8*in.Float64()-4
		return complexTrial(dst, func(t Tier) {
			from := x
			if inPlace {
				from = dst[:copy(dst, x)]
			}
			t.Mix(dst, from, dc, step)
		}, func(i int) complex128 { return (complex128(x[i]) - dc) * cmplx.Rect(1, step*float64(i)) })
	}}
}

func power64(v complex64) float64 { return real(complex128(v) * cmplx.Conj(complex128(v))) }

func parts(v complex128) []float64 { return []float64{real(v), imag(v)} }

func oneIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
