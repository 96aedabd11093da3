package kernels

// An exact float64 sum deals its terms out to sum64Lanes lanes in turn, except
// that the last eight values keep to the lanes in order, so that one vector holds them.
const sum64Lanes = 8

// SquaredDistances writes Σ weights·(x - row)² to dst for each of the rows,
// which are as long as x and lie back to back. It is exact.
func (t Tier) SquaredDistances(dst, x, rows, weights []float64) {
	t, rows, weights = t.over(len(x), sum64Lanes), first(rows, len(dst)*len(x)), first(weights, len(x))
	for i, most := 0, rowsPerRun(len(dst), len(x)); i < len(dst); i += most {
		t.squaredDistances(run(dst, i, most), x, rows[i*len(x):], weights)
	}
}

// PairedDistances is Standardize and then SquaredDistances, from each of a few rows
// in xs to the one of the rows that partners names.
func (t Tier) PairedDistances(dst, xs, centre, gain, rows, weights []float64, partners []int) {
	n := len(weights)
	for _, partner := range partners {
		_ = first(rows[partner*n:], n)
	}
	t.over(n, sum64Lanes).pairedDistances(first(dst, len(partners)), first(xs, len(partners)*n), first(centre, n), first(gain, n), rows, weights, partners)
}

// Project writes Σ x·row to dst for each of the rows, which are as long as x and
// lie back to back. It is exact.
func (t Tier) Project(dst, x, rows []float64) {
	t, rows = t.over(len(x), sum64Lanes), first(rows, len(dst)*len(x))
	for i, most := 0, rowsPerRun(len(dst), len(x)); i < len(dst); i += most {
		t.project(run(dst, i, most), x, rows[i*len(x):])
	}
}

// WeightedProducts returns Σ weights·x·w, Σ weights·x² and Σ weights·w². It is exact.
func (t Tier) WeightedProducts(x, w, weights []float64) (xw, xx, ww float64) {
	return t.over(len(x), sum64Lanes).weightedProducts(x, first(w, len(x)), first(weights, len(x)))
}

// Standardize writes (x - centre)·gain to dst, exactly. It reports true if those
// values are all far within ±limit, and false if one is NaN or beyond it.
func (t Tier) Standardize(dst, x, centre, gain []float64, limit float64) bool {
	n := len(x)
	return t.over(n, sum64Lanes).standardize(first(dst, n), x, first(centre, n), first(gain, n)) < limit*limit
}

// over returns t for a length of at least least, and plain Go for a shorter one.
func (t Tier) over(length, least int) Tier {
	if length < least {
		return Go
	}
	return t
}

// rowsPerRun returns how many of some rows one call into assembly may handle.
func rowsPerRun(rows, length int) int {
	if rows*length <= maxRun { // spares the division
		return rows
	}
	return max(1, maxRun/length)
}

type lanes64 [sum64Lanes]float64

// add takes term i of n.
func (l *lanes64) add(i, n int, term float64) {
	if i >= (n-1)&-sum64Lanes {
		i -= n
	}
	l[i&(sum64Lanes-1)] += term
}

func (l *lanes64) sum() float64 {
	return ((l[0] + l[4]) + (l[2] + l[6])) + ((l[1] + l[5]) + (l[3] + l[7]))
}

func squaredDistancesGo(dst, x, rows, weights []float64) {
	for r := range dst {
		var lanes lanes64
		for i, w := range rows[r*len(x):][:len(x)] {
			gap := x[i] - w
			lanes.add(i, len(x), float64(gap*weights[i]*gap))
		}
		dst[r] = lanes.sum()
	}
}

func pairedDistancesGo(dst, xs, centre, gain, rows, weights []float64, partners []int) {
	n := len(weights)
	for r, partner := range partners {
		var lanes lanes64
		for i, w := range rows[partner*n:][:n] {
			gap := float64((xs[r*n+i]-centre[i])*gain[i]) - w
			lanes.add(i, n, float64(gap*weights[i]*gap))
		}
		dst[r] = lanes.sum()
	}
}

func projectGo(dst, x, rows []float64) {
	for r := range dst {
		var lanes lanes64
		for i, w := range rows[r*len(x):][:len(x)] {
			lanes.add(i, len(x), float64(x[i]*w))
		}
		dst[r] = lanes.sum()
	}
}

func weightedProductsGo(x, w, weights []float64) (xw, xx, ww float64) {
	var lanes [3]lanes64
	for i, v := range x {
		lanes[0].add(i, len(x), float64(weights[i]*v*w[i]))
		lanes[1].add(i, len(x), float64(weights[i]*v*v))
		lanes[2].add(i, len(x), float64(weights[i]*w[i]*w[i]))
	}
	return lanes[0].sum(), lanes[1].sum(), lanes[2].sum()
}

// standardizeGo returns the sum of the squares, some of which a tier may count twice.
func standardizeGo(dst, x, centre, gain []float64) (squares float64) {
	for i, v := range x {
		dst[i] = (v - centre[i]) * gain[i]
		squares += dst[i] * dst[i]
	}
	return squares
}
