package dataset_test

import (
	"fmt"
	"log"

	"github.com/rfprint/rfprint/engine/dataset"
)

func ExampleLoad() {
	set, err := dataset.Load([]string{"testdata/features.csv"}, dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Devices(), set.Table.Columns)
	// Output: [garage porch] [carrier_hz clock_ppm]
}
