package reproduce

import (
	"context"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/metrics"
)

// zWave is Algorithm 1 of Bihl et al. (2020), with its Figures 4 and 5 and Table 3.
type zWave struct {
	bursts  int // of each device; the earlier half trains
	rateHz  float64
	snrsDB  []float64
	methods []method // the first two are the paper's baselines, MDA and GRLVQI
}

// verificationSNRdB is where the paper verifies, because its GRLVQI names 90% there.
const verificationSNRdB = 20

// method is a classifier, with what the paper's text says of it.
type method struct {
	name    string
	options classify.Options
	inPaper bool

	paperReachesDB, paperGainDB, paperAuthenticated float64
}

func paperZWave() zWave {
	none := math.NaN()
	return zWave{
		bursts: 230, rateHz: 2e6, snrsDB: []float64{0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24},
		methods: []method{
			{"MDA", classify.Options{Method: classify.MDA, PlainMDA: true}, true, none, none, 100},
			{"GRLVQI", classify.Options{Nominal: true}, true, 20, 3.32, 200.0 / 3},
			{"GRLVQI-SD", classify.Options{Nominal: true, Tune: true}, true, none, none, none},
			{"Cosine GRLVQI", classify.Options{Nominal: true, Distance: classify.Cosine{}, SquaredCost: true}, true, none, 6, none},
			{"Our MDA", classify.Options{Method: classify.MDA}, false, none, none, none},
			{"Our GRLVQI", classify.Options{}, false, none, none, none},
			{"Our cosine", classify.Options{Distance: classify.Cosine{}}, false, none, none, none},
		},
	}
}

// outcome is one method's scores on the test half.
type outcome struct {
	sweep  metrics.Sweep
	claims [][]metrics.ROC // by SNR, then by device
}

func (z zWave) run(ctx context.Context, m *compute.Machine, seed uint64) (Result, error) {
	tables, err := z.fingerprints(ctx, m, seed)
	if err != nil {
		return Result{}, err
	}
	outcomes := make([]outcome, len(z.methods))
	for i := range outcomes {
		outcomes[i].sweep = metrics.Sweep{SNRdB: z.snrsDB, Accuracy: make([]float64, len(tables))}
		outcomes[i].claims = make([][]metrics.ROC, len(tables))
	}
	err = m.Each(ctx, len(z.methods)*len(tables), func(_, job int) error {
		i, k := job/len(tables), job%len(tables)
		options := z.methods[i].options
		options.Seed = seed
		verdicts, distances, err := trainAndTest(ctx, m.Serial(), tables[k], options)
		if err != nil {
			return err
		}
		outcomes[i].sweep.Accuracy[k] = verdicts.Balanced().Value
		outcomes[i].claims[k] = metrics.Claims(metrics.Margins(distances), verdicts.Truth)
		return nil
	})
	if err != nil {
		return Result{}, err
	}
	return Result{
		Basis: "Simulated: one fleet of three random Z-Wave radios, in place of the paper's three. Their differences are estimates, " +
			"and another seed gives another fleet and other figures. Reconstructed: the classifiers' equations and nominal " +
			"settings, the filter, and the score for verification; the cosine distance is 1 minus the cosine. " +
			`Nothing is fitted. "Our" methods use rfprint's default settings.`,
		Tables: []Table{z.accuracyTable(outcomes), z.gainTable(outcomes), z.verificationTable(outcomes)},
		Plots:  z.plots(outcomes),
	}, nil
}

// trainAndTest trains on the earlier half of a table's rows, and scores the later.
func trainAndTest(ctx context.Context, m *compute.Machine, x compute.Matrix[float64], o classify.Options) (metrics.Verdicts, compute.Matrix[float64], error) {
	half, devices := x.Rows/2, make([]int, x.Rows)
	for i := range devices {
		devices[i] = i % zWaveDevices
	}
	verdicts := metrics.Verdicts{Classes: zWaveDevices, Truth: devices[half:]}
	distances := compute.NewMatrix[float64](x.Rows-half, zWaveDevices)
	classifier, err := classify.Train(ctx, m, classify.Examples{X: x.Slice(0, half), Y: devices[:half], Classes: zWaveDevices}, o)
	if err == nil {
		err = classifier.Distances(ctx, m, distances, x.Slice(half, x.Rows))
	}
	for row := range slices.Chunk(distances.Data, zWaveDevices) {
		verdicts.Named = append(verdicts.Named, slices.Index(row, slices.Min(row)))
	}
	return verdicts, distances, err
}
