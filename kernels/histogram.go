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
	rule := binRule{float64(low), float64(high), len(counts)}
	t.countBins(counts, x, low, high, 0, s, func(i int) uint32 { return rule.bin(float64(x[i])) })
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
	if !ok || high-low <= high*roundingShare+leastSpan {
		if rule, ok = envelopeRule(x, len(counts)); !ok {
			return false
		}
		high = low // float32 can place no sample
	}
	t.countBins(counts, envelope, low, high, high, s, func(i int) uint32 {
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

const (
	// roundingShare bounds the relative error of the few float32 steps to a bin.
	roundingShare = 0x1p-21
	// Between these spans no step overflows, and what underflows does not matter.
	leastSpan, greatestSpan = 1e-12, 1e30
)

// countBins adds the bins of x to counts. It finds them in float32, and asks exact
// for those that rounding could have moved over an edge. If x was itself
// rounded, roundedAt is its greatest magnitude.
func (t Tier) countBins(counts []uint32, x []float32, low, high, roundedAt float32, s *Scratch, exact func(i int) uint32) {
	bins, span := float32(len(counts)), high-low
	scale := bins / span
	margin := roundingShare * (bins + roundedAt*scale)
	if !(span > leastSpan && span < greatestSpan && margin < 0.25) {
		for i := range x {
			counts[exact(i)]++
		}
		return
	}
	ahead := max(len(x), Chunk/2) // the next bursts of a batch
	for start := 0; start < len(x); start += Chunk {
		part := run(x, start, Chunk)
		doubts := t.quantize(s.codes[:], s.doubts[:], part, low, scale, margin, bins-1, ahead)
		eachDoubt(s.doubts[:doubts], func(i int) { s.codes[i] = exact(start + i) })
		t.tally(counts, s.codes[:len(part)])
	}
}

// quantizeGo writes the bin of each value, and lists those within a margin of an
// inner edge. Assembly also prefetches so many values ahead.
func quantizeGo(codes, doubts []uint32, x []float32, low, scale, margin, last float32, _ int) int {
	doubts = doubts[:0]
	for i, v := range x {
		place := (v - low) * scale
		bin := int32(place - margin)
		if bin < min(int32(place+margin), int32(last)) {
			doubts = appendDoubt(doubts, i)
		}
		codes[i] = uint32(bin)
	}
	return len(doubts)
}

// tallyGo adds 1 to counts[code] for each code. Assembly checks no bounds, and
// may overwrite the codes.
func tallyGo(counts, codes []uint32) {
	for _, code := range codes {
		counts[code]++
	}
}
