package kernels

// MaxOrder is the most values that an ordinal pattern can have.
const MaxOrder = 7

// PatternCount returns the number of ordinal patterns of an order, its factorial.
func PatternCount(order int) int { return [MaxOrder + 1]int{1, 1, 2, 6, 24, 120, 720, 5040}[order] }

// Patterns counts the ordinal patterns of the windows x[i], x[i+delay], ... of
// order values each, by Lehmer code, into PatternCount places. Of equal values
// the earlier ranks lower. A NaN makes the counts meaningless. It is exact.
func (t Tier) Patterns(counts []uint32, x []float32, order, delay int, s *Scratch) {
	if order < 2 || delay < 1 {
		panic("kernels: Patterns needs an order from 2 and a positive delay")
	}
	counts = first(counts, PatternCount(order))
	clear(counts)
	windows := len(x) - (order-1)*min(delay, len(x))
	for start := 0; start < windows; start += Chunk {
		n := min(Chunk, windows-start)
		if order == 3 {
			t.addTriples((*[6]uint32)(counts), x[start:], n, delay)
			continue
		}
		if n < t.Lanes() {
			t = Go // assembly needs a whole vector
		}
		t.lehmerCodes(s.codes[:n], x[start:], order, delay)
		t.tally(counts, s.codes[:n])
	}
}

func lehmerCodesGo(codes []uint32, x []float32, order, delay int) {
	clear(codes)
	for j := range order - 1 {
		weight, earlier := uint32(PatternCount(order-1-j)), x[j*delay:][:len(codes)]
		for k := j + 1; k < order; k++ {
			for i, later := range x[k*delay:][:len(codes)] {
				codes[i] += weight * countIf(earlier[i] > later)
			}
		}
	}
}

// addTriples counts the six patterns of order 3 from five sums, with no table.
func (t Tier) addTriples(counts *[6]uint32, x []float32, windows, delay int) {
	first, second, across, both, firstAndAcross := t.descents(x, windows, delay)
	counts[0] += uint32(windows) - first - second + both // 1 2 3
	counts[1] += second - both - across + firstAndAcross // 1 3 2
	counts[2] += first - firstAndAcross                  // 2 1 3
	counts[3] += across - firstAndAcross                 // 2 3 1
	counts[4] += firstAndAcross - both                   // 3 1 2
	counts[5] += both                                    // 3 2 1
}

// descentsGo counts the windows a, b, c in which a > b, b > c, a > c, the first
// two hold, and the first and last hold.
func descentsGo(x []float32, windows, delay int) (first, second, across, both, firstAndAcross uint32) {
	for i, a := range x[:windows] {
		b, c := x[i+delay], x[i+2*delay]
		ab, bc, ac := countIf(a > b), countIf(b > c), countIf(a > c)
		first, second, across, both, firstAndAcross = first+ab, second+bc, across+ac, both+ab&bc, firstAndAcross+ab&ac
	}
	return first, second, across, both, firstAndAcross
}

func countIf(holds bool) uint32 {
	if holds {
		return 1
	}
	return 0
}
