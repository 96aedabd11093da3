package kernels

// Extremes returns the least and greatest value of x, if x has values and all are finite.
func (t Tier) Extremes(x []float32) (low, high float32, ok bool) {
	if len(x) == 0 {
		return 0, 0, false
	}
	low, high = x[0], x[0]
	for i := 0; i < len(x); i += maxRun {
		var g [1]binGrid
		if n := min(maxRun, len(x)-i); t.orGo(n).extremes(g[:], x[i:], n) != 0 {
			return 0, 0, false
		}
		low, high = min(low, g[0].low), max(high, g[0].high)
	}
	return low, high, true
}

// extremesGo sets the low and high of a grid for each row of length values. Its
// poison is zero unless some value is NaN or infinite. Assembly needs rows of at least a vector.
func extremesGo(dst []binGrid, x []float32, length int) (poison float32) {
	for row := range dst {
		low, high := x[row*length], x[row*length]
		for _, v := range x[row*length:][:length] {
			if v < low {
				low = v
			}
			if v > high {
				high = v
			}
			poison += v * 0
		}
		dst[row].low, dst[row].high = low, high
	}
	return poison
}
