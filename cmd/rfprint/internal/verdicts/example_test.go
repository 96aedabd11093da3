package verdicts_test

import (
	"fmt"
	"os"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/cmd/rfprint/internal/verdicts"
	"github.com/rfprint/rfprint/engine/model"
)

func ExampleLayout() {
	layout := verdicts.Layout{Samples: true}
	w := output.New(os.Stdout, output.JSON, layout.Columns())
	err := layout.Write(w, model.Verdict{File: "new.cu8", Start: 512, Length: 2586, Nearest: "garage", Score: 7.5})
	fmt.Println(err, w.Close())
	// Output:
	// {"file":"new.cu8","start":512,"length":2586,"device":null,"nearest":"garage","score":7.5}
	// <nil> <nil>
}
