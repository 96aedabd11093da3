package kernels_test

import (
	"fmt"

	"github.com/rfprint/rfprint/kernels"
)

func ExampleTier_Histogram() {
	counts := make([]uint32, 4)
	ok := kernels.Best().Histogram(counts, []float32{0, 1, 2, 3, 4, 4, 8}, new(kernels.Scratch))
	fmt.Println(counts, ok)
	// Output: [3 3 0 1] true
}
