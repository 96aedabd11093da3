package model

import (
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels/cuda"
)

// maxScore keeps a score finite.
const maxScore = 1e9

// Match is the device nearest to a fingerprint, by its number. Device is -1,
// and Score is NaN, if the fingerprint has no value.
type Match struct {
	Device int
	Score  float64
}

// Known reports whether the fingerprint is within the device's limit.
func (m Match) Known() bool { return m.Score <= 1 }

var classMatches = sync.Pool{New: func() any { return new([]classify.Match) }}

// Match scores fingerprints, one a row in the order of Columns, against their
// nearest devices. It turns a histogram's counts in x into shares, unless the
// method is KLD; so do Distances and Claims.
func (m *Model) Match(ctx context.Context, machine *compute.Machine, dst []Match, x compute.Matrix[float64]) error {
	return m.match(ctx, machine, dst, x, nil)
}

// match takes what a GPU has already found, if anything.
func (m *Model) match(ctx context.Context, machine *compute.Machine, dst []Match, x compute.Matrix[float64], found []cuda.Neighbour) (err error) {
	room := classMatches.Get().(*[]classify.Match)
	defer classMatches.Put(room)
	nearest := dsp.Resize(room, x.Rows)
	if err := m.prepare(x, len(dst)); err != nil {
		return err
	}
	if cuda.Built && found != nil {
		err = m.judge.classifier.(classify.Chained).Conclude(ctx, machine, nearest, x, found)
	} else {
		err = m.judge.classifier.Nearest(ctx, machine, nearest, x)
	}
	if err != nil {
		return err
	}
	for i, n := range nearest {
		if dst[i] = (Match{n.Class, math.NaN()}); n.Class >= 0 {
			dst[i].Score = m.score(x.Row(i), n.Class, n.Distance)
		}
	}
	return nil
}

// Distances fills dst, rows by devices, with the classifier's own distances.
func (m *Model) Distances(ctx context.Context, machine *compute.Machine, dst, x compute.Matrix[float64]) error {
	if err := m.prepare(x, dst.Rows); err != nil {
		return err
	}
	if dst.Cols != len(m.devices) {
		return fmt.Errorf("there is room for %d distances in a row, but the model has %d devices", dst.Cols, len(m.devices))
	}
	return m.judge.classifier.Distances(ctx, machine, dst, x)
}

// Claims fills dst, rows by devices, with the score of each row's claim to be each device.
func (m *Model) Claims(ctx context.Context, machine *compute.Machine, dst, x compute.Matrix[float64]) error {
	if err := m.Distances(ctx, machine, dst, x); err != nil {
		return err
	}
	for i := range x.Rows {
		row := dst.Row(i)
		nearest := least(row)
		shortest := row[nearest]
		for device, distance := range row {
			row[device] = m.claim(x.Row(i), device, distance, nearest, shortest)
		}
	}
	return nil
}

func (m *Model) prepare(x compute.Matrix[float64], room int) error {
	if x.Cols != len(m.columns) || room < x.Rows {
		return fmt.Errorf("cannot score %d rows of %d features into room for %d: the model has %d features", x.Rows, x.Cols, room, len(m.columns))
	}
	if m.method.Method != KLD && len(m.judge.histogram) > 0 {
		for i := range x.Rows {
			m.judge.normalise(x.Row(i))
		}
	}
	return nil
}

func (m *Model) score(x []float64, device int, distance float64) float64 {
	return min(m.judge.measure(x, device, distance).over(m.judge.bounds)/m.limit.value, maxScore)
}

// claim is the score, raised past the limit if another device is nearer.
func (m *Model) claim(x []float64, device int, distance float64, nearest int, shortest float64) float64 {
	if math.IsNaN(distance) {
		return math.NaN()
	}
	score := m.score(x, device, distance)
	if device == nearest {
		return score
	}
	// The excess shows how clear the rival's lead is, up to a whole limit.
	return max(score, 1.001+(distance-shortest)/max(distance+shortest, 1e-300))
}

// least returns the place of the first least value.
func least(x []float64) (place int) {
	for i, v := range x {
		if v < x[place] {
			place = i
		}
	}
	return place
}
