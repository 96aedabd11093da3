package model

import (
	"context"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
)

// Place is where a burst lies in its recording, in samples.
type Place struct {
	Start, Length int64
	// Device is the label that the recording gives the burst, if any.
	Device string
	// Err says why the burst has no fingerprint. Its row is then all NaN.
	Err error
}

// Fingerprints are those of some consecutive bursts of a recording, one a row.
type Fingerprints struct {
	Places []Place
	X      compute.Matrix[float64]
}

func (f *Fingerprints) add(e *fingerprint.Extractor, b *burst.Burst) {
	x := &f.X
	x.Rows, x.Cols, x.Data = x.Rows+1, e.Len(), slices.Grow(x.Data, e.Len())[:len(x.Data)+e.Len()]
	f.Places = append(f.Places, Place{b.Start, b.Length, b.Device, e.Extract(x.Row(x.Rows-1), b)})
}

func (f *Fingerprints) reset() { f.Places, f.X.Rows, f.X.Data = f.Places[:0], 0, f.X.Data[:0] }

func (f *Front) extractors(m *compute.Machine) []*fingerprint.Extractor {
	return each(sequence(m.Threads()), func(int) *fingerprint.Extractor { return fingerprint.NewExtractor(m.Kernels(), &f.Plan) })
}

// Extract gives emit the fingerprints of every burst, in order and in flat
// memory, with the recording's place in the list. They are good until it returns.
func (f *Front) Extract(ctx context.Context, m *compute.Machine, recordings []dataset.Recording, l Listener, emit func(recording int, batch *Fingerprints) error) error {
	extractors := f.extractors(m)
	scan := burst.Scan[Fingerprints]{
		Settings: f.Bursts,
		Warn:     l.Warn,
		Add: func(worker int, batch *Fingerprints, b *burst.Burst) error {
			batch.add(extractors[worker], b)
			return nil
		},
		Emit: func(recording int, batch *Fingerprints) error {
			defer batch.reset()
			return emit(recording, batch)
		},
		Done: func(recording int, err error) error {
			l.progress("measuring", recording+1, len(recordings))
			return err
		},
	}
	return scan.Run(ctx, m, recordings)
}
