package classify

import (
	"math"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
)

func histograms(bins int, counts ...uint32) compute.Matrix[uint32] {
	return compute.Matrix[uint32]{Rows: len(counts) / bins, Cols: bins, Data: counts}
}

func TestDivergenceOfUnequalLengthsBothWays(t *testing.T) {
	both := histograms(4, 3, 1, 0, 4, 1, 0, 2, 1)
	library, err := NewLibrary(both)
	if err != nil {
		t.Fatal(err)
	}
	got := compute.NewMatrix[float32](2, 2)
	if err := library.Divergences(t.Context(), nil, got, 0, both); err != nil {
		t.Fatal(err)
	}
	for i, want := range []float64{0, 0.28918774282715, 0.37199476301593, 0} {
		if d := Divergence(both.Row(i/2), both.Row(i%2)); math.Abs(d-want) > 1e-13 || math.Abs(float64(got.Data[i])-want) > 1e-6 {
			t.Errorf("pair %d has the divergence %v, and %v in the matrix; want %v", i, d, got.Data[i], want)
		}
	}
}

func TestALibraryRefusesWhatDoesNotFit(t *testing.T) {
	two := histograms(2, 1, 2, 3, 4)
	library, err := NewLibrary(two)
	if err != nil {
		t.Fatal(err)
	}
	_, errEmpty := NewLibrary(histograms(2))
	_, errZeros := NewLibrary(histograms(2, 1, 1, 0, 0))
	for cause, err := range map[string]error{
		"no histograms":       errEmpty,
		"histogram 1 ":        errZeros,
		"queries have 4 bins": library.Nearest(t.Context(), nil, make([]int, 1), histograms(4, 1, 2, 3, 4)),
		"3 nearest of 2":      library.TopK(t.Context(), nil, make([]int, 6), 3, two),
		"room for 1 results":  library.Nearest(t.Context(), nil, make([]int, 1), two),
		"from row 1":          library.Divergences(t.Context(), nil, compute.NewMatrix[float32](2, 2), 1, two),
	} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error with %q", err, cause)
		}
	}
}
