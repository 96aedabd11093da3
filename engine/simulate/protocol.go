package simulate

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

// Modulation is how symbols shape the carrier.
type Modulation int

// The modulations.
const (
	FSK   Modulation = iota // two tones, with continuous phase and Gaussian shaping
	OOK                     // the carrier keyed on and off
	QPSK                    // root-raised-cosine pulses, roll-off 0.35
	OFDM                    // 52 QPSK subcarriers of 64, with a prefix of a quarter
	Chirp                   // cyclically shifted sweeps of 128 chips, as in LoRa
)

// Coding is how FSK and OOK turn bits into two levels.
type Coding int

// The codings.
const (
	NRZ        Coding = iota // a symbol a bit
	Manchester               // two opposite symbols a bit
	HDLC                     // NRZI, with bits stuffed after the preamble and a closing flag
	PWM                      // a low symbol, then a pulse whose length is the bit
	PPM                      // a high symbol, then a gap whose length is the bit
)

// Protocol is what every device of one kind sends. Start from one of the
// presets, such as [ZWaveR2], and change any field.
type Protocol struct {
	Name       string
	Modulation Modulation
	Coding     Coding

	CarrierHz    float64
	SymbolRateHz float64
	DeviationHz  float64 // FSK: from the carrier to the tone of a 1; negative puts that tone below
	BT           float64 // FSK: the shaping filter's bandwidth times the symbol length

	ZeroSymbols, OneSymbols float64 // PWM and PPM: how long each bit's pulse or gap is

	// A frame is the preamble, the low IDBits of the device's id, and DataBits
	// that are random in each burst.
	Preamble         string // of '0' and '1'
	IDBits, DataBits int
	Repeats          int     // further copies of the frame in each burst
	PauseSymbols     float64 // FSK and OOK: the low level between copies

	LeadSeconds   float64 // bare carrier between turn-on and the first symbol
	RampSeconds   float64 // for the amplitude to reach about 90%
	SettleSeconds float64 // the time constant of the oscillator's turn-on error

	KeyedOscillator bool // OOK: every pulse starts the oscillator anew, at a random phase
	SharedCrystal   bool // random radios get one error for both carrier and clock

	// A random radio's fields are uniform within Typical ± Tolerance.
	Typical, Tolerance Radio

	RateHz, CenterHz float64 // how a receiver is usually set for it
}

// BandwidthHz returns about how wide the signal is: Carson's rule for FSK, and
// the main lobe for OOK.
func (p Protocol) BandwidthHz() float64 {
	switch p.Modulation {
	case FSK:
		return 2*math.Abs(p.DeviationHz) + p.SymbolRateHz
	case QPSK:
		return (1 + rollOff) * p.SymbolRateHz
	case OFDM:
		return (subcarriers + 1) * (1 + cyclicPrefix) * p.SymbolRateHz
	case Chirp:
		return chips * p.SymbolRateHz
	default:
		return 2 * p.SymbolRateHz
	}
}

// maxFrameBits bounds the bits of one burst, repeats included.
const maxFrameBits = 1 << 22

func (p Protocol) check() error {
	frameBits := float64(len(p.Preamble)) + float64(p.IDBits) + float64(p.DataBits)
	err := errors.Join(
		within("Modulation", float64(p.Modulation), float64(FSK), float64(Chirp)),
		within("Coding", float64(p.Coding), float64(NRZ), float64(PPM)),
		within("CarrierHz", p.CarrierHz, 0, 1e12),
		within("SymbolRateHz", p.SymbolRateHz, 1e-3, 1e12),
		within("DeviationHz", p.DeviationHz, -1e12, 1e12),
		within("IDBits", float64(p.IDBits), 0, 64),
		within("DataBits", float64(p.DataBits), 0, maxFrameBits),
		within("Repeats", float64(p.Repeats), 0, maxFrameBits),
		within("the number of bits in a burst", frameBits*(1+float64(p.Repeats)), 1, maxFrameBits),
		within("PauseSymbols", p.PauseSymbols, 0, 1e6),
		within("LeadSeconds", p.LeadSeconds, 0, 1e3),
		within("RampSeconds", p.RampSeconds, 1e-12, 1e3),
		within("SettleSeconds", p.SettleSeconds, 1e-12, 1e3),
	)
	if p.Modulation == FSK {
		err = errors.Join(err, within("BT", p.BT, 0.1, 100))
	}
	if p.Coding == PWM || p.Coding == PPM {
		err = errors.Join(err, within("ZeroSymbols", p.ZeroSymbols, 0.01, 1e6), within("OneSymbols", p.OneSymbols, 0.01, 1e6))
	}
	if strings.Trim(p.Preamble, "01") != "" {
		err = errors.Join(err, errors.New("the preamble may hold only 0 and 1"))
	}
	if err != nil {
		return fmt.Errorf("protocol %q: %w", p.Name, err)
	}
	return nil
}

// within refuses NaN too.
func within(name string, value, least, most float64) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%s is %g; give a value from %g to %g", name, value, least, most)
}
