package kernels

// Patterns counts the ordinal patterns of the windows x[i], x[i+delay], ... of
// order values each, by Lehmer code. Of equal values the earlier ranks lower.
// counts needs order! places. It is exact.
func (t Tier) Patterns(counts []uint32, x []float32, order, delay int) {
	clear(counts)
	for i := range len(x) - (order-1)*delay {
		code := 0
		for j := range order - 1 {
			code *= order - j
			for k := j + 1; k < order; k++ {
				if x[i+j*delay] > x[i+k*delay] {
					code++
				}
			}
		}
		counts[code]++
	}
}
