package classify_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
)

// radios holds three bursts from each of two radios: a carrier offset in hertz,
// and a power that says nothing of the sender.
var radios = classify.Examples{
	X: compute.Matrix[float64]{Rows: 6, Cols: 2, Data: []float64{
		1510, -41, 1490, -35, 1502, -38,
		1640, -36, 1655, -42, 1648, -37,
	}},
	Y:       []int{0, 0, 0, 1, 1, 1},
	Classes: 2,
}

func ExampleTrain() {
	ctx := context.Background()
	c, err := classify.Train(ctx, nil, radios, classify.Options{})
	if err != nil {
		log.Fatal(err)
	}
	matches := make([]classify.Match, 1)
	if err := c.Nearest(ctx, nil, matches, compute.Matrix[float64]{Rows: 1, Cols: 2, Data: []float64{1637, -40}}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("radio %d; relevances %.1f\n", matches[0].Class, c.Relevances())
	// Output: radio 1; relevances [1.0 0.0]
}

func ExampleLibrary_TopK() {
	library, err := classify.NewLibrary(compute.Matrix[uint32]{Rows: 3, Cols: 4, Data: []uint32{
		90, 10, 0, 0,
		25, 25, 25, 25,
		400, 100, 100, 400,
	}})
	if err != nil {
		log.Fatal(err)
	}
	nearest, query := make([]int, 2), compute.Matrix[uint32]{Rows: 1, Cols: 4, Data: []uint32{8, 2, 3, 7}}
	if err := library.TopK(context.Background(), nil, nearest, 2, query); err != nil {
		log.Fatal(err)
	}
	fmt.Println(nearest)
	// Output: [2 1]
}
