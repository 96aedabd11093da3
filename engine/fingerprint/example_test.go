package fingerprint_test

import (
	"fmt"
	"log"

	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/kernels"
)

func ExampleHistogram_Count() {
	counts := make([]uint32, 4)
	if err := (fingerprint.Histogram{Bins: 4}).Count(kernels.Best(), counts, []float32{0, 1, 2, 3, 4, 4, 8}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(counts)
	// Output: [3 3 0 1]
}
