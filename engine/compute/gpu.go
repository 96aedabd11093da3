package compute

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/rfprint/rfprint/kernels/cuda"
)

// CUDA names the back end that gives a GPU all the work that has a kernel there.
const CUDA = "cuda"

// ErrGPUFailed ends the error of a card that fails under the back end CUDA. That is no
// fault of an input, so going on to the next would be in vain.
var ErrGPUFailed = errors.New("--backend auto would finish on the CPU")

// EndsRun reports whether an error is no fault of the input in hand, so that skipping it would not help.
func EndsRun(ctx context.Context, err error) bool {
	return ctx.Err() != nil || errors.Is(err, ErrGPUFailed)
}

// GPU says which card a Machine may use.
type GPU struct {
	// Number counts the cards from 0, as the driver does.
	Number int
	// Warn, if set, is told why the back end auto left the card for the CPU.
	Warn func(string)
}

// offload is a Machine's use of a card. Under auto the card is opened only once
// that would have paid, and any failure gives it up for good.
type offload struct {
	GPU
	required bool
	cores    int // that the process may use

	gainedNanos atomic.Int64 // by all the work that was worth offering
	givenUp     atomic.Bool
	checked     sync.Map // the kinds of work on which the card has agreed with the CPU
	runs        atomic.Int64
}

// Work estimates the cost of some work.
type Work struct {
	CoreNanos float64 // on one core of the CPU
	Screened  float64 // terms of float32 sums on a card
	Terms     float64 // of float64 sums there
	Bytes     float64 // to and from a card
	Waits     float64 // for a card, after the first
}

// What an H100 is taken to need. None of these has been measured.
const (
	openingNanos  = 1e9
	waitNanos     = 5e4
	screenedNanos = 1e-4
	termNanos     = 5e-4
	byteNanos     = 0.02
)

// WantsGPU reports whether some work should go to OnGPU. The CPU is credited with
// all its cores, so that the choice does not depend on the number of threads.
func (m *Machine) WantsGPU(w Work) bool {
	return cuda.Built && m.wantsGPU(w) // inlined, this drops the callers' GPU code from other builds
}

func (m *Machine) wantsGPU(w Work) bool {
	o := m.orDefault().offload
	switch {
	case o == nil || o.givenUp.Load():
		return false
	case o.required:
		return true
	}
	gain := w.CoreNanos/float64(o.cores) - (w.Waits+1)*waitNanos - w.Screened*screenedNanos - w.Terms*termNanos - w.Bytes*byteNanos
	if gain <= 0 || o.gainedNanos.Add(int64(gain)) <= openingNanos {
		return false
	}
	_, err := cuda.Open(o.Number)
	if err != nil {
		o.giveUp(err)
	}
	return err == nil
}

func (o *offload) giveUp(cause error) {
	if !o.givenUp.Swap(true) && !errors.Is(cause, cuda.ErrNoGPU) && o.Warn != nil {
		o.Warn(fmt.Sprintf("%v; finishing on the CPU", cause))
	}
}

// OnGPU does work for which WantsGPU was true. Until a kind of work has passed, agrees
// follows run, to compare a little of it with the CPU's. If OnGPU reports false there
// is no error, and the CPU must do the work.
func (m *Machine) OnGPU(ctx context.Context, kind string, run func(*cuda.Card) error, agrees func(*cuda.Card) bool) (bool, error) {
	o := m.offload
	if !cuda.Built || o.givenUp.Load() {
		return false, nil
	}
	err := o.try(kind, run, agrees)
	switch {
	case err == nil || ctx.Err() != nil:
		return true, ctx.Err()
	case o.required:
		return true, fmt.Errorf("%w; %w", err, ErrGPUFailed)
	}
	o.giveUp(err)
	return false, nil
}

func (o *offload) try(kind string, run func(*cuda.Card) error, agrees func(*cuda.Card) bool) error {
	card, err := cuda.Open(o.Number)
	if err != nil {
		return err
	}
	if err := run(card); err != nil {
		return fmt.Errorf("GPU %d failed in %s: %w", o.Number, kind, err)
	}
	if _, passed := o.checked.Load(kind); !passed && !agrees(card) {
		return fmt.Errorf("GPU %d disagrees with the CPU in %s", o.Number, kind)
	}
	o.checked.Store(kind, true)
	o.runs.Add(1)
	return nil
}

// GPURuns counts the times that OnGPU's work was done on a card.
func (m *Machine) GPURuns() int64 {
	if o := m.orDefault().offload; o != nil {
		return o.runs.Load()
	}
	return 0
}

// SpotCheck reports whether a few of n items, spread over them all, agree.
func SpotCheck(n int, agrees func(item int) bool) bool {
	const items = 8
	for item := n - 1; item >= 0; item -= (n + items - 1) / items {
		if !agrees(item) {
			return false
		}
	}
	return true
}
