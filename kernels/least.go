package kernels

import (
	"math"
	"slices"
)

// MaxContenders is the longest row of scores that Contenders takes.
const MaxContenders = 4096 + 32

// Field is the number of scores within a limit times 2¹⁶, plus the sum of their places.
type Field = uint32

// SolePlace returns the place of the only score within the limit, if there is just one.
func SolePlace(f Field) (place int, sole bool) { return int(f & 0xffff), f>>16 == 1 }

// Contenders finds the scores that are within a slack of the least, in each row
// of n, a ProductWidth. On entry limits holds each row's slack, and on return its
// Limit. Scores are not NaN, unless the slack is too.
func (t Tier) Contenders(dst []Field, limits, scores []float32, n int) {
	mustBeScores(n)
	t.contenders(dst, first(limits, len(dst)), first(scores, n*len(dst)), n)
}

func mustBeScores(n int) {
	if n < 1 || n > MaxContenders || n != ProductWidth(n) {
		panic("kernels: a row of scores is not a whole number of tiles")
	}
}

// Limit returns score + slack, and a little more for the rounding of the score.
func Limit(score, slack float32) float32 {
	return score + slack + float32(math.Abs(float64(score)))*0x1p-20
}

func contendersGo(tallies []uint32, limits, scores []float32, n int) {
	for r := range tallies {
		row := scores[r*n:][:n]
		tallies[r], limits[r] = 0, Limit(slices.Min(row), limits[r])
		for i, score := range row {
			if score <= limits[r] {
				tallies[r] += 1<<16 + uint32(i)
			}
		}
	}
}

// ScoreLanes is the number of lanes that LaneMinima deals scores out to.
const ScoreLanes = 32

// LaneMinima returns the least in each lane of a row of scores, none of them NaN.
func (t Tier) LaneMinima(scores []float32) (minima [ScoreLanes]float32) {
	mustBeScores(len(scores))
	t.laneMinima(minima[:], scores)
	return minima
}

func laneMinimaGo(dst, scores []float32) {
	copy(dst, scores)
	for i, score := range scores {
		dst[i%ScoreLanes] = min(dst[i%ScoreLanes], score)
	}
}

// FirstAtMost returns the place of the first value of x that is at most limit, or len(x).
func (t Tier) FirstAtMost(x []float32, limit float32) int {
	return t.over(len(x), vectorRun).firstAtMost(x, limit)
}

func firstAtMostGo(x []float32, limit float32) int {
	for i, v := range x {
		if v <= limit {
			return i
		}
	}
	return len(x)
}
