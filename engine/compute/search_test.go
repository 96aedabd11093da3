package compute

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
)

// machines returns every tier on one thread, and the best on three.
func machines() []*Machine {
	all := []*Machine{{tier: kernels.Best(), threads: 3}}
	for _, tier := range kernels.Available() {
		all = append(all, &Machine{tier: tier, threads: 1})
	}
	return all
}

func (m *Machine) String() string { return fmt.Sprint(m.Kernels(), " on ", m.Threads(), " threads") }

func trials(full int) uint64 {
	if testing.Short() {
		return uint64(full / 6)
	}
	return uint64(full)
}

func oneOf[T any](r *rand.Rand, all ...T) T { return all[r.IntN(len(all))] }

// checkSearch compares the nearest rows with those of a sort by distance.
func checkSearch(t *testing.T, rows, queries int, distance func(row, query int) float64, nearest func(m *Machine, dst []int, k int) error) {
	t.Helper()
	orders := make([][]int, queries)
	for q := range orders {
		distances := make([]float64, rows)
		for row := range distances {
			distances[row] = distance(row, q)
		}
		order := slices.DeleteFunc(lists.Sequence(rows), func(row int) bool { return !(distances[row] <= math.MaxFloat64) })
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
		orders[q] = append(order, slices.Repeat([]int{-1}, 20)...)
	}
	for _, m := range machines() {
		for _, k := range []int{1, 5, 20} {
			got := make([]int, k*queries)
			if err := nearest(m, got, k); err != nil {
				t.Fatal(err)
			}
			for q, order := range orders {
				if found := got[q*k:][:k]; !slices.Equal(found, order[:k]) {
					t.Fatalf("%v: query %d of %d among %d rows has the neighbours %v, want %v", m, q, queries, rows, found, order[:k])
				}
			}
		}
	}
}

// awkwardVectors returns a source of rows in far clusters, with outliers, copies,
// near copies and midpoints of earlier rows.
func awkwardVectors(r *rand.Rand, cols int) func(count int) Matrix[float64] {
	unit, offset, spread := oneOf(r, 1, 1, 1e-20, 1e12), oneOf(r, 0, 0, 1e6), oneOf(r, 1, 1, 1e-3, 1e-9)
	coarse, oddShare := r.IntN(5) == 0, oneOf(r, 0, 0.05, 0.5)
	centres, made := NewMatrix[float64](oneOf(r, 1, 2, 7), cols), Matrix[float64]{Cols: cols}
	for i := range centres.Data {
		centres.Data[i] = offset + r.NormFloat64()
	}
	return func(count int) Matrix[float64] {
		for range count {
			row := slices.Clone(centres.Row(r.IntN(centres.Rows)))
			for j := range row {
				if row[j] += spread * r.NormFloat64(); coarse {
					row[j] = math.Round(row[j])
				}
				row[j] *= unit
			}
			if made.Rows > 0 && r.Float64() < oddShare {
				a, b, kind := made.Row(r.IntN(made.Rows)), made.Row(r.IntN(made.Rows)), r.IntN(6)
				for j := range row {
					row[j] = [...]float64{a[j], a[j] * (1 + 1e-15*r.NormFloat64()), (a[j] + b[j]) / 2, 3 * a[j], 1e5 * row[j], 0}[kind]
				}
			}
			made.Append(row)
		}
		return made.Slice(made.Rows-count, made.Rows)
	}
}

func TestVectorSearchEqualsBruteForce(t *testing.T) {
	for seed := range trials(150) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 1))
			metric, cols := Metric(seed%2), oneOf(r, 1, 2, 7, 16, 33, 189)
			weights, power := make([]float64, cols), oneOf(r, 0, 1, 12.)
			for j := range weights {
				weights[j] = math.Pow(r.Float64(), power) * float64(min(r.IntN(12), 1))
			}
			next := awkwardVectors(r, cols)
			rows, queries := next(oneOf(r, 1, 3, 30, 33, 130, 400)), next(oneOf(r, 1, 17, 41))
			switch seed % 25 {
			case 0, 1:
				rows = next(kernels.MaxContenders + 200)
			case 2, 3:
				queries = next(2*vectorBlock + 5)
			}
			queries.Row(r.IntN(queries.Rows))[0] = oneOf(r, 0, math.NaN(), 1e40)
			ix, raw := NewIndex(metric, rows, weights), queries
			if seed%4 == 0 {
				offset, gain := make([]float64, cols), make([]float64, cols)
				for j := range gain {
					gain[j] = math.Exp(10 * r.NormFloat64())
					offset[j] = oneOf(r, 0, 1, 1e9) / gain[j]
				}
				ix, raw = NewScaledIndex(rows, weights, offset, gain), NewMatrix[float64](queries.Rows, cols)
				for i, z := range queries.Data {
					raw.Data[i] = z/gain[i%cols] + offset[i%cols]
					queries.Data[i] = (raw.Data[i] - offset[i%cols]) * gain[i%cols]
				}
			}
			checkSearch(t, rows.Rows, queries.Rows,
				func(row, q int) float64 { return metric.Between(kernels.Go, queries.Row(q), rows.Row(row), weights) },
				func(m *Machine, dst []int, k int) error { return ix.Nearest(t.Context(), m, dst, k, raw) })

			narrow := NewMatrix[float32](raw.Rows, cols)
			for i, v := range raw.Data {
				narrow.Data[i] = float32(v)
			}
			wide := Widen(new([]float64), narrow)
			checkSearch(t, rows.Rows, queries.Rows,
				func(row, q int) float64 { return ix.between(kernels.Go, nil, wide.Row(q), row) },
				func(m *Machine, dst []int, k int) error { return ix.NearestFloat32(t.Context(), m, dst, k, narrow) })
		})
	}
}

// awkwardHistograms returns a source of histograms of a few shapes, with copies,
// near copies and multiples of earlier ones. A total of 0 varies from row to row.
func awkwardHistograms(r *rand.Rand, bins int) func(count, total int) Matrix[uint32] {
	shapes, contrast := NewMatrix[float64](oneOf(r, 1, 2, 9), bins), oneOf(r, 0.1, 0.1, 1, 6)
	for i := range shapes.Data {
		shapes.Data[i] = math.Exp(contrast * r.NormFloat64())
	}
	oddShare, longest := oneOf(r, 0, 0.3), oneOf(r, 3, 9, 21.)
	return func(count, total int) Matrix[uint32] {
		made := NewMatrix[uint32](count, bins)
		for i := range count {
			row, shape := made.Row(i), shapes.Row(r.IntN(shapes.Rows))
			if i > 0 && r.Float64() < oddShare {
				copy(row, made.Row(r.IntN(i)))
				if top := slices.Index(row, slices.Max(row)); r.IntN(2) == 0 {
					row[top]--
					row[r.IntN(bins)]++
				}
				continue
			}
			left, mass := cmp.Or(total, 1+int(math.Exp(longest*r.Float64()))), 0.0
			for _, share := range shape {
				mass += share
			}
			for j, share := range shape {
				mean := float64(left) * min(1, share/mass)
				row[j] = uint32(min(max(math.Round(mean+math.Sqrt(mean)*r.NormFloat64()), 0), float64(left)))
				left, mass = left-int(row[j]), max(mass-share, 1e-300)
			}
			row[bins-1] += uint32(left)
		}
		return made
	}
}

func histogramTrial(seed uint64) (stored, queries Matrix[uint32]) {
	r := rand.New(rand.NewPCG(seed, 2))
	next := awkwardHistograms(r, oneOf(r, 1, 2, 15, 100, 100, 100, 300))
	totals := oneOf(r, [2]int{320, 320}, [2]int{11840, 960}, [2]int{320, 5000}, [2]int{1e6, 1e6}, [2]int{1e6, 4e4}, [2]int{0, 320}, [2]int{320, 0}, [2]int{0, 0})
	count := oneOf(r, 1, 4, 37, 70)
	stored = next(oneOf(r, 1, 3, 4, 4, 7, 13, 33, 150), totals[0])
	if seed%20 == 0 {
		count = histogramBlock + 40
		stored = stored.Slice(0, min(stored.Rows, 13))
	}
	queries = next(count, totals[1])
	if copy(queries.Row(0), stored.Row(stored.Rows-1)); r.IntN(8) == 0 {
		clear(queries.Row(r.IntN(count)))
	}
	return stored, queries.Slice(r.IntN(min(count, 2)), count)
}

func TestHistogramSearchEqualsBruteForce(t *testing.T) {
	for seed := range trials(300) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			stored, queries := histogramTrial(seed)
			ix := NewHistogramIndex(stored)
			checkSearch(t, stored.Rows, queries.Rows,
				func(row, q int) float64 { return Divergence(stored.Row(row), queries.Row(q)) },
				func(m *Machine, dst []int, k int) error { return ix.Nearest(t.Context(), m, dst, k, queries) })
		})
	}
}

// paperDivergence follows the paper's equations word for word.
func paperDivergence(p, q []uint32) float64 {
	totalP, _ := tally(p)
	totalQ, _ := tally(q)
	frequencies := func(counts []uint32, total float64) []float64 {
		f, sum := make([]float64, len(counts)), 0.0
		for i, count := range counts {
			f[i] = cmp.Or(float64(count)/total, 1/max(totalP, totalQ))
			sum += f[i]
		}
		for i := range f {
			f[i] /= sum
		}
		return f
	}
	var d float64
	fq := frequencies(q, totalQ)
	for i, fp := range frequencies(p, totalP) {
		d += fp * math.Log(fp/fq[i])
	}
	return d
}

func TestAllPairsMatchThePaperBothWays(t *testing.T) {
	var worst float64
	check := func(t *testing.T, stored, queries Matrix[uint32]) {
		ix, first := NewHistogramIndex(stored), stored.Rows/3
		var want []float64
		for i := range (stored.Rows - first) * queries.Rows {
			want = append(want, paperDivergence(stored.Row(first+i/queries.Rows), queries.Row(i%queries.Rows)))
		}
		for _, m := range machines() {
			got := NewMatrix[float32](stored.Rows-first, queries.Rows)
			if err := ix.Divergences(t.Context(), m, got, first, queries); err != nil {
				t.Fatal(err)
			}
			for i, d := range got.Data {
				if math.IsNaN(want[i]) && math.IsNaN(float64(d)) {
					continue
				}
				if worst = max(worst, math.Abs(float64(d)-want[i])); !(worst <= 1e-5) || d < 0 {
					t.Fatalf("%v: pair %d has the divergence %v, want %v", m, i, d, want[i])
				}
			}
		}
	}
	for seed := range trials(180) {
		a, b := histogramTrial(seed)
		check(t, a, b)
		if !slices.ContainsFunc(lists.Sequence(b.Rows), func(i int) bool { return slices.Max(b.Row(i)) == 0 }) {
			check(t, b, a)
		}
	}
	next := awkwardHistograms(rand.New(rand.NewPCG(1, 3)), 4)
	check(t, next(2*bandRows, 1000), next(3, 1000))
	t.Logf("the largest error is %.2g", worst)
}

func TestTheLogarithmOfALargeCountIsRightToItsLastBits(t *testing.T) {
	for x := 1.0; x <= math.MaxUint32; x = x*1.001 + 1 {
		if got, want := smallLogs().of(uint32(x)), math.Log(math.Floor(x)); math.Abs(got-want) > 4e-16*want {
			t.Fatalf("ln %d is %v, want %v", uint32(x), got, want)
		}
	}
}
