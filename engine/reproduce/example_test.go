package reproduce_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rfprint/rfprint/engine/reproduce"
)

func Example() {
	experiments, err := reproduce.Experiments("logistic")
	if err != nil {
		log.Fatal(err)
	}
	result, err := experiments[0].Run(context.Background(), nil, 1)
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range result.Tables[0].Rows[:2] {
		fmt.Printf("%s: ours %.2f, the paper's %.2f\n", row.Name, row.Cells[0].Ours, row.Cells[0].Paper)
	}
	// Output:
	// 0.00 to 0.01: ours 0.06, the paper's 0.06
	// 0.01 to 0.10: ours 0.14, the paper's 0.14
}
