package model

import (
	"fmt"
	"slices"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/words"
)

// Model names the radio behind a burst, or says that it is unknown.
type Model struct {
	front   *Front // nil if it was trained on a table
	columns []string
	devices []string // sorted
	pool    int
	method  classify.Options
	judge   judge
	limit   limit
	sample  []example // what Enroll starts from
	summary Summary
	// regionCautions come from the recordings, so Enroll cannot find them again.
	regionCautions []string
}

// Devices returns the enrolled devices' names, sorted. A device's number is its place here.
func (m *Model) Devices() []string { return slices.Clone(m.devices) }

// Columns returns the name of each feature.
func (m *Model) Columns() []string { return slices.Clone(m.columns) }

// Front returns how recordings become this model's fingerprints, or nil if it
// was trained on a table. Do not change it.
func (m *Model) Front() *Front { return m.front }

// Pool returns how many consecutive bursts share a verdict.
func (m *Model) Pool() int { return m.pool }

// Summary returns what training found.
func (m *Model) Summary() Summary { return m.summary }

// WithFalseReject returns the model with its limit moved, so that it refuses at
// most this share of bursts like those that it was trained on.
func (m *Model) WithFalseReject(rate float64) (*Model, error) {
	moved := *m
	moved.limit = newLimit(m.limit.heldOut, rate)
	return &moved, checkFalseReject(rate)
}

func (m *Model) device(name string) (int, error) {
	i, found := slices.BinarySearch(m.devices, table.CleanLabel(name))
	if !found {
		return 0, fmt.Errorf("no device named %q is enrolled; the model has %s", name, words.List(m.devices))
	}
	return i, nil
}

// Where a fingerprint with traits holds its carrier, and a keyed one its clock.
const (
	carrierColumn = iota
	clockColumn
)

// layout says what a fingerprint's columns are.
type layout struct {
	width      int
	traits     int       // the first columns
	keyed      bool      // the traits are measured over bits that may hold an id
	band       float64   // the signal's, in radians per sample
	bitEffects []float64 // for each trait
	histogram  []int     // counts, which a classifier takes as shares
}

func layoutOf(front *Front, width int) layout {
	if front == nil {
		return layout{width: width}
	}
	traits, s := len(front.Plan.Columns(fingerprint.WithTraits)), &front.Plan.Signal
	return layout{width, traits, traits > 0 && s.Keyed(), s.Band, s.BitEffects()[:traits], front.Plan.Columns(fingerprint.WithHistogram)}
}

// normalise turns a row's counts into shares, so that a burst's length does not name it.
func (l layout) normalise(row []float64) {
	var total float64
	for _, j := range l.histogram {
		total += row[j]
	}
	for _, j := range l.histogram {
		row[j] /= total
	}
}
