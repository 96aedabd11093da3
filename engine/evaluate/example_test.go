package evaluate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rfprint/rfprint/engine/evaluate"
	"github.com/rfprint/rfprint/engine/simulate"
)

func ExampleRun() {
	ctx := context.Background()
	campaign := simulate.NewCampaign(simulate.ZWaveR3(), 3, 1)
	campaign.Recordings, campaign.Bursts = 4, 2
	data, err := campaign.Set(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	result, err := evaluate.Run(ctx, nil, data, evaluate.Options{Methods: []string{"mda:traits"}, Folds: 2})
	if err != nil {
		log.Fatal(err)
	}
	named := result.Methods[0].Bursts.Named
	fmt.Println(result.Summary())
	fmt.Printf("%.0f%% named right, from %.0f%% to %.0f%%\n", 100*named.Value, 100*named.Low, 100*named.High)
	// Output:
	// 2-fold cross-validation by recording, seed 0: 24 bursts of 3 devices in 12 recordings.
	// 100% named right, from 72% to 100%
}
