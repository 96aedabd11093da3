package npy_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/rfprint/rfprint/internal/npy"
)

func Example() {
	var file bytes.Buffer
	if err := npy.Write(&file, []int{2, 2}, []float32{1, 2, 3, 4}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(npy.Read[float32](&file, 1<<20))
	// Output: [2 2] [1 2 3 4] <nil>
}
