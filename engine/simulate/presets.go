package simulate

import (
	"fmt"
	"strings"
)

func presets() []Protocol {
	return []Protocol{
		ZWaveR1(), ZWaveR2(), ZWaveR3(), AIS(), OOKPWM(), OOKPPM(), OOKManchester(),
		GenericFSK(10e3, 128), BluetoothLE(), GenericQPSK(), GenericOFDM(), LoRa(),
	}
}

// Kinds lists the names that [Named] takes.
func Kinds() []string {
	kinds := []string{"zwave", "ook"}
	for _, p := range presets() {
		kinds = append(kinds, p.Name)
	}
	return kinds
}

// Named returns a preset by its name. "zwave" is R2, and "ook" is PWM.
func Named(kind string) (Protocol, error) {
	name := strings.ToLower(kind)
	switch name {
	case "zwave":
		return ZWaveR2(), nil
	case "ook":
		return OOKPWM(), nil
	}
	for _, p := range presets() {
		if p.Name == name {
			return p, nil
		}
	}
	return Protocol{}, errUnknownKind(kind)
}

func errUnknownKind(kind string) error {
	return fmt.Errorf("cannot simulate %q; the radios are %s, and the series %s", kind, strings.Join(Kinds(), ", "), strings.Join(SeriesKinds(), ", "))
}

// crystalRadio is what the presets share: one model of cheap synthesised
// transmitter, whose crystal is good to tolerancePPM. The other spreads are
// estimates of unit-to-unit variation, not measurements.
func crystalRadio(name string, carrierHz, tolerancePPM float64) Protocol {
	return Protocol{
		Name: name, CarrierHz: carrierHz, CenterHz: carrierHz, SharedCrystal: true,
		Typical: Radio{
			WanderPPM: 0.05, CarrierPPMPerC: -0.25, ClockPPMPerC: -0.25,
			OvershootPercent: 3, SettlePPM: 2, HeatingPPMPerSecond: -2, DroopPercent: 2,
			Compression: 0.1, AMPMDegrees: 4, LeakagePercent: 0.5, PhaseNoiseDegrees: 1.5,
		},
		Tolerance: Radio{
			CarrierPPM: tolerancePPM, ClockPPM: tolerancePPM, CarrierPPMPerC: 0.15, ClockPPMPerC: 0.15,
			DeviationPercent: 2, ShapingPercent: 8, RampPercent: 20, OvershootPercent: 3,
			SettlePPM: 2, SettleTimePercent: 25, HeatingPPMPerSecond: 1, DroopPercent: 1,
			Compression: 0.05, AMPMDegrees: 2, IQGainDB: 0.15, IQPhaseDegrees: 1,
			LeakagePercent: 0.5, PhaseNoiseDegrees: 0.5,
		},
	}
}

// zWave follows ITU-T G.9959: bytes of 0x55, the start of frame 0xF0, then the
// home and node ids.
func zWave(name string, carrierHz float64, preambleBytes int) Protocol {
	p := crystalRadio(name, carrierHz, 27)
	p.Preamble = strings.Repeat("01010101", preambleBytes) + "11110000"
	p.IDBits, p.DataBits = 40, 64
	p.DeviationHz, p.BT = -20e3, 2
	p.RampSeconds, p.SettleSeconds = 25e-6, 100e-6
	return p
}

// ZWaveR1 is Z-Wave at 9.6 kbit/s: Manchester FSK, 20 kHz above the channel.
func ZWaveR1() Protocol {
	p := zWave("zwave-r1", 908.42e6, 10)
	p.Coding, p.SymbolRateHz = Manchester, 19.2e3
	p.RateHz, p.CenterHz = 500e3, 908.4e6
	return p
}

// ZWaveR2 is Z-Wave at 40 kbit/s: FSK with tones 40 kHz apart.
func ZWaveR2() Protocol {
	p := zWave("zwave-r2", 908.4e6, 20)
	p.SymbolRateHz, p.RateHz = 40e3, 1e6
	return p
}

// ZWaveR3 is Z-Wave at 100 kbit/s: Gaussian FSK with tones 58 kHz apart.
func ZWaveR3() Protocol {
	p := zWave("zwave-r3", 916e6, 40)
	p.SymbolRateHz, p.DeviationHz, p.BT, p.RateHz = 100e3, -29e3, 0.6, 1e6
	return p
}

// AIS is a ship's position report: GMSK at 9,600 bit/s after a ramp of eight
// bits. Ships carry many makes of transponder, so the ramps vary widely.
func AIS() Protocol {
	p := crystalRadio("ais", 161.975e6, 3)
	p.Coding, p.SymbolRateHz, p.DeviationHz, p.BT, p.RateHz = HDLC, 9600, 2400, 0.4, 384e3
	p.Preamble = strings.Repeat("01", 12) + hdlcFlag + "00100000"
	p.IDBits, p.DataBits = 30, 146
	p.LeadSeconds, p.RampSeconds, p.SettleSeconds = 8.0/9600, 4.0/9600, 300e-6
	// The oscillator is temperature-compensated.
	p.Typical.CarrierPPMPerC, p.Tolerance.CarrierPPMPerC = 0, 0.03
	p.Typical.ClockPPMPerC, p.Tolerance.ClockPPMPerC = 0, 0.03
	p.Typical.OvershootPercent, p.Tolerance.OvershootPercent, p.Tolerance.RampPercent = 8, 8, 50
	p.Typical.Compression, p.Tolerance.Compression = 0.5, 0.5
	p.Tolerance.DeviationPercent = 5
	return p
}

// keyedSensor is a 433 MHz sensor whose bits are timed by a microcontroller
// with a clock of its own.
func keyedSensor(name string, coding Coding, symbolRateHz float64) Protocol {
	p := crystalRadio(name, 433.95e6, 30)
	p.Modulation, p.Coding, p.SymbolRateHz = OOK, coding, symbolRateHz
	p.RampSeconds, p.SettleSeconds = 20e-6, 40e-6
	p.RateHz, p.CenterHz = 250e3, 433.92e6
	p.SharedCrystal, p.Tolerance.ClockPPM = false, 3000
	p.Typical.ClockPPMPerC, p.Tolerance.ClockPPMPerC = -20, 15
	return p
}

// OOKPWM is a remote control whose pulses last 1 or 2.2 symbols, so that its
// edges leave the symbol grid.
func OOKPWM() Protocol {
	p := keyedSensor("ook-pwm", PWM, 4e3)
	p.ZeroSymbols, p.OneSymbols, p.KeyedOscillator = 1, 2.2, true
	p.Preamble, p.IDBits, p.DataBits = "11111111", 32, 8
	return p
}

// OOKPPM is a thermometer: half-millisecond pulses 2 or 4 ms apart, and the
// frame sent again after 9 ms.
func OOKPPM() Protocol {
	p := keyedSensor("ook-ppm", PPM, 2e3)
	p.ZeroSymbols, p.OneSymbols, p.KeyedOscillator = 4, 8, true
	p.Preamble, p.IDBits, p.DataBits = "0101", 12, 20
	p.Repeats, p.PauseSymbols = 1, 18
	return p
}

// OOKManchester is a door contact, whose oscillator runs through the burst.
func OOKManchester() Protocol {
	p := keyedSensor("ook-manchester", Manchester, 7.4e3)
	p.Preamble, p.IDBits, p.DataBits = "1111111111111110", 24, 24
	p.SettleSeconds = 500e-6
	return p
}

// GenericFSK is a 433 MHz sensor with a modulation index of 2, recorded at 25
// samples a symbol. Its 48 bits of preamble and 32 of id precede dataBits.
func GenericFSK(symbolRateHz float64, dataBits int) Protocol {
	p := crystalRadio("fsk", 433.92e6, 20)
	p.SymbolRateHz, p.DeviationHz, p.BT, p.RateHz = symbolRateHz, symbolRateHz, 2, 25*symbolRateHz
	p.Preamble, p.IDBits, p.DataBits = strings.Repeat("10", 16)+"0010110111010100", 32, dataBits
	p.RampSeconds, p.SettleSeconds = 0.5/symbolRateHz, 4/symbolRateHz
	return p
}

// BluetoothLE is an advertisement on channel 37: 12 µs of turn-on, then 56
// shared bits (preamble, access address and header), then the device's address.
func BluetoothLE() Protocol {
	p := crystalRadio("ble", 2402e6, 20)
	p.SymbolRateHz, p.DeviationHz, p.BT, p.RateHz = 1e6, 250e3, 0.5, 4e6
	p.Preamble = "01010101" + "01101011011111011001000101110001" + "1011001100101011"
	p.IDBits, p.DataBits = 48, 120
	p.LeadSeconds, p.RampSeconds, p.SettleSeconds = 12e-6, 4e-6, 15e-6
	p.Typical.SettlePPM, p.Tolerance.SettlePPM = 0, 10
	p.Tolerance.DeviationPercent = 6
	return p
}

// GenericQPSK is a telemetry link of 125,000 symbols a second.
func GenericQPSK() Protocol {
	p := crystalRadio("qpsk", 915e6, 10)
	p.Modulation, p.SymbolRateHz, p.RateHz = QPSK, 125e3, 1e6
	p.Preamble, p.IDBits, p.DataBits = maximalSequence(128), 48, 336
	p.RampSeconds, p.SettleSeconds = 8e-6, 60e-6
	return p
}

// GenericOFDM has the subcarriers and symbol length of 802.11g, but not its
// training fields: four known symbols lead the frame.
func GenericOFDM() Protocol {
	p := crystalRadio("ofdm", 2437e6, 20)
	p.Modulation, p.SymbolRateHz, p.RateHz = OFDM, 250e3, 20e6
	p.Preamble, p.IDBits, p.DataBits = maximalSequence(4*2*subcarriers), 48, 16*2*subcarriers-48
	p.RampSeconds, p.SettleSeconds = 0.4e-6, 6e-6
	p.Typical.Compression, p.Tolerance.Compression = 0.04, 0.03
	return p
}

// LoRa has the sweeps of spreading factor 7 in 125 kHz: eight plain ones, the
// sync word, two and a quarter downward, then data without LoRa's coding.
func LoRa() Protocol {
	p := crystalRadio("lora", 915e6, 10)
	p.Modulation, p.SymbolRateHz, p.RateHz = Chirp, 125e3/chips, 250e3
	p.Preamble = strings.Repeat("0", 8*chirpBits) + "0001000" + "0010000"
	p.IDBits, p.DataBits = 28, 56
	p.RampSeconds, p.SettleSeconds = 40e-6, 200e-6
	return p
}

// maximalSequence returns n bits of the sequence of x^7 + x^4 + 1.
func maximalSequence(n int) string {
	bits, state := make([]byte, n), byte(0x7f)
	for i := range bits {
		bit := (state>>6 ^ state>>3) & 1
		bits[i], state = '0'+bit, state<<1|bit
	}
	return string(bits)
}
