package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/cmd/rfprint/internal/verdicts"
	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/simulate"
)

const demoNextSteps = `
Next, with your own devices, each recorded into a folder of its own:
  rfprint train captures/ -o devices.rfp
  rfprint identify devices.rfp new_433.92M_250k.cu8

Or with simulated ones:
  rfprint simulate zwave -o monday
  rfprint simulate zwave -o tuesday --day 2
  rfprint train monday -o sim.rfp
  rfprint identify sim.rfp tuesday --per file
`

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Simulate a few radios and a stranger, train, and identify them",
		Long: `Simulate a few radios and a stranger, train, and identify them. No file is written.

The radios' crystals are spread evenly over Z-Wave's tolerance, and their other
imperfections are drawn from the seed. Radios from a shop can be more alike:
rfprint simulate draws everything at random.`,
		Example: "  rfprint demo\n  rfprint demo --seed 7",
		Args:    takes(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.demo(cmd.Context()) },
	}
}

func (a *app) demo(ctx context.Context) error {
	owners, stranger := simulate.Demo(a.seed)
	err := a.tell(paragraph("Simulated", fmt.Sprintf("%d Z-Wave radios to enrol and a stranger's, with crystals %d ppm apart",
		len(owners.Devices), simulate.DemoStepPPM)))
	if err != nil {
		return err
	}
	data, err := owners.Set(ctx, a.machine)
	if err != nil {
		return err
	}
	m, err := engine.Train(ctx, a.machine, data, a.training(engine.Options{}))
	if err != nil {
		return err
	}
	a.endProgress()
	err = a.tell(findings(m) + "\n" + fmt.Sprintf("A new recording of each radio. The stranger's sends the id of %s.\n", owners.Devices[0].Name) +
		"Above a score of 1, the sender is unknown.\n\n")
	if err != nil {
		return err
	}
	everyone := owners
	everyone.Devices = append(everyone.Devices, stranger)
	everyone.Recordings, everyone.Scene.Seed = 1, onDay(everyone.Scene.Seed, 2)
	right, err := a.identifySenders(ctx, m, everyone, stranger.Name)
	if err != nil {
		return err
	}
	return a.tell(fmt.Sprintf("\n%d of %d verdicts are right.\n", right, len(everyone.Devices)) + demoNextSteps)
}

// identifySenders records each device, and sets the model's verdict beside the truth.
func (a *app) identifySenders(ctx context.Context, m *engine.Model, c simulate.Campaign, stranger string) (right int, err error) {
	recorded, err := c.Record(ctx, a.machine)
	if err != nil {
		return 0, err
	}
	inputs := make([]dataset.Input, len(recorded))
	for i, own := range recorded {
		inputs[i].Source = own[0].Source("new recording")
	}
	w := a.print(output.Column{Name: "sender"}, output.Column{Name: "device", Null: "unknown"}, output.Column{Name: "nearest"},
		verdicts.Score, output.Column{Name: "right", Kind: output.Bool})
	defer w.Discard()
	err = m.Identify(ctx, a.machine, inputs, model.Query{PerFile: true}, func(v engine.Verdict) error {
		sender := c.Devices[v.Input].Name
		isRight := cmp.Or(v.Device, stranger) == sender
		if isRight {
			right++
		}
		w.Text(sender)
		w.TextOrNull(v.Device)
		w.TextOrNull(v.Nearest)
		w.Float(v.Score)
		w.Bool(isRight)
		return w.EndRow()
	})
	if err != nil {
		return 0, err
	}
	return right, w.Close()
}
