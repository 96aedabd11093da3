//go:build js

package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/kernels"
)

// radio is a simulated transmitter, with the fields of [simulate.Radio].
type radio struct {
	Name        string             `json:"name"`
	Impairments map[string]float64 `json:"impairments"`
}

// scenario is what to record. Its zeros stand for the demo's settings.
type scenario struct {
	Radios             []radio
	Recordings, Bursts int
	SNR                *float64
	Gap                float64
	Day                uint64
}

// radios lists the demo's, the stranger last.
func radios(c *call) (all []radio, _ error) {
	owners, stranger := simulate.Demo(c.Seed)
	for _, d := range append(owners.Devices, stranger) {
		r := radio{d.Name, map[string]float64{}}
		for _, field := range d.Radio.Impairments() {
			r.Impairments[field.Name] = *field.Value
		}
		all = append(all, r)
	}
	return all, nil
}

// record attaches a cu8 file for each name that it returns. A radio starts as the demo's of that name.
func record(c *call) (names []string, _ error) {
	s := c.Scenario
	campaign, stranger := simulate.Demo(c.Seed)
	known := append(campaign.Devices, stranger)
	campaign.Devices, campaign.Recordings, campaign.Bursts = nil, cmp.Or(s.Recordings, campaign.Recordings), cmp.Or(s.Bursts, campaign.Bursts)
	campaign.Scene.Bits, campaign.Scene.GapSeconds = 8, s.Gap
	if campaign.Scene.Seed += s.Day << 32; s.SNR != nil {
		campaign.Scene.SNRdB = *s.SNR
	}
	for _, r := range s.Radios {
		d := simulate.Device{Name: r.Name}
		if i := slices.IndexFunc(known, func(d simulate.Device) bool { return d.Name == r.Name }); i >= 0 {
			d = known[i]
		}
		for _, field := range d.Radio.Impairments() {
			if value, given := r.Impairments[field.Name]; given {
				*field.Value = value
			}
		}
		campaign.Devices = append(campaign.Devices, d)
	}
	recorded, err := campaign.Record(context.Background(), c.machine)
	for device, recordings := range recorded {
		for i, r := range recordings {
			names = append(names, fmt.Sprintf("%s/g%03d_%gM_%gk.cu8", campaign.Devices[device].Name, i+1, r.CenterHz/1e6, r.RateHz/1e3))
			file := make([]byte, 2*len(r.Samples))
			for k, v := range kernels.Floats(r.Samples) {
				file[k] = byte(math.Round(127.5 * (float64(v) + 1)))
			}
			c.attach(file)
		}
	}
	return names, err
}
