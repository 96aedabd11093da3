package lists_test

import (
	"fmt"

	"github.com/rfprint/rfprint/internal/lists"
)

func Example() {
	fmt.Println(lists.Map(lists.Sequence(4), func(i int) int { return i * i }))
	fmt.Println(lists.Place([]string{"garage", "porch"}, "porch"))
	fmt.Printf("%v %v\n", lists.Bytes([]uint16{1, 256}), lists.Bytes([]float64(nil)))
	// Output:
	// [0 1 4 9]
	// 1
	// [1 0 0 1] []
}
