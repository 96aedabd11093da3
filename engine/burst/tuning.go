package burst

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/kernels"
)

// Tuning is how a receiver was set. Zero is unknown.
type Tuning struct {
	RateHz   float64 `json:"rate_hz"`
	CenterHz float64 `json:"center_hz"`
}

// maxRateRatio bounds the filters and the memory that resampling takes.
const maxRateRatio = 256

// ratio returns how many samples at this tuning stand for one of the recording's.
func (t Tuning) ratio(info recording.Info) float64 {
	if t.RateHz == 0 || info.RateHz == 0 {
		return 1
	}
	return t.RateHz / info.RateHz
}

// tuner brings a recording's bursts to another tuning.
type tuner struct {
	to        Tuning
	info      recording.Info
	ratio     float64
	resampler *dsp.Resampler

	mixed, resampled []complex64
}

func (t *tuner) set(info recording.Info, to Tuning) error {
	ratio := to.ratio(info)
	if max(ratio, 1/ratio) > maxRateRatio {
		return fmt.Errorf("%s: its rate of %.10g samples/s is too far from the model's %.10g to resample; check --rate", info.Name, info.RateHz, to.RateHz)
	}
	if ratio != 1 && ratio != t.ratio {
		t.resampler = dsp.NewResampler(ratio)
	}
	t.to, t.info, t.ratio = to, info, ratio
	switch shift := t.shiftHz(0); {
	case shift == 0 || len(info.Retunes) > 0 && t.rateHz() > 0:
	case t.rateHz() == 0:
		return fmt.Errorf("%s: it is tuned to %.10g Hz and the model to %.10g Hz, and retuning needs the sample rate; pass --rate", info.Name, info.CenterHz, to.CenterHz)
	case math.Abs(shift) >= t.rateHz()*(1+ratio)/2:
		return fmt.Errorf("%s: it is tuned to %.10g Hz, too far from the model's %.10g Hz to hear its devices; check --center", info.Name, info.CenterHz, to.CenterHz)
	}
	return nil
}

func (t *tuner) rateHz() float64 { return cmp.Or(t.info.RateHz, t.to.RateHz) }

// shiftHz returns how far above the wanted centre the receiver was tuned at a sample.
func (t *tuner) shiftHz(sample int64) float64 {
	center := t.info.CenterHz
	for _, r := range t.info.Retunes {
		if r.Start > sample {
			break
		}
		center = r.CenterHz
	}
	if center == 0 || t.to.CenterHz == 0 || t.info.Real {
		return 0
	}
	return center - t.to.CenterHz
}

// isIdle reports whether apply leaves every burst of the recording as it is.
func (t *tuner) isIdle() bool { return t.ratio == 1 && t.shiftHz(0) == 0 && len(t.info.Retunes) == 0 }

func (t *tuner) apply(tier kernels.Tier, b *Burst) {
	shiftHz := t.shiftHz(b.Start)
	if t.ratio == 1 && shiftHz == 0 {
		return
	}
	x := dsp.Resize(&t.mixed, len(b.Samples))
	tier.Mix(x, b.Samples, b.DC, 0)
	shift := 2 * math.Pi * shiftHz / t.rateHz()
	if !b.Real {
		// Outside the band, a burst would fold onto a frequency that is not its own.
		own := cmplx.Phase(dsp.Autocorrelation(tier, x[b.From:b.To], 1))
		b.OutOfBand = math.Abs(own+shift) > math.Pi*t.ratio
	}
	// Mixing happens at the higher rate, which has room for both bands.
	if t.ratio <= 1 {
		tier.Mix(x, x, 0, shift)
	}
	if t.ratio != 1 {
		x = t.resampler.Resample(tier, &t.resampled, x)
		scale := func(i int) int { return min(int(math.Round(float64(i)*t.ratio)), len(x)) }
		b.From, b.To = scale(b.From), scale(b.To)
	}
	if t.ratio > 1 {
		tier.Mix(x, x, 0, shift/t.ratio)
	}
	b.Samples, b.DC, b.Noise, b.FullScale = x, 0, b.Noise*float32(min(t.ratio, 1)), 0
}
