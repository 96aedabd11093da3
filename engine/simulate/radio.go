package simulate

import (
	"errors"
	"fmt"
	"strconv"
)

// Radio is how one transmitter departs from its protocol. The zero Radio is
// ideal.
type Radio struct {
	CarrierPPM     float64 // the carrier's error
	ClockPPM       float64 // the symbol rate's error
	WanderPPM      float64 // the carrier's standard deviation from burst to burst
	CarrierPPMPerC float64 // how the scene's temperature moves the carrier
	ClockPPMPerC   float64 // and the symbol rate

	DeviationPercent float64 // FSK: the error in the tones' distance
	ShapingPercent   float64 // FSK: the error in the shaping filter's bandwidth

	RampPercent         float64 // the error in the time that the amplitude takes to rise
	OvershootPercent    float64 // how far the rising amplitude rings past its level
	SettlePPM           float64 // the carrier's extra error at turn-on, which dies away
	SettleTimePercent   float64 // the error in that decay's time constant
	HeatingPPMPerSecond float64 // the carrier's slope through a burst
	DroopPercent        float64 // the amplitude lost by the end of a burst

	Compression float64 // c in the amplifier's gain, sqrt((1+c)/(1+c|x|²))
	AMPMDegrees float64 // the amplifier's phase shift at full power

	IQGainDB       float64 // Q's gain over I's
	IQPhaseDegrees float64 // Q's departure from a right angle
	LeakagePercent float64 // the amplitude of the carrier that leaks through the mixer

	PhaseNoiseDegrees float64 // rms, with a corner at 10 kHz
}

// Impairment is one field of a Radio, with the range that can be simulated.
type Impairment struct {
	Name        string
	Value       *float64
	Least, Most float64
}

// Impairments lists the radio's fields, so that a front end can show and set
// them without naming each.
func (r *Radio) Impairments() []Impairment {
	return []Impairment{
		{"CarrierPPM", &r.CarrierPPM, -1e4, 1e4},
		{"ClockPPM", &r.ClockPPM, -2e5, 2e5},
		{"WanderPPM", &r.WanderPPM, 0, 1e3},
		{"CarrierPPMPerC", &r.CarrierPPMPerC, -100, 100},
		{"ClockPPMPerC", &r.ClockPPMPerC, -2e3, 2e3},
		{"DeviationPercent", &r.DeviationPercent, -90, 100},
		{"ShapingPercent", &r.ShapingPercent, -90, 1e3},
		{"RampPercent", &r.RampPercent, -90, 1e4},
		{"OvershootPercent", &r.OvershootPercent, 0, 80},
		{"SettlePPM", &r.SettlePPM, -1e3, 1e3},
		{"SettleTimePercent", &r.SettleTimePercent, -90, 1e4},
		{"HeatingPPMPerSecond", &r.HeatingPPMPerSecond, -1e5, 1e5},
		{"DroopPercent", &r.DroopPercent, -100, 100},
		{"Compression", &r.Compression, 0, 100},
		{"AMPMDegrees", &r.AMPMDegrees, -180, 180},
		{"IQGainDB", &r.IQGainDB, -12, 12},
		{"IQPhaseDegrees", &r.IQPhaseDegrees, -45, 45},
		{"LeakagePercent", &r.LeakagePercent, 0, 100},
		{"PhaseNoiseDegrees", &r.PhaseNoiseDegrees, 0, 180},
	}
}

// Device is a radio and the id that it sends.
type Device struct {
	Name  string
	Radio Radio
	ID    uint64
}

func (d Device) check() error {
	var err error
	for _, field := range d.Radio.Impairments() {
		err = errors.Join(err, within(field.Name, *field.Value, field.Least, field.Most))
	}
	if err != nil {
		return fmt.Errorf("device %q: %w", d.Name, err)
	}
	return nil
}

// RandomRadio draws a radio from the protocol's spreads.
func (p Protocol) RandomRadio(seed uint64) Radio {
	random, radio := newRandom(seed, radioStream), p.Typical
	tolerances := p.Tolerance.Impairments()
	for i, field := range radio.Impairments() {
		*field.Value += *tolerances[i].Value * (2*random.Float64() - 1)
		*field.Value = min(max(*field.Value, field.Least), field.Most)
	}
	if p.SharedCrystal {
		radio.ClockPPM, radio.ClockPPMPerC = radio.CarrierPPM, radio.CarrierPPMPerC
	}
	return radio
}

// Fleet draws n devices, named device-1 and so on, with random radios and ids.
// They are drawn independently, as from a shop's shelf, so two may be alike. A
// larger fleet of the same seed begins with the same devices.
func (p Protocol) Fleet(n int, seed uint64) []Device {
	fleet := make([]Device, max(n, 0))
	for i := range fleet {
		own := subseed(seed, fleetStream, uint64(i))
		fleet[i] = Device{Name: "device-" + strconv.Itoa(i+1), Radio: p.RandomRadio(own), ID: subseed(own, idStream)}
	}
	return fleet
}
