package compute

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// Every distance here orders stored rows as bias - ⟨u, w⟩ does, for a vector u of
// the query and a vector w of the row. A screen takes that product in int16, and
// bounds its error, so that only the rows which could still win are measured.

// A value of a query plus a value of a row fits in int16, and their product, with
// half the query's squared norm, fits in int32.
const (
	queryNorm   = 24000
	rowNorm     = 32700
	mostRowItem = 8700
)

// noise is the error that precedes the screen, in units of the distance.
type noise struct {
	query    float64 // in the norm of u, besides float32 rounding
	absolute float64 // in the float64 formula that defines the distance
	relative float64 // the same, as a share of (|u| + |w|)²
}

// screen holds the vectors of some rows, scaled to a radius of 1.
type screen struct {
	panels      kernels.Panels[kernels.Int16Pair]
	width       int     // of a row of scores
	radius      float64 // which a query's vector must be divided by
	perDistance float64 // the difference of scores that one of distances makes, at a gain of 1
	// A query's slack is fixed + gain·(perGain + perSquare·(|u| + 1)²).
	fixed, perGain, perSquare float32
}

func newScreen(w Matrix[float64], biases []float64, n noise) *screen {
	s := &screen{width: kernels.ProductWidth(w.Rows)}
	for i := range w.Rows {
		s.radius = max(s.radius, math.Sqrt(floats.Dot(w.Row(i), w.Row(i))))
	}
	s.radius = max(s.radius, 1e-100)
	largest := max(slices.Max(w.Data), -slices.Min(w.Data)) / s.radius
	gain := min(rowNorm, mostRowItem/largest)

	s.panels.Reset(w.Rows, kernels.PairDepth(w.Cols), kernels.FloatTerm(float32(math.Inf(1))))
	rounded, leastBias, perUnit := make([]int16, w.Cols), slices.Min(biases), gain/s.radius
	s.perDistance = perUnit / s.radius
	var pairs []kernels.Int16Pair
	var residual float64
	for i, bias := range biases {
		var squares float64
		for j, v := range w.Row(i) {
			whole := math.RoundToEven(v * perUnit)
			rounded[j], squares = -int16(whole), squares+(v*perUnit-whole)*(v*perUnit-whole)
		}
		pairs, residual = kernels.Pairs(pairs[:0], rounded), max(residual, squares)
		s.panels.Set(i, pairs, kernels.FloatTerm(float32((bias-leastBias)*s.perDistance)))
	}

	// Two scores may each be off, the one up and the other down.
	queryResidual := 0.5*math.Sqrt(float64(w.Cols)) + 0.1 // the tenth covers float32's rounding
	const sumRounding = 1024
	s.fixed = float32(2 * (queryResidual*gain + 1.01*(queryNorm+queryResidual)*math.Sqrt(residual) + sumRounding))
	s.perGain = float32(2 * gain * (n.query + n.absolute/s.radius) / s.radius)
	s.perSquare = float32(2 * gain * n.relative)
	return s
}

// scored is a row of scores for each of a few queries. A row's true distance can
// be less than another's only if its score is within the query's slack of the
// other's. A query that cannot be scored has a slack that is not finite.
type scored struct{ scores, gains, slacks []float32 }

// score scores w.vectors.
func (s *screen) score(t kernels.Tier, w *workspace, dst *scored) {
	squares := w.vectors.Squares
	gains, slacks := dsp.Resize(&dst.gains, len(squares)), dsp.Resize(&dst.slacks, len(squares))
	for q, square := range squares {
		norm := float32(math.Sqrt(float64(square))) + 1e-6
		gains[q] = queryNorm / norm
		slacks[q] = s.fixed + gains[q]*(s.perGain+s.perSquare*(norm+1)*(norm+1))
	}
	t.RoundToPairs(&w.quantized, &w.vectors, gains)
	t.ProductInt16(aligned(&dst.scores, len(squares)*s.width), s.width, w.quantized, s.panels)
}
