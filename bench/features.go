package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/fingerprint"
)

// signalSamples is the size of a workload of bursts, which no cache holds.
const signalSamples = 1 << 24

// preambles returns FSK bursts at 20 dB SNR. Burst i comes from device i%3, which
// has its own ramp, deviation and carrier.
func preambles(count, length int) compute.Matrix[complex64] {
	clean := compute.NewMatrix[complex64](3, length)
	for device := range clean.Rows {
		d, phase := float64(device), 0.0
		for i := range length {
			phase += (0.25+0.003*d)*math.Tanh(4*math.Sin(float64(i)*math.Pi/20)) + 0.02 + 0.001*d
			clean.Row(device)[i] = complex64(cmplx.Rect(1-0.5*math.Exp(-float64(i)/(float64(length)*(0.03+0.01*d))), phase))
		}
	}
	random, bursts := rand.New(rand.NewPCG(0, 0)), compute.NewMatrix[complex64](count, length)
	for b := range count {
		burst, turn := bursts.Row(b), complex64(cmplx.Rect(1, 2*math.Pi*random.Float64()))
		for i, v := range clean.Row(b % 3) {
			burst[i] = (v + complex64(complex(random.NormFloat64(), random.NormFloat64())*(0.1/math.Sqrt2))) * turn
		}
	}
	return bursts
}

func realPreambles(count, length int) compute.Matrix[float32] {
	x := compute.NewMatrix[float32](count, length)
	for i, v := range preambles(count, length).Data {
		x.Data[i] = real(v)
	}
	return x
}

// extraction times extract, which gives so many features, on bursts of one length.
func extraction[Sample, Feature compute.Element](family string, length, features int, bursts func(count, length int) compute.Matrix[Sample],
	extract func(context.Context, *compute.Machine, compute.Matrix[Feature], compute.Matrix[Sample]) error,
) Workload {
	return Workload{Name: fmt.Sprint(family, "-", length), Unit: "samples", rows: signalSamples / length, prepare: func(_ context.Context, rows int, _ folder) (job, error) {
		x, dst := bursts(rows, length), compute.NewMatrix[Feature](rows, features)
		return job{
			items: len(x.Data),
			run:   func(ctx context.Context, m *compute.Machine) error { return extract(ctx, m, dst, x) },
			keep:  func(f folder) error { return errors.Join(saveMatrix(f, "inputs", x), saveMatrix(f, "answers", dst)) },
		}, nil
	}}
}

func histograms(length int) Workload {
	var h fingerprint.Histogram
	return extraction("hist", length, h.Len(), realPreambles, h.CountAll)
}

func rfdna(length int) Workload {
	var f fingerprint.RFDNA
	return extraction("rfdna", length, f.Len(), preambles, f.ExtractAll)
}

func entropies(order, length int) Workload {
	e := fingerprint.Entropy{Order: order}
	return extraction("npe", length, e.Len(), realPreambles, e.MeasureAll)
}
