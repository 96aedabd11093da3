package kernels

import (
	"math"
	"slices"
)

// MaxFewRows is the most rows that FewRows holds.
const MaxFewRows = 8

// FewRows scores a histogram as bias + Σ weight·ln(max(count, fill)) for each of a
// few rows, in one pass over its counts.
type FewRows struct {
	bins   int
	biases []float32 // less the first row's, padded to 3 or 7
	// weights are less the first row's too, and apply to binary logarithms. For each
	// width of vector, they hold one vector of each row in turn.
	weights            map[int][]float32
	weightSum, biasSum float64 // the largest sizes
}

// coarseLogExcess is the first term of the logarithm's series, which the biases take off instead.
const coarseLogExcess = 2.80036426

// NewFewRows takes the weights of its rows back to back.
func NewFewRows(weights, biases []float64) *FewRows {
	others := MaxFewRows - 1
	if len(biases) <= MaxFewRows/2 {
		others = MaxFewRows/2 - 1
	}
	f := &FewRows{bins: len(weights) / len(biases), biases: slices.Repeat([]float32{math.MaxFloat32}, others), weights: map[int][]float32{}}
	for _, t := range Available() {
		f.weights[t.Lanes()] = Aligned[float32](others * Padded(f.bins))
	}
	for i, bias := range biases[1:] {
		var sum, signed float64
		for j, weight := range weights[(i+1)*f.bins:][:f.bins] {
			sum, signed = sum+math.Abs(weight-weights[j]), signed+weight-weights[j]
			for lanes, woven := range f.weights {
				woven[wovenAt(i, j, others, lanes)] = float32((weight - weights[j]) * math.Ln2)
			}
		}
		bias -= signed * math.Ln2 * coarseLogExcess
		f.biases[i] = float32(bias - biases[0])
		f.weightSum, f.biasSum = max(f.weightSum, sum), max(f.biasSum, math.Abs(bias-biases[0]))
	}
	return f
}

func wovenAt(row, bin, rows, lanes int) int { return (bin/lanes*rows+row)*lanes + bin%lanes }

// Census describes the histograms of one call. It is sure only if LeastCount is
// at least 0 and MostTotal is under MostCount.
type Census struct {
	LeastCount            int32 // at most 1
	LeastTotal, MostTotal float32
}

// LeastOfFew writes to winners, whose length is Padded and at most Chunk, each histogram's
// row of least score. It then calls doubt where rounding, or a further error of margin in each
// score, could change that row. The fill is a normal number, at most 1.
func (t Tier) LeastOfFew(s *Scratch, winners []int, counts []uint32, rows *FewRows, fill float32, margin float64, doubt func(i int)) (c Census) {
	mustBePadded(len(winners))
	const logError, roundoff = 1.1e-5, 0x1p-24
	largestLog := max(math.Log(MostCount), -math.Log(float64(fill))) + coarseLogExcess
	roundings := float64(rows.bins/t.Lanes() + 10)
	slack := 2 * (rows.weightSum*(logError+roundings*roundoff*largestLog) + 4*roundoff*rows.biasSum + 2*margin)
	var doubts int
	c.LeastCount, c.LeastTotal, c.MostTotal, doubts = t.leastOfFew(winners, first(s.doubts[:], len(winners)), first(counts, len(winners)*rows.bins), rows.bins,
		rows.weights[t.Lanes()], rows.biases, fill, float32(slack))
	eachDoubt(s.doubts[:doubts], doubt)
	return c
}

func leastOfFewGo(winners []int, doubts, counts []uint32, n int, weights, biases []float32, fill, slack float32) (leastCount int32, leastTotal, mostTotal float32, doubtful int) {
	leastCount, leastTotal, doubts = 1, math.MaxFloat32, doubts[:0]
	for q := range winners {
		var scores [MaxFewRows]float64
		var total float32
		for j, count := range counts[q*n:][:n] {
			leastCount, total = min(leastCount, int32(count)), total+float32(count)
			logarithm := math.Log2(float64(max(float32(count), fill))) + coarseLogExcess
			for i := range biases {
				scores[i+1] += logarithm * float64(weights[wovenAt(i, j, len(biases), Go.Lanes())])
			}
		}
		leastTotal, mostTotal = min(leastTotal, total), max(mostTotal, total)
		winner, least, second := 0, 0.0, math.Inf(1)
		for i, bias := range biases {
			score := scores[i+1] + float64(bias)
			if score < least {
				winner = i + 1
			}
			least, second = min(least, score), min(second, max(least, score))
		}
		if winners[q] = winner; second <= least+float64(slack) {
			doubts = appendDoubt(doubts, q)
		}
	}
	return leastCount, leastTotal, mostTotal, len(doubts)
}
