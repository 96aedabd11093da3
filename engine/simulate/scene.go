package simulate

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
)

// Scene is the weather, the path and the receiver during one recording. Start
// from [Protocol.Scene].
type Scene struct {
	RateHz, CenterHz float64
	Seed             uint64 // of the data bits, timing, phases and noise

	// SNRdB is a burst's power while it is on, over the noise in the whole
	// recorded band. +Inf gives no noise.
	SNRdB float64
	// GainDB scales signal and noise alike. At 0 a burst is at a quarter of full
	// scale.
	GainDB float64

	WarmingC    float64 // the transmitters' temperature, above the usual
	ReceiverPPM float64 // the error of the receiver's crystal, in tuning and sample rate
	Echoes      []Echo  // paths beside the direct one; they leave a burst's energy as it was

	DCI, DCQ float64 // the receiver's offset, as a share of full scale
	Clip     bool    // hold I and Q within full scale
	Bits     int     // clip, and quantise to this many bits; 8 gives an RTL-SDR's levels, and 0 floats

	// GapSeconds is the least silence around the bursts of [Scene.Record]. At 0
	// it is a burst's length, and at least 4,096 samples.
	GapSeconds float64
}

// Echo is one reflected path, relative to the direct one.
type Echo struct{ DelaySeconds, LevelDB, PhaseDegrees float64 }

// Scene returns the protocol's usual tuning, with a clean path and 25 dB SNR.
func (p Protocol) Scene(seed uint64) Scene {
	return Scene{RateHz: p.RateHz, CenterHz: p.CenterHz, Seed: seed, SNRdB: 25}
}

const (
	nominalLevel = 0.25
	// maxSamples bounds a recording, and the oversampled form of one burst.
	maxSamples = 1 << 27
	// filterReach is the half-length of the interpolating filters, in samples.
	filterReach = 8
)

func (s Scene) check() error {
	err := errors.Join(
		within("RateHz", s.RateHz, 1e-3, 1e12),
		within("CenterHz", s.CenterHz, 0, 1e12),
		within("SNRdB", s.SNRdB, -100, math.Inf(1)),
		within("GainDB", s.GainDB, -200, 200),
		within("WarmingC", s.WarmingC, -200, 200),
		within("ReceiverPPM", s.ReceiverPPM, -1e4, 1e4),
		within("DCI", s.DCI, -1, 1),
		within("DCQ", s.DCQ, -1, 1),
		within("Bits", float64(s.Bits), 0, 24),
		within("GapSeconds", s.GapSeconds, 0, 1e6),
	)
	for _, echo := range s.Echoes {
		err = errors.Join(err,
			within("an echo's DelaySeconds", echo.DelaySeconds, 0, 1),
			within("an echo's LevelDB", echo.LevelDB, math.Inf(-1), 60),
			within("an echo's PhaseDegrees", echo.PhaseDegrees, -1e6, 1e6))
	}
	if err != nil {
		return fmt.Errorf("scene: %w", err)
	}
	return nil
}

func (s Scene) trueRateHz() float64 { return s.RateHz * (1 + s.ReceiverPPM*1e-6) }

// receive adds a burst that turns on at a fractional sample to x. A burst too
// wide for the sample rate is made at a multiple of it and filtered, as a
// receiver would, so that it does not alias.
func (s Scene) receive(x []complex64, e *emission, turnOn, level float64, w *workspace) error {
	rateHz, tailSeconds := s.trueRateHz(), decayRamps*e.rampSeconds
	for _, echo := range s.Echoes {
		tailSeconds = max(tailSeconds, decayRamps*e.rampSeconds+echo.DelaySeconds)
	}
	samples := grid{0, 1, len(x)}
	from, to := samples.index(turnOn-filterReach), samples.index(turnOn+(e.seconds()+tailSeconds)*rateHz+filterReach)
	history := math.Ceil(tailSeconds*rateHz) + 2*filterReach // what echoes and filters bring in from before x
	history = min(history, max(float64(from)-turnOn, 0)+2*filterReach)

	multiple := math.Ceil(2 * (math.Abs(e.offsetHz) + max(e.BandwidthHz(), 1/e.RampSeconds)) / rateHz)
	margin := int(math.Ceil(history))
	if multiple*float64(to-from+margin+2*filterReach) > maxSamples/4 {
		return fmt.Errorf("a %s burst, %.0f Hz from the centre, is too long or too wide to simulate at %g samples a second; shorten it, or tune nearer", e.Name, e.offsetHz, s.RateHz)
	}
	k := int(multiple)
	times := grid{(float64(from-margin) - turnOn) / rateHz, 1 / (rateHz * multiple), k * (to - from + margin + 2*filterReach)}
	signal := s.reflect(e.sample(times, w), 1/times.step, w)
	decimateOnto(x[from:to], signal[k*(margin-filterReach):], k, level)
	return nil
}

// lowPass is a windowed sinc that passes the band of one sample a unit.
func lowPass(u float64) float64 {
	if math.Abs(u) < 1e-9 {
		return 1
	}
	return math.Sin(math.Pi*u) / (math.Pi * u) * hann(u/filterReach)
}

// reflect adds the echoes, each delayed by a fraction of a sample.
func (s Scene) reflect(x []complex128, rateHz float64, w *workspace) []complex128 {
	if len(s.Echoes) == 0 {
		return x
	}
	y := zeroed(&w.filtered, len(x))
	copy(y, x)
	for _, echo := range s.Echoes {
		delay, gain := echo.DelaySeconds*rateHz, cmplx.Rect(amplitude(echo.LevelDB), echo.PhaseDegrees*math.Pi/180)
		for lag := int(delay) - filterReach + 1; lag <= int(delay)+filterReach; lag++ {
			tap := scale(gain, lowPass(float64(lag)-delay))
			for i := max(lag, 0); i < len(x)+min(lag, 0); i++ {
				y[i] += tap * x[i-lag]
			}
		}
	}
	var sent, received float64
	for i := range x {
		sent, received = sent+power(x[i]), received+power(y[i])
	}
	if received > 0 {
		gain := math.Sqrt(sent / received)
		for i := range y {
			y[i] = scale(y[i], gain)
		}
	}
	return y
}

// decimateOnto adds every kth sample of x, filtered and scaled, to dst. x begins
// filterReach samples of dst earlier.
func decimateOnto(dst []complex64, x []complex128, k int, level float64) {
	if k == 1 {
		for i := range dst {
			dst[i] += complex64(scale(x[i+filterReach], level))
		}
		return
	}
	taps := make([]float64, 2*filterReach*k)
	for j := range taps {
		taps[j] = lowPass(float64(j)/float64(k)-filterReach) * level / float64(k)
	}
	for i := range dst {
		var sum complex128
		for j, z := range x[i*k:][:len(taps)] {
			sum += scale(z, taps[j])
		}
		dst[i] += complex64(sum)
	}
}

// digitise adds the receiver's noise and offset, and applies its converter.
func (s Scene) digitise(x []complex64, seed uint64) {
	random := newRandom(seed, noiseStream)
	sigma := nominalLevel * amplitude(s.GainDB-s.SNRdB) / math.Sqrt2
	for i := range x {
		x[i] += complex(float32(s.DCI+sigma*random.NormFloat64()), float32(s.DCQ+sigma*random.NormFloat64()))
	}
	if !s.Clip && s.Bits == 0 {
		return
	}
	middle := (math.Ldexp(1, s.Bits) - 1) / 2
	convert := func(v float32) float32 {
		if v = min(max(v, -1), 1); s.Bits == 0 {
			return v
		}
		return float32((math.RoundToEven(float64(v)*middle+middle) - middle) / middle)
	}
	for i, z := range x {
		x[i] = complex(convert(real(z)), convert(imag(z)))
	}
}
