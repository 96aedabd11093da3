package metrics_test

import (
	"fmt"

	"github.com/rfprint/rfprint/engine/metrics"
)

// Two devices with two recordings each: no recording is on both sides.
func ExampleBlocks() {
	device := []int{0, 0, 0, 1, 1, 1}
	recording := []int{10, 10, 11, 20, 21, 21}
	for _, fold := range metrics.Blocks(device, recording, 5).Folds {
		fmt.Println("train", fold.Train, "test", fold.Test)
	}
	// Output:
	// train [2 4 5] test [0 1 3]
	// train [0 1 3] test [2 4 5]
}

func ExampleVerdicts() {
	verdicts := metrics.Verdicts{
		Classes: 2,
		Truth:   []int{0, 0, 0, 0, 1, 1},
		Named:   []int{0, 0, 0, 0, 1, metrics.Unknown},
	}
	fmt.Println(verdicts.Confusion(), verdicts.Balanced().Value)
	// Output: [[4 0 0] [0 1 1]] 0.75
}
