package model_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/internal/testenv"
)

// BenchmarkIdentify scores a set's recordings end to end, on one thread. Two bytes are a sample.
func BenchmarkIdentify(b *testing.B) {
	for _, set := range realSets {
		b.Run(set.name, func(b *testing.B) {
			takes := captures(b, set.name)
			m := train(b, recordingsOf(takes), model.Options{})
			var long []byte
			for _, k := range takes {
				long = append(long, testenv.Must(os.ReadFile(k.Source.Path))...)
			}
			b.SetBytes(int64(len(long)))
			b.ReportAllocs()
			for b.Loop() {
				in := inputs(dataset.Recording{Source: testenv.Must(recording.FromReader("long.cu8", bytes.NewReader(long), recording.Hints{}))})
				testenv.Must(0, m.Identify(b.Context(), testenv.Must(compute.New("", 1)), in, model.Query{}, func(model.Verdict) error { return nil }))
			}
		})
	}
}
