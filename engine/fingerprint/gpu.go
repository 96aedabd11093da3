package fingerprint

import (
	"context"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels/cuda"
)

func (f RFDNA) forGPU() cuda.RFDNA {
	f = f.withDefaults()
	return cuda.RFDNA{
		Regions: f.Regions, Responses: uint8(f.Responses), Statistics: uint8(f.Statistics),
		KeepCarrier: f.KeepCarrier, PeakNormalize: f.PeakNormalize,
	}
}

// sameFeatures allows each side the tolerance of RFDNA.Extract.
func sameFeatures(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool {
		return math.Abs(x-y) <= 2e-3*max(1, math.Abs(y)) || math.IsNaN(x) && math.IsNaN(y)
	})
}

func hasNoCounts(counts []uint32) bool { return slices.Max(counts) == 0 }

// rowsOnGPU fills dst from rows of values, if it reports true. measure does the same
// for one row on the CPU, and says why a row has no fingerprint. Copying floats takes
// as long as measuring them, so auto never gains here.
func rowsOnGPU(ctx context.Context, m *compute.Machine, dst cuda.Fingerprints, values []float32, rows int, isReal bool, measure func(row int, s *Scratch) error) (bool, error) {
	if !m.WantsGPU(compute.Work{}) || rows == 0 {
		return false, nil
	}
	kind, bursts := "RF-DNA", cuda.Bursts{Real: isReal, Data: lists.Bytes(values), Starts: make([]int, rows+1)}
	for row := range bursts.Starts {
		bursts.Starts[row] = row * (len(values) / rows)
	}
	if dst.Bins > 0 {
		kind = "histograms"
	}
	width := len(dst.Features) / rows
	results := func(row int) ([]float64, []uint32) {
		return dst.Features[row*width:][:width], dst.Counts[row*dst.Bins:][:dst.Bins]
	}
	done, err := m.OnGPU(ctx, kind, func(card *cuda.Card) error { return card.Fingerprint(ctx, dst, bursts) }, func(*cuda.Card) bool {
		return compute.SpotCheck(rows, func(row int) bool {
			features, counts := results(row)
			cardFeatures, cardCounts := slices.Clone(features), slices.Clone(counts)
			defer copy(features, cardFeatures)
			_ = measure(row, new(Scratch)) // which blanks a row as the card does
			return sameFeatures(cardFeatures, features) && slices.Equal(cardCounts, counts)
		})
	})
	for row := 0; done && err == nil && row < rows; row++ {
		if features, counts := results(row); width > 0 && math.IsNaN(features[0]) || width == 0 && hasNoCounts(counts) {
			if cause := measure(row, new(Scratch)); cause != nil {
				err = &RowError{Row: row, Err: cause}
			}
		}
	}
	return done, err
}
