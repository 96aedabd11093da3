package model

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/internal/lists"
)

// example is a labelled fingerprint. A device's examples are kept in time order.
type example struct {
	device    int
	recording int
	group     int // the recording or session that a split keeps whole
	// copies holds the fingerprint, then that of the same burst under each stress.
	copies    [][]float64
	levelDB   float64
	clipped   bool
	row       bool         // of an array, which does not say what was recorded together
	inSession bool         // its group has a name
	head      *burst.Burst // kept while the shared region may have to shrink
}

func (e example) values() []float64 { return e.copies[0] }

func take[T any](items []T, places []int) []T {
	taken := make([]T, len(places))
	for i, place := range places {
		taken[i] = items[place]
	}
	return taken
}

func byDevice(examples []example, devices int) [][]example {
	own := make([][]example, devices)
	for _, e := range examples {
		own[e.device] = append(own[e.device], e)
	}
	return own
}

// thin keeps at most some evenly spread examples of each device.
func thin(examples []example, devices, most int) (kept []example) {
	for _, own := range byDevice(examples, devices) {
		kept = append(kept, dsp.Spread(own, most)...)
	}
	return kept
}

// project returns the examples with only some of their columns.
func project(examples []example, columns []int) []example {
	if len(columns) == len(examples[0].values()) {
		return examples
	}
	return lists.Map(examples, func(e example) example {
		e.copies = lists.Map(e.copies, func(row []float64) []float64 { return take(row, columns) })
		return e
	})
}

// stack returns every copy of every example, one a row.
func stack(examples []example) compute.Matrix[float64] {
	width, copies := len(examples[0].values()), len(examples[0].copies)
	x := compute.Matrix[float64]{Cols: width, Data: make([]float64, 0, len(examples)*copies*width)}
	for _, e := range examples {
		for _, row := range e.copies {
			x.Append(row)
		}
	}
	return x
}

// column returns the values that some examples have of one feature.
func column(examples []example, j int) []float64 {
	return slices.DeleteFunc(lists.Map(examples, func(e example) float64 { return e.values()[j] }), math.IsNaN)
}

// sieve keeps an even sample of a stream, of between half of its size and all of it.
type sieve[T any] struct {
	size          int
	kept          []T
	seen, skipped int // it keeps one item in 1<<skipped
}

// wants counts an item, and reports whether to keep it.
func (s *sieve[T]) wants() bool {
	s.seen++
	return (s.seen-1)%(1<<s.skipped) == 0
}

func (s *sieve[T]) keep(item T) {
	if s.kept = append(s.kept, item); len(s.kept) < s.size {
		return
	}
	half := (len(s.kept) + 1) / 2
	for i := range half {
		s.kept[i] = s.kept[2*i]
	}
	clear(s.kept[half:])
	s.kept, s.skipped = s.kept[:half], s.skipped+1
}

// pooled adds up each run of a device's consecutive histograms.
func pooled(examples []example, devices, size int) (pools []example) {
	for _, own := range byDevice(examples, devices) {
		for run, sum := range dsp.Pools(own, size, example.values) {
			if pool := run[0]; len(run) == size || len(own) < size {
				pool.copies = [][]float64{sum}
				pools = append(pools, pool)
			}
		}
	}
	return pools
}
