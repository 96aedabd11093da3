package kernels

import "math"

// Histogram counts x into len(counts) equal bins between its least and greatest
// value. Bins are closed on the right, and the least value joins the first: the
// counts are those of ceil((x-low)·bins/(high-low)) - 1 in float64. It reports
// false, and leaves counts zero, if x is empty, constant or not finite. It is exact.
func (t Tier) Histogram(counts []uint32, x []float32, s *Scratch) bool {
	return t.Histograms(counts, x, 1, s)
}

// Histograms is Histogram for so many equal rows of x, each with its own part of
// counts. It reports whether every row has a histogram.
func (t Tier) Histograms(counts []uint32, x []float32, rows int, s *Scratch) (all bool) {
	bins, length := len(counts)/rows, len(x)/rows
	all = true
	// Each row's grid is found a row early, or a short row would wait for it.
	next, nextOK := t.gridOf(x[:length], bins)
	for row := range rows {
		values, g, ok := x[row*length:][:length], next, nextOK
		if row+1 < rows {
			next, nextOK = t.gridOf(x[(row+1)*length:][:length], bins)
		}
		dst := counts[row*bins:][:bins]
		clear(dst)
		if !ok || g.low == g.high {
			all = false
			continue
		}
		t.addBins(dst, values, g, s, func(i int) uint32 {
			return binRule{float64(g.low), float64(g.high), bins}.bin(float64(values[i]))
		})
	}
	return all
}

// EnvelopeHistogram is Histogram of |x| in float64. It overwrites len(x) values
// of envelope. It is exact.
func (t Tier) EnvelopeHistogram(counts []uint32, x []complex64, envelope []float32, s *Scratch) bool {
	clear(counts)
	envelope = first(envelope, len(x))
	t.Magnitude(envelope, x)
	var rule binRule // costs a pass in float64, which most bursts never need
	g, ok := t.gridOf(envelope, len(counts))
	if !ok || !g.usable() {
		if rule, ok = envelopeRule(x, len(counts)); !ok {
			return false
		}
		g = grid{}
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

// grid places values in bins in float32. Rounding, of the values too, moves a place
// by less than margin bins.
type grid struct{ low, high, scale, margin float32 }

// gridOf reports false if x is empty or not finite.
func (t Tier) gridOf(x []float32, bins int) (grid, bool) {
	low, high, ok := t.Extremes(x)
	scale, largest := float32(bins)/(high-low), high
	if -low > high {
		largest = -low
	}
	return grid{low, high, scale, 0x1p-21 * (float32(bins) + largest*scale)}, ok
}

// usable reports whether nothing overflows, what underflows does not matter, and
// the margins leave some of a bin.
func (g grid) usable() bool {
	span := g.high - g.low
	return span > 1e-12 && span < 1e30 && g.margin < 0.25
}

// addBins adds the bins of x to counts. It asks exact for those that g leaves in doubt.
func (t Tier) addBins(counts []uint32, x []float32, g grid, s *Scratch, exact func(i int) uint32) {
	if !g.usable() {
		for i := range x {
			counts[exact(i)]++
		}
		return
	}
	ahead := len(x) + max(len(x), 2*Chunk) // the rows of a batch that have no grid yet
	for start := 0; start < len(x); start += Chunk {
		part := run(x, start, Chunk)
		if len(part) < t.Lanes() {
			t = Go // assembly needs a whole vector
		}
		doubts := t.countBins(counts, s.codes[:], s.doubts[:], part, g.low, g.high, g.scale, g.margin, ahead)
		eachDoubt(s.doubts[:doubts], func(i int) {
			counts[s.codes[i]]--
			s.codes[i] = exact(start + i)
			counts[s.codes[i]]++
		})
	}
}

// countBinsGo counts and writes the bin of each value, and lists those within a
// margin of an inner edge: the whole bins below and above them are one too few.
// Assembly may list one twice. It checks no bounds, and
// prefetches so many values ahead.
func countBinsGo(counts, codes, doubts []uint32, x []float32, low, high, scale, margin float32, _ int) int {
	doubts = doubts[:0]
	for i, v := range x {
		bin, above := int((v-low)*scale-margin), int((high-v)*scale-margin)
		if bin+above < len(counts)-1 {
			doubts = appendDoubt(doubts, i)
		}
		codes[i] = uint32(bin)
		counts[bin]++
	}
	return len(doubts)
}
