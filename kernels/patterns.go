package kernels

// MaxOrder is the most values that an ordinal pattern can have.
const MaxOrder = 7

// PatternCount returns the number of ordinal patterns of an order, its factorial.
func PatternCount(order int) int { return [MaxOrder + 1]int{1, 1, 2, 6, 24, 120, 720, 5040}[order] }

// Patterns counts the ordinal patterns of the windows x[i], x[i+delay], ... of
// order values each, by Lehmer code, into PatternCount places. Of equal values
// the earlier ranks lower. It reports false if x is not finite, and the counts
// are then meaningless. It is exact.
func (t Tier) Patterns(counts []uint32, x []float32, order, delay int, s *Scratch) bool {
	if order < 2 || delay < 1 {
		panic("kernels: Patterns needs an order from 2 and a positive delay")
	}
	counts = first(counts, PatternCount(order))
	windows := max(0, len(x)-(order-1)*min(delay, len(x)))
	if order == 3 {
		return t.triples((*[6]uint32)(counts), x, windows, delay)
	}
	clear(counts)
	for start := 0; start < windows; start += Chunk {
		n, tier := min(Chunk, windows-start), t
		if n < t.Lanes() {
			tier = Go // assembly needs a whole vector
		}
		tier.countPatterns(counts, s.codes[:n], x[start:], order, delay)
	}
	return t.Finite(x)
}

// countPatternsGo adds the patterns of len(codes) windows. Assembly lacks order 3.
func countPatternsGo(counts, codes []uint32, x []float32, order, delay int) {
	clear(codes)
	for j := range order - 1 {
		weight, earlier := uint32(PatternCount(order-1-j)), x[j*delay:][:len(codes)]
		for k := j + 1; k < order; k++ {
			for i, later := range x[k*delay:][:len(codes)] {
				codes[i] += weight * countIf(earlier[i] > later)
			}
		}
	}
	for _, code := range codes {
		counts[code]++
	}
}

// descentCounts counts the windows a, b, c in which a > b, b > c, a > c, the first
// two hold, and the first and last hold.
type descentCounts struct{ first, second, across, both, firstAndAcross uint32 }

// triples counts the six patterns of order 3 from five sums, with no table.
func (t Tier) triples(counts *[6]uint32, x []float32, windows, delay int) bool {
	*counts = [6]uint32{uint32(windows)}
	var poison float32
	for start := 0; start < windows; start += maxRun {
		var d descentCounts
		poison += t.descents(&d, x[start:], min(maxRun, windows-start), delay)
		counts[0] += d.both - d.first - d.second                     // 1 2 3
		counts[1] += d.second - d.both - d.across + d.firstAndAcross // 1 3 2
		counts[2] += d.first - d.firstAndAcross                      // 2 1 3
		counts[3] += d.across - d.firstAndAcross                     // 2 3 1
		counts[4] += d.firstAndAcross - d.both                       // 3 1 2
		counts[5] += d.both                                          // 3 2 1
	}
	for _, v := range x[windows:] {
		poison += v * 0
	}
	return poison == 0
}

// descentsGo's poison is zero unless some window starts with NaN or an infinity.
func descentsGo(dst *descentCounts, x []float32, windows, delay int) (poison float32) {
	var first, second, across, both, firstAndAcross uint32
	for i, a := range x[:windows] {
		b, c := x[i+delay], x[i+2*delay]
		ab, bc, ac := countIf(a > b), countIf(b > c), countIf(a > c)
		first, second, across, both, firstAndAcross = first+ab, second+bc, across+ac, both+ab&bc, firstAndAcross+ab&ac
		poison += a * 0
	}
	*dst = descentCounts{first, second, across, both, firstAndAcross}
	return poison
}

func countIf(holds bool) uint32 {
	if holds {
		return 1
	}
	return 0
}
