package fingerprint

import "github.com/rfprint/rfprint/kernels"

type histogramScratch struct {
	envelope []float32
}

// CountEnvelope is Count for |x|, which is free of the carrier's phase.
func (h Histogram) CountEnvelope(t kernels.Tier, dst []uint32, x []complex64, s *Scratch) error {
	envelope := resize(&s.histogram.envelope, len(x))
	t.Magnitude(envelope, x)
	return h.Count(t, dst, envelope)
}
