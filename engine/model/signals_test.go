package model_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

func TestEveryKindOfSignalIsLearned(t *testing.T) {
	for _, want := range []struct {
		simulate.Protocol
		kind fingerprint.Kind
	}{
		{simulate.ZWaveR1(), fingerprint.FSK}, {simulate.ZWaveR3(), fingerprint.FSK}, {simulate.AIS(), fingerprint.FSK},
		{simulate.GenericFSK(1200, 400), fingerprint.FSK},
		{simulate.OOKPWM(), fingerprint.OOK}, {simulate.OOKPPM(), fingerprint.OOK}, {simulate.OOKManchester(), fingerprint.OOK},
		{simulate.GenericQPSK(), fingerprint.Other}, {simulate.GenericOFDM(), fingerprint.Other}, {simulate.LoRa(), fingerprint.Other},
	} {
		c := fleet(want.Protocol, 4, 3)
		m := train(t, recordingsOf(record(c)), model.Options{})
		if got := m.Front().Plan.Signal.Kind; got != want.kind {
			t.Errorf("%s was taken for %s", want.Name, got)
		}
		wantCaution(t, m, "falls back", want.kind == fingerprint.Other)
		owners := ask(t, m, record(later(c)))
		atLeast(t, want.Name+" named", owners.named(), 95)
		atLeast(t, want.Name+" accepted", owners.accepted(), 85)
		if apartHz := 3e-6 * want.CarrierHz; m.Summary().Devices[0].ToleranceHz > 2*apartHz {
			t.Errorf("%s: carriers %.0f Hz apart may each drift by %.0f", want.Name, apartHz, m.Summary().Devices[0].ToleranceHz)
		}
	}
}

func TestAWeakNarrowSignalInAWideBand(t *testing.T) {
	for _, p := range []simulate.Protocol{simulate.ZWaveR2(), simulate.ZWaveR3()} {
		p.RateHz = 10 * p.BandwidthHz()
		strong := fleet(p, 5, 3)
		weak := later(strong)
		weak.Scene.SNRdB, weak.Variation.SNRdB = 0, 0
		faint := record(later(weak))
		atLeast(t, p.Name+", trained at 25 dB, named at 0 dB", ask(t, train(t, recordingsOf(record(strong)), model.Options{}), faint).named(), 90)
		atLeast(t, p.Name+", trained at 0 dB, accepted at 0 dB", ask(t, train(t, recordingsOf(record(weak)), model.Options{}), faint).accepted(), 90)
	}
}

// The real thermometers are retuned, each by six times its scatter on the day of training.
func TestThermometersOnAFreezingDay(t *testing.T) {
	early, late := halves(captures(t, "thermometers"))
	m := train(t, recordingsOf(early), model.Options{})
	const scatterHz = 800
	for _, shiftHz := range []float64{-6 * scatterHz, 6 * scatterHz} {
		cold := ask(t, m, spoil(late, func(a *air) { kernels.Best().Mix(a.x, a.x, 0, 2*math.Pi*shiftHz/a.RateHz) }))
		atLeast(t, fmt.Sprint("moved ", shiftHz, " Hz, named"), cold.named(), 90)
		atLeast(t, fmt.Sprint("moved ", shiftHz, " Hz, accepted"), cold.accepted(), 85)
	}
}

func TestSimulatedThermometersOnAFreezingDay(t *testing.T) {
	c := fleet(simulate.OOKPPM(), 5, 45)
	c.Recordings, c.Bursts, c.Variation.WarmingC = 6, 1, 3
	cold := later(c)
	cold.Scene.WarmingC, cold.Variation.WarmingC = -6*c.Variation.WarmingC, 1
	owners := ask(t, train(t, recordingsOf(record(c)), model.Options{}), record(cold))
	atLeast(t, "named", owners.named(), 90)
	atLeast(t, "accepted", owners.accepted(), 85)
}

// rows returns an array of ready-cut bursts for each of a campaign's recordings.
func rows(c simulate.Campaign, lead, length int) (takes []take) {
	for d, device := range c.Devices {
		for i := range c.Recordings {
			r := testenv.Must(c.SceneOf(d, i).Cut(c.Protocol, lead, length, slices.Repeat([]simulate.Device{device}, c.Bursts)...))
			takes = append(takes, takeOf(r, fmt.Sprint(device.Name, "/", i), device.Name))
		}
	}
	return takes
}

func bluetooth(devices int) simulate.Campaign {
	c := simulate.NewCampaign(simulate.BluetoothLE(), devices, 11)
	c.Scene.RateHz, c.Recordings, c.Bursts = 1e6, 4, 15
	return c
}

func TestTwelveBluetoothRadiosFromShortHeaders(t *testing.T) {
	c := bluetooth(12)
	m := train(t, recordingsOf(rows(c, 24, 92)), model.Options{})
	atLeast(t, "named", ask(t, m, rows(later(c), 24, 92)).named(), 92)
}

func TestOneBluetoothRadioAgainstCopiesOfItsAddress(t *testing.T) {
	c := bluetooth(12)
	c.Scene.RateHz = 2e6
	var owners, impostors answers
	for _, owner := range c.Devices[:4] {
		own := c
		own.Devices = []simulate.Device{owner}
		m := train(t, recordingsOf(rows(own, 20, 400)), model.Options{})

		moved := later(c)
		moved.Scene.GainDB, moved.Scene.SNRdB = -6, c.Scene.SNRdB-4
		for i := range moved.Devices {
			moved.Devices[i].ID = owner.ID
		}
		all := rows(moved, 20, 400)
		owners, impostors = append(owners, ask(t, m, only(all, is(owner.Name)))...), append(impostors, ask(t, m, only(all, isNot(owner.Name)))...)
	}
	atLeast(t, "its own packets accepted", owners.accepted(), 90)
	atLeast(t, "the others refused", impostors.refused(), 95)
}

func TestReadyCutBurstsInEveryForm(t *testing.T) {
	c := sensors(3)
	forms := map[string]func(simulate.Campaign) []take{
		"rows": func(c simulate.Campaign) []take { return rows(c, 40, 2600) },
		"one packet a file": func(c simulate.Campaign) (takes []take) {
			c.Recordings, c.Bursts = 10, 1
			return spoil(rows(c, 5, 2400), func(a *air) { a.RowLength = 0 })
		},
		"one packet a file, with margins": func(c simulate.Campaign) (takes []take) {
			c.Recordings, c.Bursts = 10, 1
			return spoil(rows(c, 200, 2810), func(a *air) { a.RowLength = 0 })
		},
		"annotations": func(c simulate.Campaign) (takes []take) {
			takes = record(c)
			for i, k := range takes {
				for _, s := range k.sent {
					takes[i].Spans = append(takes[i].Spans, dataset.Span{Start: s.start - 10, Length: s.length + 20})
				}
			}
			return takes
		},
		"real waveforms": func(c simulate.Campaign) []take {
			return spoil(rows(c, 40, 2600), func(a *air) {
				for i, v := range a.x {
					a.x[i] = complex(float32(real(complex128(v)*cmplx.Rect(1, 1.3*float64(i)))), 0)
				}
				a.Real = true
			})
		},
	}
	for name, form := range forms {
		m := train(t, recordingsOf(form(c)), model.Options{})
		atLeast(t, name, ask(t, m, form(later(c))).accepted(), 90)
		if name != "real waveforms" {
			atLeast(t, name+", then a continuous recording", ask(t, m, record(later(c))).accepted(), 90)
		}
	}
}

func TestOddRecordingsTrainOrSayWhy(t *testing.T) {
	noise := testenv.Must(simulate.ZWaveR2().Scene(1).Render(40_000)).Samples
	for name, info := range map[string]struct {
		samples []complex64
		row     int64
		refusal string
	}{
		"noise":         {noise, 0, "no burst"},
		"zeros":         {make([]complex64, 40_000), 0, "no burst"},
		"rows of noise": {noise, 200, ""},
		"rows of two":   {noise[:400], 2, ""},
		"rows of zeros": {make([]complex64, 4000), 200, "constant"},
		"one row":       {noise[:400], 200, ""},
	} {
		half := len(info.samples) / 2
		var set dataset.Set
		for i, device := range []string{"a", "b"} {
			set.Recordings = append(set.Recordings, dataset.Recording{
				Source: recording.FromSamples(recording.Info{Name: name, RowLength: info.row}, info.samples[i*half:][:half]), Device: device,
			})
		}
		m, err := model.Train(t.Context(), nil, set, model.Options{})
		if info.refusal != "" {
			testenv.WantError(t, err, name, info.refusal)
		} else if err != nil {
			t.Errorf("%s: %v", name, err)
		} else {
			reload(t, m)
		}
	}
}

func TestBurstsThatAreAllCutOffAreExplained(t *testing.T) {
	c := fleet(simulate.GenericFSK(10e3, 16), 1, 0)
	r := testenv.Must(c.Scene.Record(c.Protocol, slices.Repeat(c.Devices, 6)...))
	var breaks []int64
	var spans []dataset.Span
	for _, b := range r.Bursts {
		const ramp = 50
		breaks, spans = append(breaks, b.Start+ramp), append(spans, dataset.Span{Start: b.Start + ramp, Length: b.Length - ramp})
	}
	triggered := []dataset.Recording{{Source: recording.FromSamples(recording.Info{Name: "triggered", Breaks: breaks}, r.Samples), Device: "a"}}
	_, err := model.Train(t.Context(), nil, dataset.Set{Recordings: triggered}, model.Options{})
	testenv.WantError(t, err, "triggered", "mark them")
	triggered[0].Spans = spans
	if got := train(t, triggered, model.Options{}).Summary().Devices[0].Bursts; got != len(spans) {
		t.Errorf("%d of %d marked bursts were trained on", got, len(spans))
	}
}
