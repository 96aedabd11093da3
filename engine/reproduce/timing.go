package reproduce

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/fingerprint"
)

// timing is Table 4 of the natural-measure paper.
func timing(ctx context.Context, m *compute.Machine, seed uint64) (Result, error) {
	table := Table{
		Name: "table-4", Title: "Table 4: microseconds for one burst", Heading: "Samples",
		Note:    fmt.Sprintf("The mean over 160 bursts in the fastest of %d passes, on one thread of the %s back end.", passes, m.Kernels()),
		Columns: columns(2, "Permutation entropy", "Natural measure"),
	}
	for _, size := range []struct {
		samples, order             int
		paperEntropy, paperMeasure float64
	}{{320, 3, 3100, 1400}, {1280, 5, 3500, 3200}} {
		bursts, err := aisTransients(m, size.samples, aisSNRdB, seed)
		if err != nil {
			return Result{}, err
		}
		entropies, counts := compute.NewMatrix[float64](bursts.Rows, 1), compute.NewMatrix[uint32](bursts.Rows, bins)
		entropy, err := microseconds(bursts.Rows, func() error {
			return fingerprint.Entropy{Order: size.order}.MeasureEnvelopes(ctx, m.Serial(), entropies, bursts)
		})
		if err != nil {
			return Result{}, err
		}
		measure, err := microseconds(bursts.Rows, func() error {
			return fingerprint.Histogram{Bins: bins}.CountEnvelopes(ctx, m.Serial(), counts, bursts)
		})
		if err != nil {
			return Result{}, err
		}
		table.add(fmt.Sprint(size.samples), Cell{entropy, size.paperEntropy}, Cell{measure, size.paperMeasure})
	}
	return Result{
		Basis: "Measured here, on simulated AIS: from a burst's samples to its fingerprint. The paper timed MATLAB 2016b on a " +
			"Core i7-2600K and does not say which steps it included, so the ratio is no measure of speed-up.",
		Tables: []Table{table},
	}, nil
}

const passes = 20

// microseconds returns the time for one item in the fastest pass. A pass repeats
// the work for some milliseconds, since clocks in browsers are coarse.
func microseconds(items int, work func() error) (float64, error) {
	var each []float64
	for range passes {
		start, done := time.Now(), 0
		for ; done == 0 || time.Since(start) < 2*time.Millisecond; done += items {
			if err := work(); err != nil {
				return 0, err
			}
		}
		each = append(each, 1e6*time.Since(start).Seconds()/float64(done))
	}
	return slices.Min(each), nil
}
