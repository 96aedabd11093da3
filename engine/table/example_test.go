package table_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/rfprint/rfprint/engine/table"
)

func ExampleParse() {
	const saved = "Bench test\n\nDevice;Carrier;Note\n007;288013533,4;warm\n7;288019001,5;cold\n"
	t, err := table.Parse("bench.csv", strings.NewReader(saved), table.Options{Warn: func(w string) { fmt.Println(w) }})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q %q %.1f\n", t.Labels, t.Columns, t.Values.Data)
	// Output:
	// bench.csv: left out columns of text: "Note"
	// ["007" "7"] ["Carrier"] [288013533.4 288019001.5]
}
