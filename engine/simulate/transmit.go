package simulate

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/rfprint/rfprint/engine/internal/dsp"
)

const (
	phaseNoiseCornerHz = 10e3
	// decayRamps is how many ramp times the power takes to vanish at turn-off.
	decayRamps = 4
)

// emission is one burst as it leaves the antenna. Its times are in seconds from
// turn-on.
type emission struct {
	Protocol
	radio    Radio
	message  message
	random   *rand.Rand
	on       runs
	offsetHz float64 // of the carrier from the receiver's centre

	firstSymbolSeconds, symbolSeconds, rampSeconds float64
}

func (s Scene) emission(p Protocol, d Device, seed uint64) emission {
	e := emission{Protocol: p, radio: d.Radio, random: newRandom(seed, oscillatorStream)}
	carrierPPM := d.Radio.CarrierPPM + d.Radio.CarrierPPMPerC*s.WarmingC + d.Radio.WanderPPM*e.random.NormFloat64()
	clockPPM := d.Radio.ClockPPM + d.Radio.ClockPPMPerC*s.WarmingC
	e.offsetHz = p.CarrierHz*(1+carrierPPM*1e-6) - s.CenterHz*(1+s.ReceiverPPM*1e-6)
	e.symbolSeconds = 1 / (p.SymbolRateHz * (1 + clockPPM*1e-6))
	e.rampSeconds = p.RampSeconds * (1 + d.Radio.RampPercent/100)
	e.message = p.message(p.frame(d.ID, newRandom(seed, dataStream)), d.Radio, 1/e.symbolSeconds)
	for i, r := range e.message.keyed {
		if i == 0 {
			e.firstSymbolSeconds = p.LeadSeconds - r.from*e.symbolSeconds
		}
		e.on = append(e.on, run{e.firstSymbolSeconds + r.from*e.symbolSeconds, e.firstSymbolSeconds + r.to*e.symbolSeconds, true})
	}
	if len(e.on) > 0 {
		e.on[0].from = 0
	}
	return e
}

// seconds is the time from turn-on to the last turn-off.
func (e *emission) seconds() float64 {
	if len(e.on) == 0 {
		return 0
	}
	return e.on[len(e.on)-1].to
}

// workspace holds the buffers that one burst after another reuses.
type workspace struct {
	baseband, signal, filtered []complex128
}

func zeroed(buffer *[]complex128, n int) []complex128 {
	clear(dsp.Resize(buffer, n))
	return *buffer
}

// sample returns the burst at the given times, at unit power while it is on.
func (e *emission) sample(times grid, w *workspace) []complex128 {
	baseband, signal := zeroed(&w.baseband, times.n), zeroed(&w.signal, times.n)
	e.message.modulate(baseband, grid{(times.first - e.firstSymbolSeconds) / e.symbolSeconds, times.step / e.symbolSeconds, times.n})
	e.radio.mix(baseband)
	started, turns := 0.0, e.random.Float64()
	for k, pulse := range e.on {
		if e.KeyedOscillator {
			started, turns = pulse.from, e.random.Float64()
		}
		end := pulse.to + decayRamps*e.rampSeconds
		if k+1 < len(e.on) {
			end = min(end, e.on[k+1].from)
		}
		from, to := times.index(pulse.from), times.index(end)
		part := grid{times.at(from), times.step, to - from}
		copy(signal[from:to], baseband[from:to])
		e.ramp(signal[from:to], part, pulse)
		e.radio.amplify(signal[from:to])
		e.upconvert(signal[from:to], part, started, turns)
	}
	return signal
}

// mix applies the I/Q modulator's imbalance and leakage.
func (r *Radio) mix(x []complex128) {
	gain := amplitude(r.IQGainDB)
	norm := math.Sqrt(2 / (1 + gain*gain))
	q := cmplx.Rect(gain*norm, (90+r.IQPhaseDegrees)*math.Pi/180)
	for i, z := range x {
		x[i] = complex(real(z)*norm+r.LeakagePercent/100, 0) + scale(q, imag(z))
	}
}

// ramp shapes one pulse: a second-order rise, a slow sag and an exponential fall.
func (e *emission) ramp(x []complex128, times grid, pulse run) {
	logOvershoot := math.Log(max(e.radio.OvershootPercent/100, 1e-6))
	damping := -logOvershoot / math.Hypot(math.Pi, logOvershoot)
	ringing := math.Sqrt(1 - damping*damping)
	pole := scale(complex(-damping, ringing), 3/e.rampSeconds)
	shortfall := func(t float64) complex128 { return complex(1, -damping/ringing) * cmplx.Exp(scale(pole, t-pulse.from)) }
	sag := e.radio.DroopPercent / 100 / e.seconds()

	off := times.index(pulse.to)
	rising, step := shortfall(times.first), cmplx.Exp(scale(pole, times.step))
	for i := range x[:off] {
		x[i] = scale(x[i], (1-real(rising))*(1-sag*times.at(i)))
		if rising *= step; power(rising) < 1e-18 {
			rising = 0 // before it turns denormal, which is slow
		}
	}
	fallSeconds := e.rampSeconds / 2.3
	level := (1 - real(shortfall(pulse.to))) * (1 - sag*pulse.to)
	for i := off; i < len(x); i++ {
		x[i] = scale(x[i], level*math.Exp((pulse.to-times.at(i))/fallSeconds))
	}
}

// amplify is Rapp's model of compression, with a phase shift that follows power.
func (r *Radio) amplify(x []complex128) {
	circle := unitCircle()
	for i, z := range x {
		drive := power(z)
		gain := (1 + r.Compression) / (1 + r.Compression*drive)
		x[i] = scale(z, math.Sqrt(gain)) * circle.phasor(r.AMPMDegrees/360*drive*gain)
	}
}

// upconvert applies an oscillator that started at the given time and phase.
func (e *emission) upconvert(x []complex128, times grid, started, turns float64) {
	hzPerPPM := e.CarrierHz * 1e-6
	settleSeconds := e.SettleSeconds * (1 + e.radio.SettleTimePercent/100)
	unsettled := e.radio.SettlePPM * hzPerPPM * settleSeconds * math.Exp((started-times.first)/settleSeconds)
	settling := math.Exp(-times.step / settleSeconds)
	halfSlope := e.radio.HeatingPPMPerSecond * hzPerPPM / 2

	memory := math.Exp(-2 * math.Pi * phaseNoiseCornerHz * times.step)
	jitter := e.radio.PhaseNoiseDegrees / 360 * e.random.NormFloat64()
	kick := e.radio.PhaseNoiseDegrees / 360 * math.Sqrt(1-memory*memory)

	circle := unitCircle()
	for i := range x {
		t := times.at(i)
		x[i] *= circle.phasor(turns + t*(e.offsetHz+halfSlope*t) - unsettled + jitter)
		if unsettled *= settling; math.Abs(unsettled) < 1e-12 {
			unsettled = 0
		}
		jitter = memory*jitter + kick*e.random.NormFloat64()
	}
}
