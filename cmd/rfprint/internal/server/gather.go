package server

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/model"
)

const (
	// slowSearch is how long a lone row's search must take for gathering to pay.
	slowSearch = 20 * time.Microsecond
	// enoughRows search as quickly, for each, as any number.
	enoughRows = 16
)

// gatherer joins the small searches of concurrent requests, so that a large
// model is read once for them all. It has no timer: a search waits only for the
// requests that are already waiting for a thread.
type gatherer struct {
	model   *model.Model
	machine *compute.Machine
	threads chan struct{}

	mutex sync.Mutex
	open  *gathering
}

// gathering is one joint search.
type gathering struct {
	x       compute.Matrix[float64]
	search  sync.Once
	matches []model.Match
	err     error
}

// searchesSlowly times a model on this machine. Gathering changes no verdict, so a wrong answer only costs time.
func searchesSlowly(m *model.Model, machine *compute.Machine) bool {
	x, best := compute.NewMatrix[float64](1, len(m.Columns())), time.Duration(math.MaxInt64)
	for range 5 {
		for i := range x.Data {
			x.Data[i] = 1
		}
		began := time.Now()
		_ = m.Match(context.Background(), machine.Serial(), make([]model.Match, 1), x) // a fault shows in requests
		best = min(best, time.Since(began))
	}
	return best > slowSearch
}

// match is Model.Match for a request that holds a thread.
func (g *gatherer) match(ctx context.Context, machine *compute.Machine, dst []model.Match, x compute.Matrix[float64]) error {
	if x.Rows >= enoughRows {
		return g.model.Match(ctx, machine, dst, x)
	}
	g.mutex.Lock()
	if g.open == nil {
		g.open = &gathering{x: compute.Matrix[float64]{Cols: x.Cols}}
	}
	all, first := g.open, g.open.x.Rows
	all.x.Rows, all.x.Data = first+x.Rows, append(all.x.Data, x.Data...)
	g.mutex.Unlock()

	// Going to the back of the line lets those in it add their rows.
	<-g.threads
	g.threads <- struct{}{}

	all.search.Do(func() {
		g.mutex.Lock()
		g.open = nil
		g.mutex.Unlock()
		// The other threads soon wait here too, so it takes them all; and no one client can end it.
		all.matches = make([]model.Match, all.x.Rows)
		all.err = g.model.Match(context.WithoutCancel(ctx), g.machine, all.matches, all.x)
	})
	copy(dst, all.matches[first:][:x.Rows])
	copy(x.Data, all.x.Data[first*x.Cols:]) // Match may have turned counts into shares
	return all.err
}
