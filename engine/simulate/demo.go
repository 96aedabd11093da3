package simulate

// DemoStepPPM is how far apart the crystals of [Demo] are.
const DemoStepPPM = 10

// Demo returns four Z-Wave radios to enrol, and a stranger's that sends the first
// one's id. Their crystals are spread evenly, and all else is drawn from the seed.
func Demo(seed uint64) (owners Campaign, stranger Device) {
	names := []string{"front-door", "garage", "porch-light", "thermostat", "stranger"}
	owners = NewCampaign(ZWaveR2(), len(names), seed)
	for i, steps := range []float64{-1, 2, -2, 1, 0} {
		d := &owners.Devices[i]
		d.Name, d.Radio.CarrierPPM, d.Radio.ClockPPM = names[i], steps*DemoStepPPM, steps*DemoStepPPM
	}
	last := len(names) - 1
	owners.Devices, stranger = owners.Devices[:last], owners.Devices[last]
	stranger.ID = owners.Devices[0].ID
	return owners, stranger
}
