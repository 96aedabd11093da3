//go:build !race

// The race detector empties pools at random.

package model_test

import (
	"slices"
	"testing"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/internal/testenv"
)

func TestIdentifyAllocatesNothingForEachBurst(t *testing.T) {
	c := fleet(simulate.GenericFSK(10_000, 40), 2, 5)
	recordings := recordingsOf(record(c))
	heard := testenv.Must(c.Scene.Record(c.Protocol, slices.Repeat(c.Devices, 25)...))
	for _, o := range []model.Options{{}, using(fingerprint.WithRFDNA, classify.MDA), using(0, model.KLD)} {
		m, machine := train(t, recordings, o), testenv.Must(compute.New("", 1))
		allocations := func(copies int) float64 {
			heard := heard
			heard.Samples = slices.Repeat(heard.Samples, copies)
			in := inputs(dataset.Recording{Source: heard.Source("long")})
			return testing.AllocsPerRun(1, func() {
				testenv.Must(0, m.Identify(t.Context(), machine, in, model.Query{}, func(model.Verdict) error { return nil }))
			})
		}
		if more := allocations(16) - allocations(6); more > 25 {
			t.Errorf("%s: 500 more bursts took %v more allocations", m.Summary().Method, more)
		}
	}
}
