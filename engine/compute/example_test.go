package compute_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rfprint/rfprint/engine/compute"
)

func ExampleIndex_Nearest() {
	stored := compute.Matrix[float64]{Rows: 3, Cols: 2, Data: []float64{0, 0, 4, 0, 0, 4}}
	index := compute.NewIndex(compute.Euclidean, stored, []float64{0.9, 0.1})

	nearest, query := make([]int, 2), compute.Matrix[float64]{Rows: 1, Cols: 2, Data: []float64{3, 3}}
	if err := index.Nearest(context.Background(), nil, nearest, 2, query); err != nil {
		log.Fatal(err)
	}
	fmt.Println(nearest)
	// Output: [1 2]
}
