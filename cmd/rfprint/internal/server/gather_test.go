package server

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/table"
)

// library returns a model that keeps all of its rows, and those rows.
func library(t testing.TB, rows, features int) (*gatherer, compute.Matrix[float64]) {
	t.Helper()
	random, data := rand.New(rand.NewPCG(3, 4)), table.Table{Values: compute.NewMatrix[float64](rows, features)}
	for i := range rows {
		data.Labels = append(data.Labels, fmt.Sprint("d", i/20))
		centre := rand.New(rand.NewPCG(uint64(i/20), 0))
		for j := range features {
			data.Values.Row(i)[j] = centre.NormFloat64() + random.NormFloat64()
		}
	}
	for j := range features {
		data.Columns = append(data.Columns, fmt.Sprint("f", j))
	}
	m, err := model.Train(t.Context(), nil, dataset.Set{Table: &data}, model.Options{Classifier: classify.Options{Method: classify.KNN}})
	if err != nil {
		t.Fatal(err)
	}
	for i := range data.Values.Data {
		data.Values.Data[i] += random.NormFloat64()
	}
	return &gatherer{model: m, threads: make(chan struct{}, 2)}, data.Values
}

type matcher func(context.Context, *compute.Machine, []model.Match, compute.Matrix[float64]) error

// crowd matches each row as a request of its own, from 64 clients.
func crowd(t testing.TB, g *gatherer, match matcher, x compute.Matrix[float64]) []model.Match {
	var clients sync.WaitGroup
	var next atomic.Int64
	matches := make([]model.Match, x.Rows)
	for range 64 {
		clients.Go(func() {
			for i := int(next.Add(1) - 1); i < x.Rows; i = int(next.Add(1) - 1) {
				g.threads <- struct{}{}
				if err := match(t.Context(), g.machine.Serial(), matches[i:i+1], x.Slice(i, i+1)); err != nil {
					t.Error(err)
				}
				<-g.threads
			}
		})
	}
	clients.Wait()
	return matches
}

func TestGatheringChangesNoMatch(t *testing.T) {
	g, x := library(t, 600, 40)
	got, want := crowd(t, g, g.match, x), crowd(t, g, g.model.Match, x)
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("row %d: got %v, want %v", i, got[i], want[i])
		}
	}
}

func BenchmarkGathering(b *testing.B) {
	g, x := library(b, 20_000, 189)
	for name, match := range map[string]matcher{"alone": g.model.Match, "gathered": g.match} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				crowd(b, g, match, x.Slice(0, 1000))
			}
			b.ReportMetric(1000*float64(b.N)/b.Elapsed().Seconds(), "searches/s")
		})
	}
}
