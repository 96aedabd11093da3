package compute

import "math"

// The formulas in this file define "nearest". Each product is wrapped in
// float64(), which stops the compiler from fusing it with a sum, so that ties
// fall the same way on every processor.

// SquaredEuclidean returns Σ weights·(x - w)².
func SquaredEuclidean(x, w, weights []float64) float64 {
	w, weights = w[:len(x)], weights[:len(x)]
	var even, odd float64
	i := 1
	for ; i < len(x); i += 2 {
		a, b := x[i-1]-w[i-1], x[i]-w[i]
		even += float64(weights[i-1] * a * a)
		odd += float64(weights[i] * b * b)
	}
	if i == len(x) {
		a := x[i-1] - w[i-1]
		even += float64(weights[i-1] * a * a)
	}
	return even + odd
}

// leastSquaredNorm keeps the cosine of a zero vector finite.
const leastSquaredNorm = 1e-12

// WeightedProducts returns Σ weights·x·w, and the squared norms Σ weights·x² and
// Σ weights·w², which are floored at 1e-12.
func WeightedProducts(x, w, weights []float64) (xw, xx, ww float64) {
	w, weights = w[:len(x)], weights[:len(x)]
	for i, v := range x {
		xw += float64(weights[i] * v * w[i])
		xx += float64(weights[i] * v * v)
		ww += float64(weights[i] * w[i] * w[i])
	}
	return xw, max(xx, leastSquaredNorm), max(ww, leastSquaredNorm)
}

// CosineDistance returns 1 minus the weighted cosine of x and w, from 0 to 2.
func CosineDistance(x, w, weights []float64) float64 {
	xw, xx, ww := WeightedProducts(x, w, weights)
	return max(0, 1-xw/(math.Sqrt(xx)*math.Sqrt(ww)))
}

// Dot returns Σ x·y.
func Dot(x, y []float64) float64 {
	y = y[:len(x)]
	var even, odd float64
	i := 1
	for ; i < len(x); i += 2 {
		even += float64(x[i-1] * y[i-1])
		odd += float64(x[i] * y[i])
	}
	if i == len(x) {
		even += float64(x[i-1] * y[i-1])
	}
	return even + odd
}
