//go:build gpu && emulator

package compute

import (
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/kernels/cuda"
)

// The emulator's cards.
const (
	smallCard = 2 + iota
	lostCard
	wrongCard
	oldCard
	absentCard
)

var hugeWork = Work{CoreNanos: 1e15}

func TestGPUTakesABatchLargerThanItsMemory(t *testing.T) {
	next := awkwardHistograms(rand.New(rand.NewPCG(1, 1)), 100)
	checkHistogramsOn(t, onGPU(t, CUDA, smallCard, nil), next(3, 5000), next(1000, 5000), 1)
}

// The small card has 1 MiB. Some slabs stay on it, and the rest pass through.
func TestGPUTakesALibraryLargerThanItsMemory(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 1))
	histograms := awkwardHistograms(r, 100)
	stored, queries := histograms(2700, 5000), histograms(1, 5000)
	queries.Append(histograms(1, 90_000).Data)
	checkHistogramsOn(t, onGPU(t, CUDA, smallCard, nil), stored, queries, 3)
	next := awkwardVectors(r, 100)
	checkVectorsOn(t, smallCard, Euclidean, 3, next(1400), slices.Repeat([]float64{0.01}, 100), next(3))
}

func TestGPUIsWantedOnlyOnceItWouldHavePaid(t *testing.T) {
	m, cores := onGPU(t, "auto", 0, nil), float64(runtime.GOMAXPROCS(0))
	for range 100 {
		if m.WantsGPU(Work{CoreNanos: 1e3}) || m.WantsGPU(Work{CoreNanos: 1e9 * cores, Bytes: 1e12}) {
			t.Fatal("auto wants the card for work that the CPU does sooner")
		}
	}
	if share := (Work{CoreNanos: 0.6 * openingNanos * cores}); m.WantsGPU(share) || !m.Serial().WantsGPU(share) {
		t.Error("auto should want the card for the second share of the work, and not the first")
	}
	if onGPU(t, "go", 0, nil).WantsGPU(hugeWork) || (*Machine)(nil).WantsGPU(hugeWork) {
		t.Error("a back end of the CPU wants the card")
	}
}

func TestGPUFailuresEndCUDAAndSendAutoToTheCPU(t *testing.T) {
	for number, cause := range map[int]string{
		smallCard: "out of memory|OutOfMemory", lostCard: "launch failure|LaunchFailed", wrongCard: "disagrees with the CPU",
		oldCard: "need driver 525", absentCard: "cannot be opened",
	} {
		bins := 100
		if number == smallCard {
			bins = 100_000 // not even one row fits
		}
		next := awkwardHistograms(rand.New(rand.NewPCG(1, 1)), bins)
		stored, queries := next(40, 5000), next(5, 5000)
		matches, ix := regexp.MustCompile(cause).MatchString, NewHistogramIndex(stored)
		m, err := NewWithGPU(CUDA, 0, GPU{Number: number})
		if err == nil {
			err = ix.Divergences(t.Context(), m, NewMatrix[float32](40, queries.Rows), 0, queries)
		}
		if err == nil || !matches(err.Error()) {
			t.Errorf("cuda on card %d gave the error %v, want %q", number, err, cause)
		}

		var warnings []string
		m = onGPU(t, "auto", number, func(text string) { warnings = append(warnings, text) })
		for range 2 {
			done, err := m.OnGPU(t.Context(), "a test", func(card *cuda.Card) error {
				return card.Divergences(t.Context(), make([]float32, queries.Rows), ix.onGPU, 0, queries.Data)
			}, func(*cuda.Card) bool { return false })
			if done || err != nil || m.WantsGPU(hugeWork) {
				t.Errorf("auto kept to card %d: %v", number, err)
			}
		}
		if len(warnings) != 1 || !matches(warnings[0]) || !strings.HasSuffix(warnings[0], "finishing on the CPU") {
			t.Errorf("auto on card %d warned %q, want %q once", number, warnings, cause)
		}
	}
}
