package model_test

import (
	"slices"
	"testing"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/internal/testenv"
)

func enroll(t *testing.T, m *model.Model, change model.Change) *model.Model {
	t.Helper()
	changed, err := reload(t, m).Enroll(t.Context(), nil, change)
	if err != nil {
		t.Fatal(err)
	}
	return reload(t, changed)
}

func adding(takes []take) model.Change {
	return model.Change{Add: dataset.Set{Recordings: recordingsOf(takes)}}
}

func TestEnrollAddsRenewsAndRemoves(t *testing.T) {
	c := sensors(3)
	first, newcomer := c.Devices[0].Name, c.Devices[2].Name
	takes, again := record(c), record(later(c))
	m := train(t, recordingsOf(only(takes, is(first))), model.Options{})
	atLeast(t, "refused before", ask(t, m, only(again, isNot(first))).refused(), 100)

	m = enroll(t, m, adding(only(takes, isNot(first))))
	atLeast(t, "accepted after", ask(t, m, again).accepted(), 95)

	aged := later(c)
	aged.Devices[2].Radio.CarrierPPM += 25
	agedTakes := only(record(aged), is(newcomer))
	renewal := adding(agedTakes)
	renewal.Replace = true
	m = enroll(t, m, renewal)
	atLeast(t, "the renewed radio accepted", ask(t, m, only(record(later(aged)), is(newcomer))).accepted(), 95)
	atLeast(t, "the old one refused", ask(t, m, only(again, is(newcomer))).refused(), 100)

	m = enroll(t, m, model.Change{Remove: []string{first}})
	if want := []string{c.Devices[1].Name, newcomer}; !slices.Equal(m.Devices(), want) {
		t.Errorf("the devices are %q, want %q", m.Devices(), want)
	}
	atLeast(t, "the removed one refused", ask(t, m, only(again, is(first))).refused(), 100)

	_, err := m.Enroll(t.Context(), nil, model.Change{Remove: m.Devices()})
	testenv.WantError(t, err, "at least one device")
	_, err = m.Enroll(t.Context(), nil, model.Change{Remove: []string{first}})
	testenv.WantError(t, err, first)
	foreign := fleet(simulate.OOKPWM(), 1, 0)
	foreign.Scene = c.Scene
	_, err = m.Enroll(t.Context(), nil, adding(record(foreign)))
	testenv.WantError(t, err, "one kind")
}

func TestANewIDShortensTheSharedRegion(t *testing.T) {
	for _, p := range []simulate.Protocol{simulate.GenericFSK(10e3, 16), simulate.OOKManchester(), simulate.GenericQPSK()} {
		c := oneRadio(fleet(p, 5, 0))
		c.Recordings, c.Bursts = 8, 2
		first, takes := c.Devices[0].Name, record(c)
		alone := train(t, recordingsOf(only(takes, is(first))), using(fingerprint.WithTraits|fingerprint.WithRFDNA, classify.MDA))
		m := enroll(t, alone, adding(only(takes, isNot(first))))
		before, after := alone.Front().Plan.Signal.Shared, m.Front().Plan.Signal.Shared
		if named := ask(t, m, record(later(c))).named(); after >= before || named > 36 {
			t.Errorf("%s: the shared region went from %d samples to %d, and one radio's ids name %.0f%%", p.Name, before, after, named)
		}
	}
}
