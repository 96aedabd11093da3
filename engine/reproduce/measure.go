package reproduce

import (
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/report"
)

// The natural-measure paper's settings.
const (
	bins        = 100
	orbitLength = 20_000
)

func naturalMeasure(m *compute.Machine, series []float64) ([]uint32, error) {
	counts := make([]uint32, bins)
	return counts, fingerprint.Histogram{Bins: bins}.Count(m.Kernels(), counts, convert[float32](series))
}

func convert[To, From uint32 | float32 | float64](values []From) []To {
	converted := make([]To, len(values))
	for i, v := range values {
		converted[i] = To(v)
	}
	return converted
}

func histogram(name string, counts []uint32) report.Histogram {
	return report.Histogram{Name: name, Counts: convert[float64](counts)}
}

func measurePlot(title, quantity string, series ...report.Histogram) report.Block {
	return report.Histograms{Title: title, X: report.Axis{Title: "Normalised " + quantity}, Series: series}
}
