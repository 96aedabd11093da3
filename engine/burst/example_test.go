package burst_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/kernels"
)

func ExampleCutter() {
	ctx, protocol := context.Background(), simulate.OOKPWM()
	heard, err := protocol.Scene(1).Record(protocol, protocol.Fleet(3, 1)...)
	if err != nil {
		log.Fatal(err)
	}
	recording := dataset.Recording{Source: heard.Source("remotes")}
	settings, err := burst.Learn(ctx, nil, []dataset.Recording{recording}, burst.Auto)
	if err != nil {
		log.Fatal(err)
	}
	cutter, bursts := burst.Cutter{Settings: settings, Tier: kernels.Best()}, 0
	if err := cutter.Each(ctx, recording, func(*burst.Burst) error { bursts++; return nil }); err != nil {
		log.Fatal(err)
	}
	fmt.Println(bursts, "bursts")
	// Output: 3 bursts
}
