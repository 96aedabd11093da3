package fingerprint

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

const defaultOrder = 3

// Entropy is the normalised permutation entropy, the natural-measure paper's baseline:
// -Σ p ln p / ln(Order!) over the ordinal patterns of a burst's windows. Of
// equal values the earlier ranks lower, so a constant burst has entropy 0.
type Entropy struct {
	Order int `json:"order"` // values in a window, 2 to 7; 0 means 3
	Delay int `json:"delay"` // samples between them; 0 means 1
}

// Validate reports a setting that is out of range.
func (e Entropy) Validate() error {
	if e.Order != 0 && (e.Order < 2 || e.Order > kernels.MaxOrder) {
		return fmt.Errorf("permutation entropy has no order %d; give 2 to %d", e.Order, kernels.MaxOrder)
	}
	if e.Delay < 0 {
		return fmt.Errorf("permutation entropy has no delay %d; give 1 or more", e.Delay)
	}
	return nil
}

// Len returns the number of features, which is 1.
func (Entropy) Len() int { return 1 }

// Names returns the name of the one feature.
func (Entropy) Names() []string { return []string{"entropy"} }

// Measure returns the entropy of a real burst, from 0 to 1. A burst that is
// shorter than a window or not finite gives ErrTooShort or ErrNotFinite, and NaN.
func (e Entropy) Measure(t kernels.Tier, x []float32, s *Scratch) (float64, error) {
	if err := e.Validate(); err != nil {
		return math.NaN(), err
	}
	var entropy [1]float64
	err := e.withDefaults().measure(t, entropy[:], x, s)
	return entropy[0], err
}

func (e Entropy) withDefaults() Entropy {
	return Entropy{cmp.Or(e.Order, defaultOrder), cmp.Or(e.Delay, 1)}
}

// measure takes valid settings with their defaults, and a row of x for each place
// in dst. A lone row with no entropy gets NaN.
func (e Entropy) measure(t kernels.Tier, dst []float64, x []float32, s *Scratch) error {
	length, patterns := len(x)/len(dst), kernels.PatternCount(e.Order)
	windows := length - (e.Order-1)*min(e.Delay, length)
	if windows < 1 {
		return blank(dst, ErrTooShort)
	}
	// With p = c/n, -Σ p ln p is (n ln n - Σ c ln c)/n.
	terms := s.entropyTerms(windows)
	whole, scale := entropyTerm(windows), 1/(float64(windows)*math.Log(float64(patterns)))
	group := max(1, kernels.Chunk/max(patterns, length/4)) // rows whose samples and counts stay in the cache
	for len(dst) > 0 {
		rows := min(group, len(dst))
		counts := dsp.Resize(&s.patterns, rows*patterns)
		if !t.Patterns(counts, x[:rows*length], rows, e.Order, e.Delay, s.forKernels()) {
			return blank(dst, ErrNotFinite)
		}
		for row := range rows {
			dst[row] = min(1, (whole-sumOfTerms(counts[row*patterns:][:patterns], terms, windows))*scale)
		}
		dst, x = dst[rows:], x[rows*length:]
	}
	return nil
}

// sumOfTerms takes an even number of counts, which add up to total.
func sumOfTerms(counts []uint32, terms []float64, total int) (sum float64) {
	if total >= len(terms) {
		for _, count := range counts {
			sum += entropyTerm(int(count))
		}
		return sum
	}
	for i := 1; i < len(counts); i += 2 {
		sum += terms[counts[i-1]] + terms[counts[i]]
	}
	return sum
}

// entropyTerm is rounded, so that no fusing makes a constant burst's terms differ.
func entropyTerm(c int) float64 { return float64(float64(c) * math.Log(float64(max(1, c)))) }

// maxTerms bounds the table of terms. In a short burst, logarithms would cost more than the counting.
const maxTerms = 1 << 15

// entropyTerms returns entropyTerm from 0 to at least largest, unless that is too many.
func (s *Scratch) entropyTerms(largest int) []float64 {
	for len(s.terms) <= largest && largest < maxTerms {
		s.terms = append(s.terms, entropyTerm(len(s.terms)))
	}
	return s.terms
}

// MeasureEnvelope is Measure for |x|.
func (e Entropy) MeasureEnvelope(t kernels.Tier, x []complex64, s *Scratch) (float64, error) {
	envelope := dsp.Resize(&s.envelope, len(x))
	t.Magnitude(envelope, x)
	return e.Measure(t, envelope, s)
}

// MeasureAll is Measure on each row of x, into a matrix of one column. A burst
// with no entropy gives a *RowError, and does not stop the others.
func (e Entropy) MeasureAll(ctx context.Context, m *compute.Machine, dst compute.Matrix[float64], x compute.Matrix[float32]) error {
	if err := cmp.Or(e.Validate(), checkShape(dst, x.Rows, 1)); err != nil {
		return err
	}
	t, e := m.Kernels(), e.withDefaults()
	return eachRun(ctx, m, x.Rows, x.Cols, func(from, to int, s *Scratch) bool {
		return e.measure(t, dst.Data[from:to], x.Slice(from, to).Data, s) == nil
	}, func(row int, s *Scratch) error {
		return e.measure(t, dst.Row(row), x.Row(row), s)
	})
}

// MeasureEnvelopes is MeasureAll for the envelopes of complex bursts.
func (e Entropy) MeasureEnvelopes(ctx context.Context, m *compute.Machine, dst compute.Matrix[float64], x compute.Matrix[complex64]) error {
	if err := cmp.Or(e.Validate(), checkShape(dst, x.Rows, 1)); err != nil {
		return err
	}
	t := m.Kernels()
	return eachRow(ctx, m, x.Rows, x.Cols, func(row int, s *Scratch) (err error) {
		dst.Data[row], err = e.MeasureEnvelope(t, x.Row(row), s)
		return err
	})
}
