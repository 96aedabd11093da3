package reproduce

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/metrics"
	"github.com/rfprint/rfprint/engine/report"
	"github.com/rfprint/rfprint/engine/simulate"
)

// ais is Tables 2 and 3 of the natural-measure paper. How alike four random
// radios are is luck, so it is run on several fleets.
type ais struct{ fleets int }

// The paper's protocol.
const (
	aisBursts        = 40 // of each transmitter
	aisSNRdB         = 18
	transientSamples = 320
	pooledBursts     = 3
	poolingRuns      = 100
)

var (
	// aisSNRsDB goes on from the paper's, to show what noise costs each method.
	aisSNRsDB = []float64{aisSNRdB, 24, 30, 36, 42, 48}

	transmitters = [...]string{"T1", "T2", "T3", "T4"}
	paperTable2  = [4][4]float64{{100, 0, 0, 0}, {0, 99, 0, 1}, {0, 0, 100, 0}, {2, 0, 0, 98}}
	paperTable3  = [4][4]float64{{70, 2.5, 0, 27.5}, {5, 95, 0, 0}, {0, 0, 95, 5}, {55, 0, 2.5, 42.5}}
)

// aisTransients returns the starts of a fleet's bursts, one transmitter after another.
func aisTransients(m *compute.Machine, length int, snrDB float64, seed uint64) (compute.Matrix[complex64], error) {
	const silence = 256
	protocol, transients := simulate.AIS(), compute.Matrix[complex64]{Cols: length}
	scene := protocol.Scene(seed)
	scene.SNRdB = snrDB
	var senders []simulate.Device
	for _, device := range protocol.Fleet(len(transmitters), seed) {
		senders = append(senders, slices.Repeat([]simulate.Device{device}, aisBursts)...)
	}
	recording, err := scene.Cut(protocol, silence, 2*silence+length, senders...)
	if err != nil {
		return transients, err
	}
	for x := range slices.Chunk(recording.Samples, recording.RowLength) {
		noise := dsp.Energy(m.Kernels(), x[:silence/2]) / (silence / 2)
		start := min(burst.Rise(x, 0, float32(4*noise)), 2*silence)
		transients.Append(x[start : start+length])
	}
	return transients, nil
}

// aisTrial is both methods on one fleet.
type aisTrial struct {
	counts           compute.Matrix[uint32]
	measure, entropy metrics.Verdicts
}

func (t *aisTrial) run(ctx context.Context, m *compute.Machine, snrDB float64, seed uint64) error {
	transients, err := aisTransients(m, transientSamples, snrDB, seed)
	if err != nil {
		return err
	}
	t.counts = compute.NewMatrix[uint32](transients.Rows, bins)
	if err := (fingerprint.Histogram{Bins: bins}).CountEnvelopes(ctx, m, t.counts, transients); err != nil {
		return err
	}
	entropies := compute.NewMatrix[float64](transients.Rows, 1)
	if err := (fingerprint.Entropy{Order: 3}).MeasureEnvelopes(ctx, m, entropies, transients); err != nil {
		return err
	}
	if t.measure, err = nameByMeasure(ctx, m, t.counts, seed); err != nil {
		return err
	}
	t.entropy, err = nameByNeighbours(ctx, m, entropies)
	return err
}

// pool adds the counts of some of a transmitter's bursts, which equals joining them.
func pool(counts compute.Matrix[uint32], transmitter int, bursts []int) []uint32 {
	pooled := make([]uint32, counts.Cols)
	for _, b := range bursts {
		for bin, count := range counts.Row(transmitter*aisBursts + b) {
			pooled[bin] += count
		}
	}
	return pooled
}

// nameByMeasure is steps 1 to 5 of the paper's section 3.
func nameByMeasure(ctx context.Context, m *compute.Machine, counts compute.Matrix[uint32], seed uint64) (metrics.Verdicts, error) {
	random, verdicts := rand.New(rand.NewPCG(seed, 1)), metrics.Verdicts{Classes: len(transmitters)}
	for range poolingRuns {
		queries, stored := compute.Matrix[uint32]{Cols: bins}, compute.Matrix[uint32]{Cols: bins}
		for t := range transmitters {
			order := random.Perm(aisBursts)
			queries.Append(pool(counts, t, order[:pooledBursts]))
			stored.Append(pool(counts, t, order[pooledBursts:]))
			verdicts.Truth = append(verdicts.Truth, t)
		}
		library, err := classify.NewLibrary(stored)
		if err != nil {
			return verdicts, err
		}
		named := make([]int, len(transmitters))
		if err := library.Nearest(ctx, m, named, queries); err != nil {
			return verdicts, err
		}
		verdicts.Named = append(verdicts.Named, named...)
	}
	return verdicts, nil
}

// nameByNeighbours names each burst by its four nearest among all the others.
func nameByNeighbours(ctx context.Context, m *compute.Machine, x compute.Matrix[float64]) (metrics.Verdicts, error) {
	verdicts, match := metrics.Verdicts{Classes: len(transmitters)}, make([]classify.Match, 1)
	for left := range x.Rows {
		others := classify.Examples{X: compute.Matrix[float64]{Cols: x.Cols}, Classes: len(transmitters)}
		for i := range x.Rows {
			if i != left {
				others.X.Append(x.Row(i))
				others.Y = append(others.Y, i/aisBursts)
			}
		}
		classifier, err := classify.Train(ctx, m, others, classify.Options{Method: classify.KNN, Neighbours: 4})
		if err != nil {
			return verdicts, err
		}
		if err := classifier.Nearest(ctx, m, match, x.Slice(left, left+1)); err != nil {
			return verdicts, err
		}
		verdicts.Truth, verdicts.Named = append(verdicts.Truth, left/aisBursts), append(verdicts.Named, match[0].Class)
	}
	return verdicts, nil
}

func (a ais) run(ctx context.Context, m *compute.Machine, seed uint64) (Result, error) {
	trials, fleets := make([]aisTrial, len(aisSNRsDB)*a.fleets), seeds(seed, a.fleets)
	err := m.Each(ctx, len(trials), func(_, i int) error {
		return trials[i].run(ctx, m.Serial(), aisSNRsDB[i/a.fleets], fleets[i%a.fleets])
	})
	if err != nil {
		return Result{}, err
	}
	first := trials[0]
	var pooled []report.Histogram
	for t, name := range transmitters {
		pooled = append(pooled, histogram(name, pool(first.counts, t, rand.Perm(aisBursts))))
	}
	overall, curves := a.overFleets(trials)
	return Result{
		Basis: "Simulated: four random AIS transmitters at 18 dB SNR, in place of the paper's four makes. Their differences are " +
			"estimates, so only the protocol is reproduced. Reconstructed: a transient starts where the power rises 6 dB above " +
			"the noise, which is white across the sampled band; its envelope is measured, in 100 bins; " +
			"kNN leaves out one burst at a time. Nothing is fitted.",
		Tables: []Table{
			confusionTable("table-2", "Table 2: the natural measure, on the first fleet", first.measure, paperTable2),
			confusionTable("table-3", "Table 3: permutation entropy and kNN, on the first fleet", first.entropy, paperTable3),
			overall,
		},
		Plots: []report.Block{measurePlot("The first fleet's natural measures", "amplitude", pooled...), curves},
	}, nil
}

// overFleets sums up the trials, which come by SNR and then by fleet.
func (a ais) overFleets(trials []aisTrial) (Table, report.Sweeps) {
	table := Table{
		Name: "fleets", Title: fmt.Sprintf("Percent named right, over %d fleets of four", a.fleets), Heading: "SNR (dB)",
		Note:    "Chance is 25. As in the paper, the natural measure judges three bursts at once, and the entropy one.",
		Columns: columns(1, "Natural measure", "Its worst fleet", "Its best fleet", "Permutation entropy"),
	}
	measure, entropy := report.Sweep{Name: "Natural measure"}, report.Sweep{Name: "Permutation entropy"}
	measure.SNRdB, entropy.SNRdB = aisSNRsDB, aisSNRsDB
	for k, snrDB := range aisSNRsDB {
		var byMeasure, byEntropy []float64
		for _, trial := range trials[k*a.fleets:][:a.fleets] {
			byMeasure, byEntropy = append(byMeasure, trial.measure.Balanced().Value), append(byEntropy, trial.entropy.Balanced().Value)
		}
		measure.Accuracy, entropy.Accuracy = append(measure.Accuracy, stat.Mean(byMeasure, nil)), append(entropy.Accuracy, stat.Mean(byEntropy, nil))
		table.add(fmt.Sprint(snrDB), unprinted(100*measure.Accuracy[k]),
			unprinted(100*slices.Min(byMeasure)), unprinted(100*slices.Max(byMeasure)), unprinted(100*entropy.Accuracy[k]))
	}
	atPapersSNR := table.Rows[0].Cells
	atPapersSNR[0].Paper, atPapersSNR[3].Paper = meanDiagonal(paperTable2), meanDiagonal(paperTable3)
	return table, report.Sweeps{Title: "The same fleets with less noise", Methods: []report.Sweep{measure, entropy}}
}

func meanDiagonal(table [4][4]float64) float64 {
	return (table[0][0] + table[1][1] + table[2][2] + table[3][3]) / 4
}

func confusionTable(name, title string, verdicts metrics.Verdicts, paper [4][4]float64) Table {
	table := Table{
		Name: name, Title: title, Note: "The percentage of each sender's trials that got each name.",
		Heading: "Sender", Columns: columns(1, transmitters[:]...),
	}
	trials := float64(len(verdicts.Truth) / len(transmitters))
	for t, counts := range verdicts.Confusion() {
		var cells []Cell
		for named := range transmitters {
			cells = append(cells, Cell{100 * float64(counts[named]) / trials, paper[t][named]})
		}
		table.add(transmitters[t], cells...)
	}
	return table
}
