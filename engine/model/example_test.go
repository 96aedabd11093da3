package model_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/simulate"
)

func ExampleTrain() {
	ctx := context.Background()
	campaign := simulate.NewCampaign(simulate.OOKManchester(), 3, 1)
	radios := campaign.Devices
	campaign.Devices = radios[:2]
	set, err := campaign.Set(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	m, err := model.Train(ctx, nil, set, model.Options{})
	if err != nil {
		log.Fatal(err)
	}

	// The third radio was never enrolled, and copies the first one's id.
	radios[2].ID = radios[0].ID
	heard, err := campaign.Protocol.Scene(2).Record(campaign.Protocol, radios...)
	if err != nil {
		log.Fatal(err)
	}
	inputs := []dataset.Input{{Recording: dataset.Recording{Source: heard.Source("today")}}}
	err = m.Identify(ctx, nil, inputs, model.Query{}, func(v model.Verdict) error {
		fmt.Printf("%q\n", v.Device)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// "device-1"
	// "device-2"
	// ""
}
