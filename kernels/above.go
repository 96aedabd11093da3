package kernels

// Above sets bit i%64 of mask[i/64] if x[i] > threshold, and clears it
// otherwise. It clears the spare bits of the last word. It is exact.
func (t Tier) Above(mask []uint64, x []float32, threshold float32) {
	mask = first(mask, (len(x)+63)/64)
	for i := 0; i < len(x); i += maxRun {
		t.above(mask[i/64:], run(x, i, maxRun), threshold)
	}
}

func aboveGo(mask []uint64, x []float32, threshold float32) {
	for start := 0; start < len(x); start += 64 {
		var word uint64
		for i, v := range run(x, start, 64) {
			if v > threshold {
				word |= 1 << (i % 64)
			}
		}
		mask[start/64] = word
	}
}
