package compute

import (
	"sync"

	"github.com/rfprint/rfprint/kernels"
)

// workspace is the memory that one goroutine reuses from block to block.
type workspace struct {
	vectors   kernels.Vectors
	quantized kernels.Rows[kernels.Int16Pair]
	scored
	gaps, missed scored // see refilled
	limits       []float32
	fields       []kernels.Field
	minima       []float32
	visits       []visit
	rankings     rankings

	units, wide []float64 // queries of norm 1, and queries turned to float64

	totals, occupied, fills, overMasses []float32 // of a block of histograms
	fewScores                           []float64
	doubted                             []int
	scratch                             *kernels.Scratch
	tight                               kernels.Panels[float32]
	mixed                               mixedWorkspace
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// aligned is dsp.Resize for a buffer that starts on a cache line.
func aligned(buffer *[]float32, n int) []float32 {
	if cap(*buffer) < n {
		*buffer = kernels.Aligned[float32](n)
	}
	*buffer = (*buffer)[:n]
	return *buffer
}
