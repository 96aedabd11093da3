package simulate

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
)

// Campaign is several recordings of each device of a fleet. Start from
// [NewCampaign].
type Campaign struct {
	Protocol   Protocol
	Devices    []Device
	Recordings int // of each device
	Bursts     int // in each recording
	Scene      Scene
	Variation  Variation
}

// Variation is how the scene changes from one recording to the next. It is
// drawn alike for every device, so nothing in it gives a device away.
type Variation struct {
	// Standard deviations around the campaign's scene.
	GainDB, SNRdB, WarmingC, ReceiverPPM float64

	// Echoes is how many random paths join the scene's. They have exponential
	// delays of mean DelaySeconds, and together a level of EchoDB.
	Echoes               int
	DelaySeconds, EchoDB float64
}

// NewCampaign returns eight recordings of four bursts from each of some random
// devices, as on one day in one room.
func NewCampaign(p Protocol, devices int, seed uint64) Campaign {
	return Campaign{
		Protocol: p, Devices: p.Fleet(devices, seed), Recordings: 8, Bursts: 4, Scene: p.Scene(seed),
		Variation: Variation{GainDB: 2, SNRdB: 2, WarmingC: 0.5, ReceiverPPM: 0.05, Echoes: 1, DelaySeconds: 30e-9, EchoDB: -12},
	}
}

// vary returns the scene of one recording, drawn around s.
func (v Variation) vary(s Scene, seed uint64) Scene {
	random := newRandom(seed, sceneStream)
	s.Seed = seed
	s.GainDB += v.GainDB * random.NormFloat64()
	s.SNRdB += v.SNRdB * random.NormFloat64()
	s.WarmingC += v.WarmingC * random.NormFloat64()
	s.ReceiverPPM += v.ReceiverPPM * random.NormFloat64()
	s.Echoes = slices.Clip(s.Echoes)
	for range v.Echoes {
		levelDB := v.EchoDB - 10*math.Log10(float64(v.Echoes))
		s.Echoes = append(s.Echoes, Echo{v.DelaySeconds * random.ExpFloat64(), levelDB, 360 * random.Float64()})
	}
	return s
}

// SceneOf returns the scene of one recording of one device, both counted from 0.
func (c Campaign) SceneOf(device, recording int) Scene {
	return c.Variation.vary(c.Scene, subseed(c.Scene.Seed, sceneStream, uint64(device), uint64(recording)))
}

func (c Campaign) check() error {
	return errors.Join(
		within("the number of devices", float64(len(c.Devices)), 1, 1e6),
		within("the number of recordings", float64(c.Recordings), 1, 1e6),
		within("the number of bursts", float64(c.Bursts), 1, 1e6),
		within("the number of echoes", float64(c.Variation.Echoes), 0, 100),
	)
}

// each makes every recording, on all the machine's threads.
func (c Campaign) each(ctx context.Context, m *compute.Machine, use func(device, index int, r Recording) error) error {
	return m.Each(ctx, len(c.Devices)*c.Recordings, func(_, i int) error {
		device, index := i/c.Recordings, i%c.Recordings
		r, err := c.SceneOf(device, index).Record(c.Protocol, slices.Repeat(c.Devices[device:device+1], c.Bursts)...)
		if err != nil {
			return err
		}
		return use(device, index, r)
	})
}

// Record returns each device's recordings, in the order of Devices.
func (c Campaign) Record(ctx context.Context, m *compute.Machine) ([][]Recording, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	all := make([][]Recording, len(c.Devices))
	for device := range all {
		all[device] = make([]Recording, c.Recordings)
	}
	err := c.each(ctx, m, func(device, index int, r Recording) error {
		all[device][index] = r
		return nil
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}
