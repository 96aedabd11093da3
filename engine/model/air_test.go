package model_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

// air is a real recording in memory, to be spoiled.
type air struct {
	recording.Info
	x      []complex64
	sent   []sent
	level  float64 // the power of its weakest transmission
	random *rand.Rand
}

func spoil(takes []take, change func(*air)) (spoiled []take) {
	for i, k := range takes {
		reader := testenv.Must(k.Source.Open(kernels.Best()))
		a := air{Info: reader.Info(), x: make([]complex64, reader.Info().Samples), sent: slices.Clone(k.sent), level: 2, random: rand.New(rand.NewPCG(uint64(i), 1))}
		testenv.Must(reader.Read(a.x))
		testenv.Must(0, reader.Close())
		for _, s := range a.sent {
			a.level = min(a.level, float64(burst.Level(a.x[s.start:][:s.length], 0)))
		}
		change(&a)
		k.Source, k.sent = recording.FromSamples(a.Info, a.x), a.sent
		spoiled = append(spoiled, k)
	}
	return spoiled
}

// gain scales the samples, and stores them again as an RTL-SDR would.
func (a *air) gain(db float64) {
	values := kernels.Floats(a.x)
	for i, v := range values {
		values[i] = float32((min(max(math.Round(127.5*math.Pow(10, db/20)*float64(v)+127.5), 0), 255) - 127.5) / 127.5)
	}
}

func (a *air) noise(from, to int64, underDB float64) {
	sd := math.Sqrt(a.level / 2 * math.Pow(10, -underDB/10))
	for i := from; i < min(to, int64(len(a.x))); i++ {
		a.x[i] += complex(float32(sd*a.random.NormFloat64()), float32(sd*a.random.NormFloat64()))
	}
}

func (a *air) tone(from, to int64, underDB, frequency float64) {
	for i := from; i < min(to, int64(len(a.x))); i++ {
		a.x[i] += complex64(cmplx.Rect(math.Sqrt(a.level*math.Pow(10, -underDB/10)), frequency*float64(i)))
	}
}

// farSide returns the frequency opposite the recording's own.
func (a *air) farSide() float64 {
	return cmplx.Phase(-dsp.Autocorrelation(kernels.Go, a.x[a.sent[0].start:][:2000], 1))
}

func (a *air) stretch(ratio float64, shift int64) {
	for i := range a.sent {
		a.sent[i].start, a.sent[i].length = int64(float64(a.sent[i].start)*ratio)+shift, int64(float64(a.sent[i].length)*ratio)
	}
}

func TestRealRadiosSurviveTheAir(t *testing.T) {
	changes := []struct {
		name   string
		change func(a *air, length int64)
	}{
		{"gain -12 dB", func(a *air, _ int64) { a.gain(-12) }},
		{"gain +6 dB, clipped", func(a *air, _ int64) { a.gain(6) }},
		{"noise 12 dB under", func(a *air, _ int64) { a.noise(0, a.Samples, 12) }},
		{"DC spike 6 dB under", func(a *air, _ int64) { a.tone(0, a.Samples, 6, 0) }},
		{"steady neighbour 3 dB under", func(a *air, _ int64) { a.tone(0, a.Samples, 3, a.farSide()) }},
		{"neighbour's burst over a fifth", func(a *air, length int64) {
			for _, s := range a.sent {
				a.tone(s.start+length/2, s.start+length*7/10, 0, a.farSide())
			}
		}},
		{"static over a tenth", func(a *air, length int64) {
			for _, s := range a.sent {
				a.noise(s.start+length*4/10, s.start+length/2, -6)
			}
		}},
		{"dropout of a tenth", func(a *air, length int64) {
			for _, s := range a.sent {
				copy(a.x[s.start+length*4/10:s.start+length/2], slices.Repeat(a.x[len(a.x)-500:], int(length/5000+1)))
			}
		}},
		{"zero padding", func(a *air, _ int64) {
			a.x = slices.Concat(make([]complex64, 100_000), a.x, make([]complex64, 100_000))
			a.stretch(1, 100_000)
		}},
		{"twice the rate, tuned 30 kHz away", func(a *air, _ int64) {
			a.x = dsp.NewResampler(2).Resample(kernels.Best(), new([]complex64), a.x)
			a.RateHz, a.CenterHz = 2*a.RateHz, a.CenterHz+30e3
			kernels.Best().Mix(a.x, a.x, 0, -2*math.Pi*30e3/a.RateHz)
			a.stretch(2, 0)
		}},
	}
	for _, set := range realSets {
		t.Run(set.name, func(t *testing.T) {
			early, late := halves(spoil(captures(t, set.name), func(a *air) { a.CenterHz = 433.92e6 }))
			m := train(t, recordingsOf(early), model.Options{})
			clean := ask(t, m, late).named()
			for _, c := range changes {
				all := ask(t, m, spoil(late, func(a *air) { c.change(a, int64(m.Front().Bursts.Profile.Short)) }))
				atLeast(t, c.name+", named", all.named(), clean-5)
				t.Logf("%s, accepted: %.1f", c.name, all.accepted())
			}
		})
	}
}
