package model

import (
	"context"
	"os"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels/cuda"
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

// add begins a burst's row, and finish completes the rows.
func (f *Fingerprints) add(batcher *fingerprint.Batcher, b *burst.Burst) {
	f.Places = append(f.Places, Place{b.Start, b.Length, b.Device, batcher.Add(&f.X, b)})
}

func (f *Fingerprints) finish(ctx context.Context, batcher *fingerprint.Batcher, search cuda.Search) ([]cuda.Neighbour, error) {
	return batcher.Finish(ctx, f.X, search, func(row int, cause error) { f.Places[row].Err = cause })
}

func (f *Fingerprints) reset() { f.Places, f.X.Rows, f.X.Data = f.Places[:0], 0, f.X.Data[:0] }

// batchers returns one for each thread, and whether they want stored samples.
func (f *Front) batchers(m *compute.Machine, recordings []dataset.Recording) ([]*fingerprint.Batcher, bool) {
	return fingerprint.NewBatchers(m, &f.Plan, func() (samples float64, _ int) {
		const sampleBytes = 4 // the most that integers take
		for _, path := range slices.Compact(lists.Map(recordings, func(r dataset.Recording) string { return r.Source.Path })) {
			if file, err := os.Stat(path); err == nil {
				samples += float64(file.Size()) / sampleBytes
			}
		}
		return samples, len(recordings)
	})
}

// Extract gives emit the fingerprints of every burst, in order and in flat
// memory, with the recording's place in the list. They are good until it returns.
func (f *Front) Extract(ctx context.Context, m *compute.Machine, recordings []dataset.Recording, l Listener, emit func(recording int, batch *Fingerprints) error) error {
	batchers, keepStored := f.batchers(m, recordings)
	scan := burst.Scan[Fingerprints]{
		Settings:   f.Bursts,
		Warn:       l.Warn,
		KeepStored: keepStored,
		Add: func(worker int, batch *Fingerprints, b *burst.Burst) error {
			batch.add(batchers[worker], b)
			return nil
		},
		Close: func(worker int, batch *Fingerprints) error {
			_, err := batch.finish(ctx, batchers[worker], cuda.Search{})
			return err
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
