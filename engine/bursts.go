package engine

import (
	"context"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
)

// Scan says how to read recordings. The zero value learns all from them, so
// they must not be streams.
type Scan struct {
	// Front, if set, leaves nothing to learn. Otherwise Cut says where bursts are.
	Front *Front
	Cut   burst.Cut
	// Failed, if set, is given the error of a recording that cannot be read to
	// its end. If it returns nil, the others are still read.
	Failed func(error) error
	model.Listener
}

// Burst is one transmission.
type Burst struct {
	// Recording is its recording's place in the list.
	Recording int
	model.Place
}

// Detect gives emit each burst of the recordings, in order and in flat memory.
// Without a Front, it learns anew wherever the rate or the centre frequency changes.
func Detect(ctx context.Context, m *Machine, recordings []Recording, s Scan, emit func(Burst) error) (err error) {
	first := 0
	scan := burst.Scan[[]model.Place]{
		Settings: burst.AsCut(s.Cut),
		Warn:     s.Warn,
		Add: func(_ int, places *[]model.Place, b *burst.Burst) error {
			*places = append(*places, model.Place{Start: b.Start, Length: b.Length, Device: b.Device})
			return nil
		},
		Emit: func(recording int, places *[]model.Place) error {
			for _, place := range *places {
				if err := emit(Burst{first + recording, place}); err != nil {
					return err
				}
			}
			*places = (*places)[:0]
			return nil
		},
		Done: func(recording int, err error) error {
			s.progress("detecting", first+recording+1, len(recordings))
			return s.failed(ctx, err)
		},
	}
	if s.Front != nil {
		scan.Settings = s.Front.Bursts
	}
	if s.Front != nil || s.Cut != burst.Auto && s.Cut != burst.Detect {
		return scan.Run(ctx, m, recordings)
	}
	for first < len(recordings) {
		alike := tunedAlike(m, recordings[first:])
		scan.Settings, err = learnFromSound(ctx, m, alike, func(sound []Recording) (burst.Settings, error) { return burst.Learn(ctx, m, sound, s.Cut) })
		if err == nil {
			err = scan.Run(ctx, m, alike)
		} else {
			err = s.failed(ctx, err)
		}
		if err != nil {
			return err
		}
		first += len(alike)
	}
	return nil
}

// tunedAlike returns the first recordings, as far as they have one rate and centre frequency.
func tunedAlike(m *Machine, recordings []Recording) []Recording {
	tuningOf := func(r Recording) (t burst.Tuning) {
		if reader, err := r.Source.Open(m.Kernels()); err == nil { // a fault shows when it is opened again
			t = burst.Tuning{RateHz: reader.Info().RateHz, CenterHz: reader.Info().CenterHz}
			reader.Close()
		}
		return t
	}
	tuning := tuningOf(recordings[0])
	if other := slices.IndexFunc(recordings, func(r Recording) bool { return tuningOf(r) != tuning }); other > 0 {
		return recordings[:other]
	}
	return recordings
}

// Extract gives emit each burst with its fingerprint, in order and in flat
// memory. The values are good until emit returns, and the Front's Plan names
// them. A burst that has no fingerprint comes with NaN values and an Err.
func Extract(ctx context.Context, m *Machine, recordings []Recording, s Scan, emit func(Burst, []float64) error) (err error) {
	if s.Front == nil {
		if s.Front, err = LearnFront(ctx, m, recordings, s.Cut, fingerprint.Recipe{}); err != nil {
			return err
		}
	}
	// Front.Extract ends at a damaged recording, so it is called again for those after it.
	for first, ended := 0, 0; first < len(recordings); first = ended {
		var emitErr error
		listener := model.Listener{Warn: s.Warn, Progress: func(stage string, done, _ int) {
			ended = first + done
			s.progress(stage, ended, len(recordings))
		}}
		err := s.Front.Extract(ctx, m, recordings[first:], listener, func(recording int, batch *model.Fingerprints) error {
			for i := 0; i < len(batch.Places) && emitErr == nil; i++ {
				emitErr = emit(Burst{first + recording, batch.Places[i]}, batch.X.Row(i))
			}
			return emitErr
		})
		if emitErr != nil {
			return emitErr
		}
		if err := s.failed(ctx, err); err != nil {
			return err
		}
	}
	return nil
}

func (s Scan) failed(ctx context.Context, err error) error {
	if err == nil || s.Failed == nil || compute.EndsRun(ctx, err) {
		return err
	}
	return s.Failed(err)
}

func (s Scan) progress(stage string, done, total int) {
	if s.Progress != nil {
		s.Progress(stage, done, total)
	}
}
