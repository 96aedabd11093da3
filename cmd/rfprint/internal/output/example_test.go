package output_test

import (
	"log"
	"os"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
)

func Example() {
	w := output.New(os.Stdout, output.JSON, []output.Column{{Name: "device", Kind: output.Text}, {Name: "score", Kind: output.Float}})
	w.TextOrNull("")
	w.Float(2.5)
	if err := w.EndRow(); err != nil {
		log.Fatal(err)
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: {"device":null,"score":2.5}
}
