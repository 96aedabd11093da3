package compute

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/rfprint/rfprint/internal/lists"
)

// Every distance that a partition measures takes memory, so the bytes count its work.
func TestPartitionIsNotQuadraticAndKeepsACoreTogether(t *testing.T) {
	const rows, outliers, mostBytesPerRow = 2000, 200, 2500
	r, x := rand.New(rand.NewPCG(1, 7)), NewMatrix[float64](rows, outliers)
	for i := range x.Data {
		x.Data[i] = r.NormFloat64()
	}
	for i := range outliers {
		x.Row(i)[i] = 1e4
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	groups := partition(x, slices.Repeat([]float64{1}, x.Cols), lists.Sequence(rows))
	runtime.ReadMemStats(&after)
	if bytes := (after.TotalAlloc - before.TotalAlloc) / rows; bytes > mostBytesPerRow {
		t.Errorf("the partition took %d bytes for each row, want at most %d", bytes, mostBytesPerRow)
	}
	crowded := 0
	for _, c := range groups[0].crowds {
		crowded += len(c.rows)
	}
	if crowds := len(groups[0].crowds); crowds > 4 || crowded < rows-outliers-leastCrowd {
		t.Errorf("%d rows are in %d crowds, want the core's %d in at most 4", crowded, crowds, rows-outliers)
	}
}
