package cuda_test

import (
	"context"
	"fmt"

	"github.com/rfprint/rfprint/kernels/cuda"
)

// With a GPU this prints [2 1 1 1]: two bins for each of two bursts.
func ExampleCard_Fingerprint() {
	card, err := cuda.Open(0)
	if err != nil {
		fmt.Println(err)
		return
	}
	bursts := cuda.Bursts{Encoding: cuda.I8, Real: true, Data: []byte{0, 1, 9, 5, 7}, Starts: []int{0, 3, 5}}
	counts := make([]uint32, 4)
	if err := card.Fingerprint(context.Background(), cuda.Fingerprints{Bins: 2, Counts: counts}, bursts); err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(counts)
}
