//go:build gpu

package fingerprint

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
	"github.com/rfprint/rfprint/kernels/cuda"
)

func TestGPURFDNAIsCloseToFloat64(t *testing.T) {
	m := testenv.Must(compute.New(compute.CUDA, 1))
	for name, burst := range hardBursts {
		random := rand.New(rand.NewPCG(4, 0))
		for trial, f := range []RFDNA{{}, {KeepCarrier: true, Regions: 3}, {PeakNormalize: true, Regions: 5}, {Responses: Phase | Frequency, Statistics: Variance | Kurtosis}} {
			x := burst(random, [...]int{1031, 5000, 128, 67}[trial])
			got, want := compute.NewMatrix[float64](1, f.Len()), textbookRFDNA(f, x)
			if err := f.ExtractAll(t.Context(), m, got, compute.Matrix[complex64]{Rows: 1, Cols: len(x), Data: x}); err != nil {
				t.Fatal(name, err)
			}
			for i, feature := range f.Names() {
				size := max(1, math.Abs(want[i]))
				if strings.HasSuffix(feature, "variance") {
					size = max(1e-24, want[i])
				}
				if !(math.Abs(got.Data[i]-want[i]) <= 1e-6*size) {
					t.Fatalf("%s, %+v: %s is %v, want %v", name, f, feature, got.Data[i], want[i])
				}
			}
		}
	}
	if want := 4 * len(hardBursts); m.GPURuns() != int64(want) {
		t.Errorf("the card did %d of %d calls", m.GPURuns(), want)
	}
}

func TestGPUNamesTheRowWithNoHistogram(t *testing.T) {
	h, x := Histogram{Bins: 5000}, compute.Matrix[complex64]{Rows: 3, Cols: 3, Data: []complex64{1, 2i, 4, 1, 1i, -1, 0, 3, 5}}
	got, want := compute.NewMatrix[uint32](3, h.Bins), compute.NewMatrix[uint32](3, h.Bins)
	err, wantErr := h.CountEnvelopes(t.Context(), testenv.Must(compute.New(compute.CUDA, 1)), got, x), h.CountEnvelopes(t.Context(), nil, want, x)
	if !errors.Is(err, ErrConstant) || err.Error() != wantErr.Error() || !slices.Equal(got.Data, want.Data) {
		t.Errorf("the error is %v, want %v, with the same counts", err, wantErr)
	}
}

// raggedBursts returns noise as a sample type stores it. Some bursts have no fingerprint.
func raggedBursts(sampleType string, isReal bool) (bursts []*burst.Burst) {
	random, encoding := rand.New(rand.NewPCG(5, 0)), encodings[sampleType]
	for _, n := range []int{301, 1, 19, 20, 64, 129, 1000} {
		b := &burst.Burst{Samples: noisy(random, n, 1, func(int) complex128 { return 0 }), To: n, ReadyCut: true, Real: isReal}
		if n == 64 {
			clear(b.Samples)
		}
		if encoding != cuda.F32 {
			b.Stored = recording.Stored{Type: sampleType, Bytes: lists.Bytes(kernels.Floats(b.Samples))[:2*n*encoding.Bytes()]}
			b.Samples = decode(kernels.Go, new([]complex64), cuda.Bursts{Encoding: encoding, Data: b.Stored.Bytes, Starts: []int{0, 2 * n}}, 0)
		}
		bursts = append(bursts, b)
	}
	return bursts
}

// checkBatcher compares a Batcher's rows and errors with an Extractor's.
func checkBatcher(t *testing.T, m *compute.Machine, features Features, bursts []*burst.Burst) {
	t.Helper()
	plan := &Plan{Recipe: Recipe{Features: features, Region: Region{Kind: Whole}}}
	batchers, _ := NewBatchers(m, plan, func() (float64, int) { return 1e18, 1 })
	var x compute.Matrix[float64]
	var causes []error
	for _, b := range bursts {
		causes = append(causes, batchers[0].Add(&x, b))
	}
	if _, err := batchers[0].Finish(t.Context(), x, cuda.Search{}, func(row int, cause error) { causes[row] = cause }); err != nil {
		t.Fatal(err)
	}
	want := make([]float64, x.Cols)
	for i, b := range bursts {
		cause := NewExtractor(kernels.Go, plan).Extract(want, b)
		if !errors.Is(causes[i], cause) || !sameFeatures(x.Row(i), want) {
			t.Fatalf("%v of burst %d as %s: got %v and %v, want %v and %v", features, i, cmp.Or(b.Stored.Type, "floats"), x.Row(i), causes[i], want, cause)
		}
	}
}

func TestGPUMeasuresRaggedBurstsAsStored(t *testing.T) {
	m := testenv.Must(compute.New(compute.CUDA, 1))
	for _, sampleType := range []string{"cu8", "ci8", "ci16_le", ""} {
		checkBatcher(t, m, WithRFDNA|WithHistogram, raggedBursts(sampleType, false))
	}
	for _, features := range []Features{WithRFDNA, WithHistogram, WithRFDNA | WithHistogram, WithHistogram | WithEntropy} {
		checkBatcher(t, m, features, raggedBursts("", true))
	}
	if m.GPURuns() != 6 {
		t.Errorf("the card measured %d batches, want all but the last two of 8", m.GPURuns())
	}
}
