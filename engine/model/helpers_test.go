package model_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/internal/testenv"
)

func train(t testing.TB, recordings []dataset.Recording, o model.Options) *model.Model {
	t.Helper()
	m, err := model.Train(t.Context(), nil, dataset.Set{Recordings: recordings}, o)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func inputs(recordings ...dataset.Recording) (list []dataset.Input) {
	for _, r := range recordings {
		list = append(list, dataset.Input{Recording: r})
	}
	return list
}

func identify(t testing.TB, m *model.Model, q model.Query, recordings ...dataset.Recording) (verdicts []model.Verdict) {
	t.Helper()
	if err := m.Identify(t.Context(), nil, inputs(recordings...), q, func(v model.Verdict) error { verdicts = append(verdicts, v); return nil }); err != nil {
		t.Fatal(err)
	}
	return verdicts
}

func verify(t testing.TB, m *model.Model, claim string, q model.Query, recordings ...dataset.Recording) (verdicts []model.Verdict) {
	t.Helper()
	if err := m.Verify(t.Context(), nil, inputs(recordings...), claim, q, func(v model.Verdict) error { verdicts = append(verdicts, v); return nil }); err != nil {
		t.Fatal(err)
	}
	return verdicts
}

// sent is a transmission that is known to be in a recording.
type sent struct {
	start, length int64
	device        string
}

// take is a recording with the truth about it.
type take struct {
	dataset.Recording
	sent []sent
}

func recordingsOf(takes []take) (recordings []dataset.Recording) {
	for _, k := range takes {
		recordings = append(recordings, k.Recording)
	}
	return recordings
}

// answer is the verdict on a transmission. It is empty if that was missed.
type answer struct {
	model.Verdict
	truth string
}

type answers []answer

// ask gives each transmission the longest measured burst that overlaps it.
func ask(t testing.TB, m *model.Model, takes []take) (all answers) {
	t.Helper()
	verdicts := identify(t, m, model.Query{}, recordingsOf(takes)...)
	for i, k := range takes {
		for _, s := range k.sent {
			a := answer{truth: s.device}
			for _, v := range verdicts {
				if v.Input == i && v.Nearest != "" && v.Start < s.start+s.length && s.start < v.Start+v.Length && v.Length > a.Length {
					a.Verdict = v
				}
			}
			all = append(all, a)
		}
	}
	return all
}

// percent returns the mean over devices of the share of their answers for which something holds.
func (all answers) percent(holds func(answer) bool) (mean float64) {
	total, hits := map[string]float64{}, map[string]float64{}
	for _, a := range all {
		if total[a.truth]++; holds(a) {
			hits[a.truth]++
		}
	}
	for device := range total {
		mean += 100 * hits[device] / total[device] / float64(len(total))
	}
	return math.Round(10*mean) / 10
}

func (all answers) named() float64 {
	return all.percent(func(a answer) bool { return a.Nearest == a.truth })
}

func (all answers) accepted() float64 {
	return all.percent(func(a answer) bool { return a.Device == a.truth })
}

func (all answers) refused() float64 {
	return all.percent(func(a answer) bool { return a.Device == "" })
}

// atLeast logs a figure, which docs/accuracy.md quotes, and holds it to a floor.
func atLeast(t testing.TB, what string, got, least float64) {
	t.Helper()
	if t.Logf("%s: %.1f", what, got); !(got >= least) {
		t.Errorf("%s is %.1f, want at least %.1f", what, got, least)
	}
}

func wantCaution(t testing.TB, m *model.Model, words string, want bool) {
	t.Helper()
	if cautions := m.Summary().Cautions; slices.ContainsFunc(cautions, func(c string) bool { return strings.Contains(c, words) }) != want {
		t.Errorf("a caution with %q: want %v, got %q", words, want, cautions)
	}
}

// fleet returns a small campaign whose radios' carriers are evenly apart.
func fleet(p simulate.Protocol, devices int, apartPPM float64) simulate.Campaign {
	c := simulate.NewCampaign(p, devices, 7)
	for i := range c.Devices {
		c.Devices[i].Radio.CarrierPPM = (float64(i) - float64(devices-1)/2) * apartPPM
	}
	c.Recordings, c.Bursts = 4, 3
	return c
}

// later returns the same radios in other recordings.
func later(c simulate.Campaign) simulate.Campaign {
	c.Devices, c.Scene.Seed = slices.Clone(c.Devices), c.Scene.Seed+1000
	return c
}

func record(c simulate.Campaign) (takes []take) {
	for d, recordings := range testenv.Must(c.Record(context.Background(), nil)) {
		for i, r := range recordings {
			takes = append(takes, takeOf(r, fmt.Sprint(c.Devices[d].Name, "/", i), c.Devices[d].Name))
		}
	}
	return takes
}

func takeOf(r simulate.Recording, name, device string) take {
	k := take{Recording: dataset.Recording{Source: r.Source(name), Device: device}}
	for _, b := range r.Bursts {
		k.sent = append(k.sent, sent{b.Start, b.Length, b.Device})
	}
	return k
}

func only(takes []take, keep func(device string) bool) []take {
	return slices.DeleteFunc(slices.Clone(takes), func(k take) bool { return !keep(k.Device) })
}

func is(name string) func(string) bool    { return func(device string) bool { return device == name } }
func isNot(name string) func(string) bool { return func(device string) bool { return device != name } }
