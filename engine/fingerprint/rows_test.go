package fingerprint

import (
	"context"
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/kernels"
)

// keyedBurst returns an FSK preamble with a turn-on ramp, in noise of the given amplitude.
func keyedBurst(random *rand.Rand, n int, noise float64) []complex64 {
	x, phase := make([]complex64, n), 2*math.Pi*random.Float64()
	for i := range x {
		phase += 0.25*math.Tanh(4*math.Sin(float64(i)*math.Pi/20)) + 0.02
		clean := cmplx.Rect(1-0.5*math.Exp(-float64(i)/(0.03*float64(n))), phase)
		x[i] = complex64(clean + complex(noise*random.NormFloat64(), noise*random.NormFloat64()))
	}
	return x
}

// keyedBatch returns rows of keyedBurst at 20 dB, and their real parts.
func keyedBatch(rows, n int) (compute.Matrix[complex64], compute.Matrix[float32]) {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	bursts, reals := compute.NewMatrix[complex64](rows, n), compute.NewMatrix[float32](rows, n)
	for row := range rows {
		copy(bursts.Row(row), keyedBurst(random, n, 0.07))
	}
	for i, v := range bursts.Data {
		reals.Data[i] = real(v)
	}
	return bursts, reals
}

func machineOn(t testing.TB, tier kernels.Tier, threads int) *compute.Machine {
	m, err := compute.New(tier.String(), threads)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestBatchesNameTheFirstBadRowAndMeasureTheRest(t *testing.T) {
	const rows, n, first, second = 500, 320, 7, 450
	bursts, reals := keyedBatch(rows, n)
	for _, row := range []int{first, second} {
		bursts.Row(row)[5], reals.Row(row)[5] = complex64(cmplx.NaN()), float32(math.NaN())
	}
	tier, s := kernels.Best(), new(Scratch)
	for _, threads := range []int{1, 3} {
		ctx, m := t.Context(), machineOn(t, tier, threads)
		features, entropies := compute.NewMatrix[float64](rows, RFDNA{}.Len()), compute.NewMatrix[float64](2*rows, 1)
		counts := compute.NewMatrix[uint32](2*rows, Histogram{}.Len())
		for i, err := range []error{
			RFDNA{}.ExtractAll(ctx, m, features, bursts),
			Histogram{}.CountAll(ctx, m, counts.Slice(0, rows), reals),
			Histogram{}.CountEnvelopes(ctx, m, counts.Slice(rows, 2*rows), bursts),
			Entropy{}.MeasureAll(ctx, m, entropies.Slice(0, rows), reals),
			Entropy{}.MeasureEnvelopes(ctx, m, entropies.Slice(rows, 2*rows), bursts),
		} {
			if bad := new(RowError); !errors.As(err, &bad) || bad.Row != first || !errors.Is(err, ErrNotFinite) {
				t.Errorf("call %d on %d threads: %v, want row %d to be not finite", i, threads, err, first)
			}
		}
		for row := range rows {
			feature, count, envelopeCount := make([]float64, features.Cols), make([]uint32, counts.Cols), make([]uint32, counts.Cols)
			entropy, realErr := Entropy{}.Measure(tier, reals.Row(row), s)
			envelopeEntropy, envelopeErr := Entropy{}.MeasureEnvelope(tier, bursts.Row(row), s)
			err := errors.Join(realErr, envelopeErr, RFDNA{}.Extract(tier, feature, bursts.Row(row), s),
				Histogram{}.Count(tier, count, reals.Row(row)), Histogram{}.CountEnvelope(tier, envelopeCount, bursts.Row(row), s))
			if (err != nil) != (row == first || row == second) {
				t.Fatalf("row %d: %v", row, err)
			}
			same := slices.Equal(count, counts.Row(row)) && slices.Equal(envelopeCount, counts.Row(rows+row))
			if err == nil {
				same = same && slices.Equal(feature, features.Row(row)) && entropy == entropies.Data[row] && envelopeEntropy == entropies.Data[rows+row]
			}
			if !same {
				t.Fatalf("row %d on %d threads differs from the same burst alone", row, threads)
			}
		}
	}
}

func TestBatchesCheckShapeAndContext(t *testing.T) {
	bursts, _ := keyedBatch(2, 100)
	if err := (RFDNA{}).ExtractAll(t.Context(), nil, compute.NewMatrix[float64](2, 188), bursts); err == nil {
		t.Error("188 columns were taken for 189 features")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := (RFDNA{}).ExtractAll(ctx, nil, compute.NewMatrix[float64](2, 189), bursts); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled batch gave %v", err)
	}
}

func TestAScratchEndsAllocation(t *testing.T) {
	bursts, _ := keyedBatch(1, 5000)
	features, counts, s := make([]float64, 189), make([]uint32, 100), new(Scratch)
	for _, tier := range kernels.Available() {
		if n := testing.AllocsPerRun(3, func() {
			_ = RFDNA{}.Extract(tier, features, bursts.Data, s)
			_ = Histogram{}.CountEnvelope(tier, counts, bursts.Data, s)
			_, _ = Entropy{Order: 5}.MeasureEnvelope(tier, bursts.Data, s)
		}); n > 0 {
			t.Errorf("%v allocations for a burst on %v", n, tier)
		}
	}
}

// batchRun measures some rows of a batch.
type batchRun func(m *compute.Machine, from, to int) error

// benchmarkBatch times one thread of each tier on more samples than the caches
// hold. It adds up the best time of each part, which a busy machine disturbs least.
func benchmarkBatch(b *testing.B, n int, prepare func(compute.Matrix[complex64], compute.Matrix[float32]) batchRun) {
	bursts, reals := keyedBatch(1<<24/n, n)
	run := prepare(bursts, reals)
	for _, tier := range kernels.Available() {
		b.Run(tier.String(), func(b *testing.B) {
			m, best := machineOn(b, tier, 1), slices.Repeat([]float64{math.Inf(1)}, 128)
			for b.Loop() {
				for i := range best {
					start := time.Now()
					if err := run(m, i*bursts.Rows/len(best), (i+1)*bursts.Rows/len(best)); err != nil {
						b.Fatal(err)
					}
					best[i] = min(best[i], time.Since(start).Seconds())
				}
			}
			b.ReportMetric(float64(len(bursts.Data))/floats.Sum(best)/1e9, "best-Gsamples/s")
		})
	}
}
