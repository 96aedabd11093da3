package kernels

import (
	"math"
	"slices"
)

var searchRows = []row{
	{"SquaredDistances", true, 1e-12, func(in *inputs, n int) trial {
		x, rows, weights, dst := in.doubles(n), in.doubles(3*n), in.doubles(n), output[float64](in, 3)
		in.measureOnCard(dst, x, rows, weights)
		return doubleTrial(dst, func(t Tier) { t.SquaredDistances(dst, x, rows, weights) }, func(r int) float64 {
			return sumOver(n, func(i int) float64 { return weights[i] * squared(x[i]-rows[r*n+i]) })
		})
	}},
	{"Project", true, 1e-12, func(in *inputs, n int) trial {
		x, rows, dst := in.doubles(n), in.doubles(3*n), output[float64](in, 3)
		in.embedOnCard(dst, x, make([]float64, n), ones(n), rows)
		return doubleTrial(dst, func(t Tier) { t.Project(dst, x, rows) }, func(r int) float64 {
			return sumOver(n, func(i int) float64 { return x[i] * rows[r*n+i] })
		})
	}},
	{"WeightedProducts", true, 1e-12, func(in *inputs, n int) trial {
		x, w, weights, dst := in.doubles(n), in.doubles(n), in.doubles(n), make([]float64, 3)
		return doubleTrial(dst, func(t Tier) { dst[0], dst[1], dst[2] = t.WeightedProducts(x, w, weights) }, func(r int) float64 {
			return sumOver(n, func(i int) float64 { return weights[i] * [...]float64{x[i] * w[i], x[i] * x[i], w[i] * w[i]}[r] })
		})
	}},
	{"PairedDistances", true, 1e-12, func(in *inputs, n int) trial {
		xs, centre, gain, rows, weights := in.doubles(3*n), in.doubles(n), in.doubles(n), in.doubles(2*n), in.doubles(n)
		dst, partners := output[float64](in, 3), []int{1, 0, 1}
		return doubleTrial(dst, func(t Tier) { t.PairedDistances(dst, xs, centre, gain, rows, weights, partners) }, func(r int) float64 {
			return sumOver(n, func(i int) float64 {
				return weights[i] * squared((xs[r*n+i]-centre[i])*gain[i]-rows[partners[r]*n+i])
			})
		})
	}},
	{"Standardize", true, 0, func(in *inputs, n int) trial {
		x, centre, gain, dst := in.doubles(n), in.doubles(n), in.doubles(n), output[float64](in, n)
		in.embedOnCard(dst, x, centre, gain, nil)
		var within bool
		return trial{
			run: func(t Tier) { within = t.Standardize(dst, x, centre, gain, 1e9) },
			got: func() []float64 { return append(slices.Clone(dst), map[bool]float64{true: 1}[within]) },
			want: func() []float64 {
				return append(each(n, func(i int) float64 { return (x[i] - centre[i]) * gain[i] }), 1)
			},
		}
	}},
	{"Offsets", false, 2e-5, func(in *inputs, n int) trial {
		n++
		x, centre, scale := in.doubles(2*n), in.doubles(Padded(n)), in.doubles(Padded(n))
		clear(centre[n:])
		clear(scale[n:])
		return vectorsTrial(2, n, func(t Tier, dst *Vectors) { t.Offsets(dst, x, n, centre, scale) }, func(r, i int) float64 {
			return (x[r*n+i] - centre[i]) * scale[i]
		})
	}},
	{"NarrowOffsets", false, 2e-5, func(in *inputs, n int) trial {
		n++
		x, centre, scale := in.floats(2*n), in.doubles(Padded(n)), in.doubles(Padded(n))
		clear(centre[n:])
		clear(scale[n:])
		frame := NewFrame(centre, scale)
		return vectorsTrial(2, n, func(t Tier, dst *Vectors) { t.NarrowOffsets(dst, x, n, frame) }, func(r, i int) float64 {
			return (float64(x[r*n+i]) - centre[i]) * scale[i]
		})
	}},
	{"CountTotals", true, 0, func(in *inputs, n int) trial {
		counts, dst := in.counts(2*n), output[float32](in, 4)
		return floatTrial(dst, func(t Tier) { t.CountTotals(dst[:2], dst[2:], counts, n) }, func(r int) float64 {
			return sumOver(n, func(i int) float64 { return float64(min(counts[r%2*n+i], [...]uint32{math.MaxUint32, 1}[r/2])) })
		})
	}},
	{"LogRatios", false, 2e-5, func(in *inputs, n int) trial {
		counts, overCentre, scale := in.counts(2*n), guarded[float32](in, Padded(n)), in.floats(Padded(n))
		for i := range overCentre {
			overCentre[i] = float32(math.Exp(10 * in.Float64()))
		}
		clear(scale[n:])
		fills, gains := []float32{1, 1e-3}, []float32{1e-6, 0.01}
		return vectorsTrial(2, n, func(t Tier, dst *Vectors) { t.LogRatios(dst, counts, n, fills, gains, overCentre, scale) }, func(r, i int) float64 {
			return math.Log(max(float64(counts[r*n+i]), float64(fills[r]))*float64(gains[r])*float64(overCentre[i])) * float64(scale[i])
		})
	}},
	{"RoundToPairsAndProductInt16", false, 1e-6, int16Trial},
	productRow[float32]("ProductFloat32", 3e-5, Tier.ProductFloat32, 0),
	productRow[float64]("ProductFloat64", 1e-7, Tier.ProductFloat64, math.Inf(-1)),
	{"Contenders", false, 1e-7, func(in *inputs, n int) trial {
		n = min(ProductWidth(n+1), MaxContenders)
		scores, fields, limits, slacks := in.floats(2*n), output[Field](in, 2), output[float32](in, 2), []float32{0, 0.125}
		limit := func(r int) float32 { return Limit(slices.Min(scores[r*n:][:n]), slacks[r]) }
		return trial{
			run: func(t Tier) { copy(limits, slacks); t.Contenders(fields, limits, scores, n) },
			got: func() []float64 { return append(wide(fields), wide(limits)...) },
			want: func() []float64 {
				return append(each(2, func(r int) float64 {
					return sumOver(n, func(i int) float64 { return map[bool]float64{true: float64(1<<16 + i)}[scores[r*n+i] <= limit(r)] })
				}), float64(limit(0)), float64(limit(1)))
			},
		}
	}},
	{"LaneMinima", false, 0, func(in *inputs, n int) trial {
		scores := in.floats(min(ProductWidth(n+1), MaxContenders))
		var minima [ScoreLanes]float32
		return floatTrial(minima[:], func(t Tier) { minima = t.LaneMinima(scores) }, func(lane int) float64 {
			return slices.Min(each(len(scores)/ScoreLanes, func(i int) float64 { return float64(scores[i*ScoreLanes+lane]) }))
		})
	}},
	{"FirstAtMost", true, 0, func(in *inputs, n int) trial {
		const limit = -0.98
		x, dst := in.floats(n), make([]float64, 1)
		return doubleTrial(dst, func(t Tier) { dst[0] = float64(t.FirstAtMost(x, limit)) }, func(int) float64 {
			return float64(slices.IndexFunc(append(slices.Clone(x), limit), func(v float32) bool { return v <= limit }))
		})
	}},
	{"LeastOfFew", false, 0, fewRowsTrial},
	{"Renormalize", false, 1e-6, func(in *inputs, n int) trial {
		const total, empty = 100, 40
		larger, smaller, dst := in.floats(n), in.floats(n), output[float32](in, n)
		totals, overTotals, empties := in.counts(n), guarded[float32](in, n), guarded[float32](in, n)
		for i := range totals {
			overTotals[i], empties[i] = 1/float32(totals[i]+1), float32(in.IntN(100))
		}
		return floatTrial(dst, func(t Tier) { t.Renormalize(dst, larger, smaller, overTotals, empties, 1./total, empty) }, func(i int) float64 {
			sum, fill := larger[i], 1/float64(max(total, totals[i]+1))
			if total < totals[i]+1 {
				sum = smaller[i]
			}
			return max(0, float64(sum)/(1+empty*fill)+math.Log1p(float64(empties[i])*fill)-math.Log1p(empty*fill))
		})
	}},
	{"EmptyBins", false, 2e-5, func(in *inputs, n int) trial {
		n++
		counts, scale := in.counts(3*n), in.floats(Padded(n))
		clear(scale[n:])
		for i := range counts {
			counts[i] %= 3
		}
		return vectorsTrial(3, n, func(t Tier, dst *Vectors) { t.EmptyBins(dst, counts, n, scale) }, func(r, i int) float64 {
			return map[uint32]float64{0: float64(scale[i])}[counts[r*n+i]]
		})
	}},
	{"Refill", false, 1e-5, func(in *inputs, count int) trial {
		const m, y = 500, 30
		count = Padded(count + 1)
		filled, gaps, missed, dst := in.floats(count), in.floats(count), in.floats(count), output[float32](in, count)
		rows := &RefilledRows{guarded[float32](in, count), guarded[float32](in, count), in.floats(count), in.floats(count)}
		for i := range count {
			rows.Totals[i], rows.Empties[i] = float32(100+in.IntN(1000)), float32(in.IntN(100))
		}
		query := &Refilling{m, 1. / m, y, 1. / (m + y), 0.25, 0.125, Gauge{1, 0.5}, Gauge{2, 0.25}, Gauge{3, 0.125}}
		return floatTrial(dst, func(t Tier) { copy(dst, filled); t.Refill(dst, gaps, missed, rows, query) }, func(i int) float64 {
			n, z := float64(rows.Totals[i]), float64(rows.Empties[i])
			d := float64(rows.Divergences[i]) + float64(filled[i]-1)/2
			if n >= m {
				return d + math.Log(n/m)*(0.125+float64(missed[i]-3)/8) + math.Log((m+y*m/n)/(m+y))
			}
			f := n / m
			gap := (1-f)*n*(float64(rows.GapLogs[i])+float64(gaps[i]-2)/4) + z*f*math.Log(f)
			return ((n+z)*(d+0.25)+gap)/(n+z*f) - 0.25 + math.Log((n+z)/(n+z*f))
		})
	}},
	{"PrototypeDistances", false, 1e-5, func(in *inputs, n int) trial {
		count := Padded(1 + n%40)
		n = Padded(min(n, 4096))
		x, prototypes, relevances, dst := in.floats(n), in.floats(count*n), in.shares(n), output[float32](in, count)
		return floatTrial(dst, func(t Tier) { t.PrototypeDistances(dst, x, prototypes, relevances) }, func(p int) float64 {
			return sumOver(n, func(i int) float64 { return float64(relevances[i]) * squared(float64(x[i]-prototypes[p*n+i])) })
		})
	}},
	moveRow("MovePrototypes", false), moveRow("MovePrototypesNominally", true),
}

func moveRow(name string, nominal bool) row {
	return row{name, false, 4e-4, func(in *inputs, n int) trial {
		n = Padded(min(n, 4096))
		m := Move{Pull: 0.25, Push: -0.125, OwnGrowth: -0.3, RivalGrowth: 0.2, Gain: 0.9, Nominal: nominal}
		x, before := in.floats(n), [3][]float32{in.floats(n), in.floats(n), in.shares(n)}
		after := [3][]float32{output[float32](in, n), output[float32](in, n), output[float32](in, n)}
		var total float32
		gap := func(side, i int) float64 { return float64(x[i]) - float64(before[side][i]) }
		moved := func(side int, share float64) []float64 {
			return each(n, func(i int) float64 {
				if nominal {
					return float64(before[side][i]) + share*gap(side, i)*0.9*float64(before[2][i])
				}
				return float64(before[side][i]) + share*gap(side, i)
			})
		}
		relevance := func(i int) float64 {
			growth := -0.3*gap(0, i)*gap(0, i) + 0.2*gap(1, i)*gap(1, i)
			if nominal {
				return max(0.9*float64(before[2][i])+growth, LeastRelevance)
			}
			return max(0.9*float64(before[2][i])*math.Exp(min(max(growth, -0.5), 0.5)), LeastRelevance)
		}
		return trial{
			run: func(t Tier) {
				for i := range after {
					copy(after[i], before[i])
				}
				total = t.MovePrototypes(x, after[0], after[1], after[2], &m)
			},
			got: func() []float64 { return append(wide(slices.Concat(after[:]...)), float64(total)) },
			want: func() []float64 {
				return slices.Concat(moved(0, 0.25), moved(1, -0.125), each(n, relevance), []float64{sumOver(n, relevance)})
			},
		}
	}}
}

func (in *inputs) doubles(n int) []float64 {
	x := guarded[float64](in, n)
	for i := range x {
		x[i] = float64(in.value()) / 3
	}
	return x
}

// shares returns values from 0 to 1.
func (in *inputs) shares(n int) []float32 {
	x := in.floats(n)
	for i, v := range x {
		x[i] = v * v
	}
	return x
}

func (in *inputs) counts(n int) []uint32 {
	x := guarded[uint32](in, n)
	for i := range x {
		if v := in.value(); v > 0 && v <= 1 {
			x[i] = uint32(200 * v)
		} else {
			x[i] = 0
		}
	}
	return x
}

func sumOver(n int, term func(i int) float64) (sum float64) {
	for i := range n {
		sum += term(i)
	}
	return sum
}

func doubleTrial(dst []float64, run func(Tier), want func(i int) float64) trial {
	return trial{run, func() []float64 { return slices.Clone(dst) }, func() []float64 { return each(len(dst), want) }}
}

func vectorsTrial(count, n int, run func(Tier, *Vectors), want func(row, i int) float64) trial {
	var dst Vectors
	return trial{
		run: func(t Tier) { run(t, &dst) },
		got: func() (all []float64) {
			for r, square := range dst.Squares {
				all = append(append(all, wide(dst.Row(r))...), float64(square))
			}
			return all
		},
		want: func() (all []float64) {
			for r := range count {
				row := each(n, func(i int) float64 { return want(r, i) })
				all = append(append(all, row...), sumOver(n, func(i int) float64 { return row[i] * row[i] }))
			}
			return all
		},
	}
}

// fewRowsTrial wants the winner where it is clear, and -1 where it is tied.
func fewRowsTrial(in *inputs, n int) trial {
	const fill = 0.25
	rows, queries, bins := 1+n%MaxFewRows, Padded(1+n%20), 1+n%211
	weights, biases := in.doubles(rows*bins), in.doubles(rows)
	few, counts, winners := NewFewRows(weights, biases), in.counts(queries*bins), output[int](in, queries)
	var census Census
	scratch, doubt := new(Scratch), func(q int) { winners[q] = -1 }
	return trial{
		run: func(t Tier) { census = t.LeastOfFew(scratch, winners, counts, few, fill, 0, doubt) },
		got: func() []float64 {
			return append(wide(winners), float64(census.LeastCount), float64(census.LeastTotal), float64(census.MostTotal))
		},
		want: func() []float64 {
			totals := each(queries, func(q int) float64 { return sumOver(bins, func(j int) float64 { return float64(counts[q*bins+j]) }) })
			return append(each(queries, func(q int) float64 {
				scores := append(each(rows, func(i int) float64 {
					return biases[i] + sumOver(bins, func(j int) float64 { return weights[i*bins+j] * math.Log(max(float64(counts[q*bins+j]), fill)) })
				}), math.Inf(1))
				switch sorted := slices.Sorted(slices.Values(scores)); {
				case sorted[1] == sorted[0]:
					return -1
				case sorted[1] > sorted[0]+0.05:
					return float64(slices.Index(scores, sorted[0]))
				}
				return math.NaN()
			}), float64(min(1, slices.Min(counts))), slices.Min(totals), slices.Max(totals))
		},
	}
}

// productShape covers every height of tile, and every remainder of the depth.
func productShape(n int) (rows, columns, depth int) {
	return 1 + n%19, ProductWidth(1 + n%40), 1 + n%53 + n/1024*96%200
}

// besideGuards moves both sides of a product next to guard pages.
func besideGuards[T Number](in *inputs, rows *Rows[T], columns *Panels[T]) {
	rows.data = append(guarded[T](in, len(rows.data))[:0], rows.data...)
	columns.data = append(guarded[T](in, len(columns.data))[:0], columns.data...)
}

func productRow[T float32 | float64](name string, tolerance float64, product func(Tier, []float32, int, Rows[T], Panels[T]), floor float64) row {
	return row{name, false, tolerance, func(in *inputs, n int) trial {
		height, width, depth := productShape(n)
		var rows Rows[T]
		var columns Panels[T]
		rows.Reset(height, depth)
		columns.Reset(width, depth, 0)
		sides := make([][]T, height+width) // each one's values, then its term
		for i := range sides {
			for range depth + 1 {
				sides[i] = append(sides[i], T(in.value()))
			}
			if i < height {
				rows.Set(i, sides[i], sides[i][depth])
			} else {
				columns.Set(i-height, sides[i], sides[i][depth])
			}
		}
		besideGuards(in, &rows, &columns)
		dst := output[float32](in, height*width)
		return floatTrial(dst, func(t Tier) { product(t, dst, width, rows, columns) }, func(at int) float64 {
			a, b := sides[at/width], sides[height+at%width]
			return max(floor, float64(a[depth])+float64(b[depth])+sumOver(depth, func(i int) float64 { return float64(a[i]) * float64(b[i]) }))
		})
	}}
}

// int16Trial takes each score less that of the last column, which is zero, since
// a row of scores may be off by a constant.
func int16Trial(in *inputs, n int) trial {
	const gain, unit = 2048, 1 << 24
	height, width, length := productShape(n)
	var vectors Vectors
	vectors.reset(height, length)
	for i := range height {
		for j := range length {
			vectors.Row(i)[j] = in.value()
		}
	}
	var rows Rows[Int16Pair]
	var columns Panels[Int16Pair]
	rows.Reset(height, PairDepth(length))
	columns.Reset(width-1, PairDepth(length), 0)
	stored := make([][]int16, width)
	for j := range stored[1:] {
		for range length {
			stored[j] = append(stored[j], int16(in.IntN(2001)-1000))
		}
		columns.Set(j, Pairs(nil, stored[j]), FloatTerm(float32(j)))
	}
	besideGuards(in, &rows, &columns)
	dst, gains := output[float32](in, height*width), slices.Repeat([]float32{gain}, height)
	return trial{
		run: func(t Tier) { t.RoundToPairs(&rows, &vectors, gains); t.ProductInt16(dst, width, rows, columns) },
		got: func() []float64 {
			return each(len(dst), func(at int) float64 { return float64(dst[at]-dst[at/width*width+width-1]) / unit })
		},
		want: func() []float64 {
			return each(len(dst), func(at int) float64 {
				x, w := vectors.Row(at/width), stored[at%width]
				sum := sumOver(len(w), func(i int) float64 { return math.RoundToEven(gain*float64(x[i])) * float64(w[i]) })
				return (sum + float64(gain*(at%width%(width-1)))) / unit
			})
		},
	}
}

func squared(x float64) float64 { return x * x }
