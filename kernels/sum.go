package kernels

// An exact sum deals its terms out to sumLanes float32 lanes in turn, and adds
// the lanes by treeSum. Every sumRun terms it moves the total into a float64,
// so that the error does not grow with the length.
const (
	sumLanes = 16
	sumRun   = 1024
)

// Sum returns the sum of x. It is exact.
func (t Tier) Sum(x []float32) float64 {
	var total float64
	for i := 0; i < len(x); i += sumRun {
		total += float64(t.sum(run(x, i, sumRun)))
	}
	return total
}

// Dot returns the sum of x[i]·y[i] over x. It is exact.
func (t Tier) Dot(x, y []float32) float64 {
	y = first(y, len(x))
	var total float64
	for i := 0; i < len(x); i += sumRun {
		total += float64(t.dot(run(x, i, sumRun), y[i:]))
	}
	return total
}

// Correlate returns the sum of x[i]·conj(y[i]) over x. It is exact.
func (t Tier) Correlate(x, y []complex64) complex128 {
	u, v := Floats(x), Floats(first(y, len(x)))
	var total complex128
	for i := 0; i < len(u); i += sumRun {
		re, im := t.correlate(run(u, i, sumRun), v[i:])
		total += complex(float64(re), float64(im))
	}
	return total
}

func sumGo(x []float32) float32 {
	var lanes [sumLanes]float32
	for i, v := range x {
		lanes[i%sumLanes] += v
	}
	return treeSum(lanes[:])
}

func dotGo(x, y []float32) float32 {
	var lanes [sumLanes]float32
	for i, v := range x {
		lanes[i%sumLanes] += float32(v * y[i])
	}
	return treeSum(lanes[:])
}

// correlateGo takes interleaved I and Q.
func correlateGo(x, y []float32) (re, im float32) {
	var straight, crossed [sumLanes]float32
	for i, v := range x {
		straight[i%sumLanes] += float32(v * y[i])
		crossed[i%sumLanes] += float32(v * y[i^1])
	}
	for i := 0; i < sumLanes; i += 2 {
		crossed[i] = -crossed[i]
	}
	return treeSum(straight[:]), treeSum(crossed[:])
}

// treeSum adds the upper half of x onto the lower until one value is left. The
// length is a power of two.
func treeSum(x []float32) float32 {
	for half := len(x) / 2; half > 0; half /= 2 {
		for i, v := range x[half : 2*half] {
			x[i] += v
		}
	}
	return x[0]
}

// PairSums sets dst[i] to x[2i]+x[2i+1], for the len(x)/2 pairs. It is exact.
func (t Tier) PairSums(dst, x []float32) {
	dst = first(dst, len(x)/2)
	for i := 0; i < len(dst); i += maxRun {
		t.pairSums(run(dst, i, maxRun), x[2*i:])
	}
}

func pairSumsGo(dst, x []float32) {
	for i := range dst {
		dst[i] = x[2*i] + x[2*i+1]
	}
}
