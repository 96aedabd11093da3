package model_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/internal/testenv"
)

func sensors(devices int) simulate.Campaign { return fleet(simulate.GenericFSK(10e3, 16), devices, 10) }

func using(features fingerprint.Features, method classify.Method) model.Options {
	return model.Options{Recipe: fingerprint.Recipe{Features: features}, Classifier: classify.Options{Method: method}}
}

// oneRadio gives every device of a campaign the first one's radio, and leaves their ids.
func oneRadio(c simulate.Campaign) simulate.Campaign {
	c.Devices = slices.Clone(c.Devices)
	for i := range c.Devices {
		c.Devices[i].Radio = c.Devices[0].Radio
	}
	return c
}

func TestOneRadioWithFiveIDsScoresChance(t *testing.T) {
	for _, p := range []simulate.Protocol{simulate.ZWaveR2(), simulate.AIS(), simulate.OOKPWM(), simulate.GenericQPSK(), simulate.BluetoothLE()} {
		c := oneRadio(fleet(p, 5, 0))
		c.Recordings, c.Bursts = 6, 2
		training, testing := recordingsOf(record(c)), record(later(c))
		for _, o := range []model.Options{{}, using(fingerprint.WithRFDNA, classify.MDA), using(0, model.KLD), using(fingerprint.WithHistogram|fingerprint.WithEntropy, classify.KNN)} {
			m := train(t, training, o)
			named := ask(t, m, testing).named()
			if t.Logf("%s, %s, %s: %.1f named", p.Name, m.Summary().Features, m.Summary().Method, named); named > 36 {
				t.Errorf("%s, %+v: %.0f%% were named by their ids; chance is 20%%", p.Name, o, named)
			}
			wantCaution(t, m, "cannot be told apart", true)
		}
	}
}

func TestAwkwardCodesDoNotGiveTheIDAway(t *testing.T) {
	fixedMessage, noPreamble, offGrid, fewPulses := simulate.ZWaveR3(), simulate.GenericFSK(10e3, 16), simulate.OOKPWM(), simulate.OOKPWM()
	fixedMessage.Preamble, fixedMessage.IDBits, fixedMessage.DataBits = strings.Repeat("01", 20), 16, 0
	noPreamble.Preamble, noPreamble.LeadSeconds = "", 0
	offGrid.ZeroSymbols, offGrid.OneSymbols, offGrid.DataBits = 0.8, 2.1, 0
	fewPulses.Preamble, fewPulses.IDBits, fewPulses.DataBits, fewPulses.Repeats = "", 7, 0, 0
	for name, p := range map[string]simulate.Protocol{"fixed message": fixedMessage, "no preamble": noPreamble, "off the grid": offGrid, "few pulses": fewPulses} {
		c := oneRadio(fleet(p, 5, 0))
		c.Recordings, c.Bursts = 6, 2
		training, testing := recordingsOf(record(c)), record(later(c))
		for _, o := range []model.Options{{}, using(fingerprint.WithRFDNA, classify.MDA)} {
			if named := ask(t, train(t, training, o), testing).named(); named > 36 {
				t.Errorf("%s, %s: %.0f%% were named by their ids; chance is 20%%", name, o.Recipe.Features, named)
			}
		}
	}
}

func TestRadiosThatSwapIDsAreNamedByRadio(t *testing.T) {
	for _, p := range []simulate.Protocol{simulate.ZWaveR2(), simulate.OOKPWM(), simulate.GenericQPSK()} {
		c := simulate.NewCampaign(p, 5, 3)
		c.Recordings, c.Bursts = 4, 3
		swapped := later(c)
		for i := range swapped.Devices {
			swapped.Devices[i].ID = c.Devices[(i+1)%5].ID
		}
		atLeast(t, p.Name, ask(t, train(t, recordingsOf(record(c)), model.Options{}), record(swapped)).named(), 95)
	}
}

func TestAChosenRegionThatHoldsTheIDIsFlagged(t *testing.T) {
	recordings := recordingsOf(record(oneRadio(sensors(3))))
	for region, holdsID := range map[fingerprint.Region]bool{
		{}: false, {Kind: fingerprint.Span, Start: 100, End: 900}: false,
		{Kind: fingerprint.Whole}: true, {Kind: fingerprint.Span, Start: 100, End: 2000}: true,
	} {
		m := train(t, recordings, model.Options{Recipe: fingerprint.Recipe{Features: fingerprint.WithRFDNA, Region: region}})
		wantCaution(t, m, "holds bits that differ", holdsID)
	}
}

func TestCautions(t *testing.T) {
	c := oneRadio(sensors(3))
	for i := range c.Devices {
		c.Devices[i].Radio.CarrierPPM = 10 * float64(i)
	}
	m := train(t, recordingsOf(record(c)), model.Options{})
	wantCaution(t, m, "rests on the carrier", true)
	for _, words := range []string{"power alone", "clip", "told apart", "optimistic", "falls back"} {
		wantCaution(t, m, words, false)
	}

	var takes []take
	for i, device := range c.Devices {
		placed := c
		placed.Devices, placed.Recordings, placed.Bursts = []simulate.Device{device}, 1, 8
		placed.Scene.GainDB, placed.Scene.Clip, placed.Variation.GainDB = 8*float64(i), true, 0
		takes = append(takes, record(placed)...)
	}
	m = train(t, recordingsOf(takes), model.Options{})
	for _, words := range []string{"power alone", "clip", "optimistic"} {
		wantCaution(t, m, words, true)
	}
}

func TestStrangersInATrainingFolderAreLeftOut(t *testing.T) {
	c := sensors(4)
	takes, stranger := record(c), c.Devices[3]
	training := recordingsOf(only(takes, isNot(stranger.Name)))
	intruder := only(takes, is(stranger.Name))[0].Recording
	intruder.Device = c.Devices[0].Name
	m := train(t, append(training, intruder), model.Options{})
	if d := m.Summary().Devices[0]; d.LeftOut != c.Bursts {
		t.Errorf("%d bursts were left out, want %d", d.LeftOut, c.Bursts)
	}
	again := record(later(c))
	atLeast(t, "owners accepted", ask(t, m, only(again, isNot(stranger.Name))).accepted(), 95)
	atLeast(t, "the stranger refused", ask(t, m, only(again, is(stranger.Name))).refused(), 100)
}

func TestVerifyRefusesSilenceAndRiders(t *testing.T) {
	c := sensors(3)
	owner, rival, stranger := c.Devices[0], c.Devices[1], c.Devices[2]
	stranger.ID = owner.ID
	m := train(t, recordingsOf(only(record(c), isNot(stranger.Name))), model.Options{})
	scene := later(c).Scene
	for name, want := range map[string]struct {
		senders  []simulate.Device
		accepted bool
		rejected int
	}{
		"the owner":    {[]simulate.Device{owner, owner, owner}, true, 0},
		"a rider":      {[]simulate.Device{owner, owner, owner, stranger, owner, owner}, false, 1},
		"a known one":  {[]simulate.Device{owner, rival, owner, owner}, false, 1},
		"the stranger": {[]simulate.Device{stranger, stranger}, false, 2},
		"silence":      {nil, false, 0},
	} {
		r := testenv.Must(scene.Render(50_000))
		if want.senders != nil {
			r = testenv.Must(scene.Record(c.Protocol, want.senders...))
		}
		got := verify(t, m, owner.Name, model.Query{PerFile: true}, dataset.Recording{Source: r.Source(name)})
		if v := got[0]; len(got) != 1 || v.Accepted() != want.accepted || v.Accepted() != (v.Score <= 1) || v.Bursts != len(want.senders) || v.Rejected != want.rejected {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	slower := c.Protocol
	slower.SymbolRateHz /= 1.5
	crowd := slices.Concat(testenv.Must(scene.Record(c.Protocol, owner)).Samples, testenv.Must(scene.Record(slower, stranger, stranger, stranger)).Samples)
	if v := verify(t, m, owner.Name, model.Query{PerFile: true}, dataset.Recording{Source: recording.FromSamples(recording.Info{}, crowd)})[0]; v.Accepted() || v.Rejected != 3 {
		t.Errorf("mostly another kind of signal: got %+v", v)
	}
	testenv.WantError(t, m.Verify(t.Context(), nil, nil, "nobody", model.Query{}, nil), `"nobody"`, owner.Name)
}

func TestTheScoreMeansTheSameForEveryMethod(t *testing.T) {
	c := fleet(simulate.OOKManchester(), 3, 10)
	c.Recordings = 8
	training, owners := recordingsOf(record(c)), record(later(c))
	other := fleet(simulate.GenericFSK(10e3, 64), 2, 10)
	other.Scene.CenterHz, other.Protocol.CarrierHz = c.Scene.CenterHz, c.Scene.CenterHz
	others := record(other)
	for _, method := range model.Methods() {
		for _, features := range []fingerprint.Features{0, fingerprint.WithRFDNA} {
			if method == model.KLD && features != 0 {
				continue
			}
			m := train(t, training, using(features, method))
			what := fmt.Sprint(method, " on ", m.Summary().Features)
			atLeast(t, what+", owners within the limit", 100-ask(t, m, owners).refused(), 88)
			atLeast(t, what+", another kind of signal refused", ask(t, m, others).refused(), 100)
		}
	}
}

func TestFalseRejectMovesTheLimit(t *testing.T) {
	c := sensors(4)
	c.Recordings, c.Bursts = 20, 2
	m, owners := train(t, recordingsOf(record(c)), model.Options{}), record(later(c))
	last := 0.0
	for _, rate := range []float64{0.001, 0.02, 0.05, 0.2, 0.5} {
		refused := ask(t, testenv.Must(m.WithFalseReject(rate)), owners).refused() / 100
		if refused < last || refused > rate+0.12 || rate >= 0.1 && refused < rate-0.12 {
			t.Errorf("at a rate of %g, %g were refused", rate, refused)
		}
		last = refused
	}
	for _, rate := range []float64{-0.1, 1, 5, math.NaN()} {
		_, err := m.WithFalseReject(rate)
		testenv.WantError(t, err, "between 0 and 1")
	}
}

func TestAReferenceCancelsTheReceiversError(t *testing.T) {
	c := sensors(4)
	for i, ppm := range []float64{-14, -3, 4, 17} {
		c.Devices[i].Radio.CarrierPPM = ppm
	}
	m := train(t, recordingsOf(record(c)), model.Options{})
	scene := later(c).Scene
	scene.ReceiverPPM = 55
	senders := slices.Concat(c.Devices[1:], c.Devices)
	r := dataset.Recording{Source: testenv.Must(scene.Record(c.Protocol, senders...)).Source("other receiver")}
	if slices.ContainsFunc(identify(t, m, model.Query{}, r), model.Verdict.Accepted) {
		t.Fatal("the receiver's error did not matter")
	}
	got := identify(t, m, model.Query{Reference: c.Devices[0].Name}, r)
	if !slices.EqualFunc(got, senders, func(v model.Verdict, d simulate.Device) bool { return v.Device == d.Name }) {
		t.Errorf("got %+v", got)
	}
	name := c.Devices[0].Name
	even := sensors(4)
	scene.ReceiverPPM = -10 // every radio lands on its neighbour's carrier
	r = dataset.Recording{Source: testenv.Must(scene.Record(c.Protocol, even.Devices[:3]...)).Source("one step off")}
	got = identify(t, train(t, recordingsOf(record(even)), model.Options{}), model.Query{Reference: name}, r)
	if !slices.EqualFunc(got, even.Devices[:3], func(v model.Verdict, d simulate.Device) bool { return v.Device == d.Name }) {
		t.Errorf("one step off: got %+v", got)
	}
	without, warned := dataset.Recording{Source: testenv.Must(later(c).Scene.Record(c.Protocol, c.Devices[2])).Source("no reference")}, false
	got = identify(t, m, model.Query{Reference: name, Listener: model.Listener{Warn: func(string) { warned = true }}}, without)
	if got[0].Device != c.Devices[2].Name || !warned {
		t.Errorf("without the reference: got %+v, and a warning: %v", got, warned)
	}
	testenv.WantError(t, m.Verify(t.Context(), nil, nil, name, model.Query{Reference: name}, nil), "its own claim")
}
