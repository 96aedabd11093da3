//go:build gpu

package model_test

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

// marked returns a recording as ci8 with a receiver's offset, and its bursts as spans of
// ragged lengths. Two more spans have no fingerprint.
func marked(r simulate.Recording) dataset.Recording {
	var stored []byte
	for _, v := range kernels.Floats(r.Samples) {
		stored = append(stored, byte(int8(3+math.Round(float64(100*v)))))
	}
	rec := dataset.Recording{Spans: []dataset.Span{{Start: 0, Length: 1}}}
	for i, b := range r.Bursts {
		rec.Spans = append(rec.Spans, dataset.Span{Start: b.Start, Length: b.Length - int64(7*i)})
	}
	rec.Spans = append(rec.Spans, dataset.Span{Start: int64(len(r.Samples)), Length: 900})
	rec.Source = testenv.Must(recording.FromReader("marked.ci8", bytes.NewReader(append(stored, make([]byte, 1800)...)), recording.Hints{}))
	return rec
}

func TestGPUScoresBurstsAsTheCPUDoes(t *testing.T) {
	const rfdna, histogram, traits = fingerprint.WithRFDNA, fingerprint.WithHistogram, fingerprint.WithTraits
	c := fleet(simulate.GenericFSK(50_000, 40), 3, 5)
	recordings, heard := recordingsOf(record(c)), marked(testenv.Must(c.Scene.Record(c.Protocol, c.Devices...)))
	whole, start := fingerprint.Region{Kind: fingerprint.Whole}, fingerprint.Region{Kind: fingerprint.Span, End: 300}
	for _, trial := range []struct {
		features fingerprint.Features
		region   fingerprint.Region
		method   classify.Options
	}{
		{rfdna, whole, classify.Options{Method: classify.MDA}},
		{histogram, start, classify.Options{Method: model.KLD}},
		{histogram, whole, classify.Options{Method: classify.KNN, Distance: classify.Cosine{}, Neighbours: 3}},
		{traits | rfdna | histogram, start, classify.Options{Method: classify.GRLVQI, Epochs: 2}},
		{rfdna | histogram, fingerprint.Region{}, classify.Options{Method: classify.MDA}},
	} {
		t.Run(fmt.Sprint(trial.features, " of ", trial.region, " under ", trial.method.Method), func(t *testing.T) {
			m := train(t, recordings, model.Options{Recipe: fingerprint.Recipe{Features: trial.features, Region: trial.region}, Classifier: trial.method})
			want, card := identify(t, m, model.Query{}, heard), testenv.Must(compute.New(compute.CUDA, 1))
			tolerance, measured := 0.0, 0
			if trial.features.Has(rfdna) {
				tolerance = 1e-3
			}
			err := m.Identify(t.Context(), card, inputs(heard), model.Query{}, func(got model.Verdict) error {
				if w := want[0]; got.Start != w.Start || got.Device != w.Device || got.Nearest != w.Nearest || math.Abs(got.Score-w.Score) > tolerance*w.Score {
					t.Errorf("got %+v, want %+v", got, w)
				}
				if want = want[1:]; got.Nearest != "" {
					measured++
				}
				return nil
			})
			if err != nil || len(want) > 0 || measured != len(c.Devices) || card.GPURuns() != 2 {
				t.Errorf("%d verdicts are missing, %d bursts were measured in %d runs on the card, and the error is %v", len(want), measured, card.GPURuns(), err)
			}
		})
	}
}
