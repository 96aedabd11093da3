package kernels

// MaxOrder is the most values that an ordinal pattern can have.
const MaxOrder = 7

// PatternCount returns the number of ordinal patterns of an order, its factorial.
func PatternCount(order int) int { return [MaxOrder + 1]int{1, 1, 2, 6, 24, 120, 720, 5040}[order] }

// Patterns counts the ordinal patterns of the windows x[i], x[i+delay], ... of
// order values each, by Lehmer code, into PatternCount places. Of equal values
// the earlier ranks lower. x is so many equal rows, each with its own part of
// counts. It reports false if x is not finite, and the counts are then
// meaningless. It is exact.
func (t Tier) Patterns(counts []uint32, x []float32, rows, order, delay int, s *Scratch) bool {
	if order < 2 || delay < 1 {
		panic("kernels: Patterns needs an order from 2 and a positive delay")
	}
	patterns, length := PatternCount(order), len(x)/rows
	clear(first(counts, rows*patterns))
	windows := length - (order-1)*min(delay, length)
	if order == 3 && windows > 0 {
		return t.addTriples(counts, x, rows, windows, delay, s)
	}
	for row := range rows {
		for start := 0; start < windows; start += tallyRun {
			n := min(tallyRun, windows-start)
			t.orGo(n).countPatterns(counts[row*patterns:], s.codes[:n], x[row*length+start:], order, delay)
		}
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

// addTriples counts the six patterns of order 3 from five sums, with no table.
func (t Tier) addTriples(counts []uint32, x []float32, rows, windows, delay int, s *Scratch) bool {
	var poison float32
	length := len(x) / rows
	for row := 0; row < rows; row += maxRows {
		group := s.descents[:min(maxRows, rows-row)]
		for start := 0; start < windows; start += 2 * Chunk {
			n := min(2*Chunk, windows-start)
			poison += t.orGo(n).descents(group, x[row*length+start:], length, n, delay)
			for i := range group {
				c, d := (*[6]uint32)(counts[6*(row+i):]), &group[i]
				c[0] += uint32(n) - d.first - d.second + d.both         // 1 2 3
				c[1] += d.second - d.both - d.across + d.firstAndAcross // 1 3 2
				c[2] += d.first - d.firstAndAcross                      // 2 1 3
				c[3] += d.across - d.firstAndAcross                     // 2 3 1
				c[4] += d.firstAndAcross - d.both                       // 3 1 2
				c[5] += d.both                                          // 3 2 1
			}
		}
		for i := range group {
			for _, v := range x[(row+i)*length:][windows:length] {
				poison += v * 0
			}
		}
	}
	return poison == 0
}

// descentsGo takes rows that start length apart. Its poison is zero unless some
// window starts with NaN or an infinity.
func descentsGo(dst []descentCounts, x []float32, length, windows, delay int) (poison float32) {
	for row := range dst {
		var first, second, across, both, firstAndAcross uint32
		x := x[row*length:]
		for i, a := range x[:windows] {
			b, c := x[i+delay], x[i+2*delay]
			ab, bc, ac := countIf(a > b), countIf(b > c), countIf(a > c)
			first, second, across, both, firstAndAcross = first+ab, second+bc, across+ac, both+ab&bc, firstAndAcross+ab&ac
			poison += a * 0
		}
		dst[row] = descentCounts{first, second, across, both, firstAndAcross}
	}
	return poison
}

func countIf(holds bool) uint32 {
	if holds {
		return 1
	}
	return 0
}
