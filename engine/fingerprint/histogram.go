package fingerprint

import (
	"cmp"
	"context"
	"fmt"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
	"github.com/rfprint/rfprint/kernels/cuda"
)

const (
	defaultBins = 100
	maxBins     = 1 << 16
)

// Histogram is the natural measure of a burst: its counts in equal bins between
// its least and greatest value. Bins are closed on the right. The least value,
// which that rule leaves out, joins the first. Counts are those of float64
// arithmetic on every tier, and adding them pools bursts.
type Histogram struct {
	Bins int `json:"bins"` // 0 means 100
}

// Validate reports a setting that is out of range.
func (h Histogram) Validate() error {
	if h.Bins < 0 || h.Bins > maxBins {
		return fmt.Errorf("a histogram cannot have %d bins; give 1 to %d", h.Bins, maxBins)
	}
	return nil
}

// Len returns the number of bins.
func (h Histogram) Len() int { return cmp.Or(h.Bins, defaultBins) }

// Names returns a name for each bin, from bin_1.
func (h Histogram) Names() []string {
	names := make([]string, max(0, h.Len()))
	for i := range names {
		names[i] = fmt.Sprint("bin_", i+1)
	}
	return names
}

// Count writes the Len counts of a real burst to dst. An empty, constant or
// non-finite burst gives ErrTooShort, ErrConstant or ErrNotFinite, and zeros.
func (h Histogram) Count(t kernels.Tier, dst []uint32, x []float32) error {
	if err := h.Validate(); err != nil {
		return err
	}
	s := scratches.Get().(*Scratch)
	defer scratches.Put(s)
	return count(t, dst[:h.Len()], x, s)
}

func count(t kernels.Tier, dst []uint32, x []float32, s *Scratch) error {
	if !t.Histogram(dst, x, s.forKernels()) {
		return whyNoRange(t, x)
	}
	return nil
}

// CountEnvelope is Count for |x|, which is free of the carrier's phase.
func (h Histogram) CountEnvelope(t kernels.Tier, dst []uint32, x []complex64, s *Scratch) error {
	if err := h.Validate(); err != nil {
		return err
	}
	if !t.EnvelopeHistogram(dst[:h.Len()], x, dsp.Resize(&s.envelope, len(x)), s.forKernels()) {
		return whyNoRange(t, kernels.Floats(x))
	}
	return nil
}

func whyNoRange(t kernels.Tier, x []float32) error {
	switch {
	case len(x) == 0:
		return ErrTooShort
	case !t.Finite(x):
		return ErrNotFinite
	}
	return ErrConstant
}

// CountAll is Count on each row of x. A burst with no histogram gives a
// *RowError, and does not stop the others.
func (h Histogram) CountAll(ctx context.Context, m *compute.Machine, dst compute.Matrix[uint32], x compute.Matrix[float32]) error {
	if err := cmp.Or(h.Validate(), checkShape(dst, x.Rows, h.Len())); err != nil {
		return err
	}
	t := m.Kernels()
	measure := func(row int, s *Scratch) error { return count(t, dst.Row(row), x.Row(row), s) }
	if done, err := rowsOnGPU(ctx, m, cuda.Fingerprints{Bins: dst.Cols, Counts: dst.Data}, x.Data, x.Rows, true, measure); done {
		return err
	}
	return eachRun(ctx, m, x.Rows, x.Cols, func(from, to int, s *Scratch) bool {
		return t.Histograms(dst.Slice(from, to).Data, x.Slice(from, to).Data, to-from, s.forKernels())
	}, measure)
}

// CountEnvelopes is CountAll for the envelopes of complex bursts.
func (h Histogram) CountEnvelopes(ctx context.Context, m *compute.Machine, dst compute.Matrix[uint32], x compute.Matrix[complex64]) error {
	if err := cmp.Or(h.Validate(), checkShape(dst, x.Rows, h.Len())); err != nil {
		return err
	}
	t := m.Kernels()
	measure := func(row int, s *Scratch) error { return h.CountEnvelope(t, dst.Row(row), x.Row(row), s) }
	if done, err := rowsOnGPU(ctx, m, cuda.Fingerprints{Bins: dst.Cols, Counts: dst.Data}, kernels.Floats(x.Data), x.Rows, false, measure); done {
		return err
	}
	return eachRow(ctx, m, x.Rows, x.Cols, measure)
}
