package kernels

import "math"

// Histogram counts x into len(counts) equal bins between its least and greatest
// value. Bins are closed on the right, and the least value joins the first: the
// counts are those of ceil((x-low)·bins/(high-low)) - 1 in float64. It reports
// false, and leaves counts zero, if x is empty, constant or not finite. It is exact.
func (t Tier) Histogram(counts []uint32, x []float32, s *Scratch) bool {
	clear(counts)
	low, high, ok := t.Extremes(x)
	if !ok || low == high {
		return false
	}
	g := newGrid(low, high, len(counts))
	t.addBins(counts, x, g, s, func(i int) uint32 { return g.exactBin(x[i], len(counts)) })
	return true
}

// Histograms is Histogram for so many equal rows of x, each with its own part of
// counts, and is faster for short rows. If it reports false, the rows are long
// or one is unusual, and the counts are unspecified: give each row to Histogram.
func (t Tier) Histograms(counts []uint32, x []float32, rows int, s *Scratch) bool {
	bins, length := len(counts)/rows, len(x)/rows
	if length < t.Lanes() || length > Chunk {
		return false
	}
	for group := min(maxRows, Chunk/length); rows > 0; rows -= group {
		grids := s.grids[:min(group, rows)]
		if t.extremes(grids, x, length) != 0 {
			return false
		}
		for i, g := range grids {
			if grids[i] = newGrid(g.low, g.high, bins); !grids[i].usable() {
				return false
			}
		}
		for len(grids) > 0 {
			done, doubts := t.countBins(counts, s.codes[:], s.doubts[:], x, grids, length, bins, 0, binsAhead)
			g, last := grids[done-1], x[(done-1)*length:]
			s.settle(counts[(done-1)*bins:], doubts, func(i int) uint32 { return g.exactBin(last[i], bins) })
			counts, x, grids = counts[done*bins:], x[done*length:], grids[done:]
		}
	}
	return true
}

// EnvelopeHistogram is Histogram of |x| in float64. It overwrites len(x) values
// of envelope. It is exact.
func (t Tier) EnvelopeHistogram(counts []uint32, x []complex64, envelope []float32, s *Scratch) bool {
	clear(counts)
	envelope = first(envelope, len(x))
	t.Magnitude(envelope, x)
	var rule binRule // costs a pass in float64, which most bursts never need
	low, high, ok := t.Extremes(envelope)
	g := newGrid(low, high, len(counts))
	if !ok || !g.usable() {
		if rule, ok = envelopeRule(x, len(counts)); !ok {
			return false
		}
		g = binGrid{}
	}
	t.addBins(counts, envelope, g, s, func(i int) uint32 {
		if rule.bins == 0 {
			rule, _ = envelopeRule(x, len(counts))
		}
		return rule.bin(Magnitude64(x[i]))
	})
	return true
}

// binRule is the definition of the bins.
type binRule struct {
	low, high float64
	bins      int
}

func (r binRule) bin(v float64) uint32 {
	return uint32(max(1, min(r.bins, int(math.Ceil((v-r.low)*float64(r.bins)/(r.high-r.low))))) - 1)
}

func envelopeRule(x []complex64, bins int) (rule binRule, ok bool) {
	// The bits of a power sort as it does, with infinity and NaN last.
	low, high := uint64(math.MaxUint64), uint64(0)
	for _, v := range x {
		bits := math.Float64bits(squaredMagnitude64(v))
		low, high = min(low, bits), max(high, bits)
	}
	rule = binRule{math.Sqrt(math.Float64frombits(low)), math.Sqrt(math.Float64frombits(high)), bins}
	return rule, rule.low < rule.high && rule.high <= math.MaxFloat64
}

// binGrid places values in bins in float32. Rounding, of the values too, moves a place
// by less than margin bins.
type binGrid struct{ low, high, scale, margin float32 }

func newGrid(low, high float32, bins int) binGrid {
	// The greater of two bit patterns takes no branch, which would go either way.
	largest := math.Float32frombits(max(math.Float32bits(low)&^signBit, math.Float32bits(high)&^signBit))
	scale := float32(bins) / (high - low)
	return binGrid{low, high, scale, 0x1p-21 * (float32(bins) + largest*scale)}
}

func (g binGrid) exactBin(v float32, bins int) uint32 {
	return binRule{float64(g.low), float64(g.high), bins}.bin(float64(v))
}

// usable reports whether nothing overflows, what underflows does not matter, and
// the margins leave some of a bin.
func (g binGrid) usable() bool {
	span := g.high - g.low
	return span > 1e-12 && span < 1e30 && g.margin < 0.25
}

// addBins counts x into counts, which are zero. It asks exact for those that g leaves in doubt.
func (t Tier) addBins(counts []uint32, x []float32, g binGrid, s *Scratch, exact func(i int) uint32) {
	if !g.usable() {
		for i := range x {
			counts[exact(i)]++
		}
		return
	}
	for start := 0; start < len(x); start += tallyRun {
		length := min(tallyRun, len(x)-start)
		_, doubts := t.orGo(length).countBins(counts, s.codes[:], s.doubts[:], x[start:], []binGrid{g}, length, len(counts), start, max(len(x), binsAhead))
		s.settle(counts, doubts, func(i int) uint32 { return exact(start + i) })
	}
}

// tallyRun is how many values of a long row go to assembly at once: whole blocks on every
// tier, and too few to overflow the bytes that AVX2 counts in.
const tallyRun = Chunk - 64

// binsAhead is how many values ahead, at least, the next rows of a batch are fetched.
const binsAhead = 2 * Chunk

// settle moves the values that countBins listed to their exact bins.
func (s *Scratch) settle(counts []uint32, doubts int, exact func(i int) uint32) {
	eachDoubt(s.doubts[:doubts], func(i int) {
		counts[s.codes[i]]--
		s.codes[i] = exact(i)
		counts[s.codes[i]]++
	})
}

// countBinsGo counts a row of x for each grid, on top of its counts if some values are
// counted already. It stops after a row that has values within a margin of an inner edge:
// the whole bins below and above those are one too few. It lists those values, and leaves
// their bins in codes. Assembly may list one twice, and prefetches so many values ahead.
func countBinsGo(counts, codes, doubts []uint32, x []float32, grids []binGrid, length, bins, counted, _ int) (rows, doubtful int) {
	for doubts = doubts[:0]; rows < len(grids) && len(doubts) == 0; rows++ {
		g, counts := grids[rows], counts[rows*bins:][:bins]
		if counted == 0 {
			clear(counts)
		}
		for i, v := range x[rows*length:][:length] {
			below, above := int((v-g.low)*g.scale-g.margin), int((g.high-v)*g.scale-g.margin)
			if below+above < bins-1 {
				doubts, codes[i] = appendDoubt(doubts, i), uint32(below)
			}
			counts[below]++
		}
	}
	return rows, len(doubts)
}
