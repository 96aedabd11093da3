package engine

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
)

// Front is all that turns a recording into fingerprints. A model has one.
type Front = model.Front

// LearnFront finds how to fingerprint recordings, which need no labels. It
// learns from those that can be read; Extract reports the others.
func LearnFront(ctx context.Context, m *Machine, recordings []Recording, cut burst.Cut, recipe fingerprint.Recipe) (*Front, error) {
	return learnFromSound(ctx, m, recordings, func(sound []Recording) (*Front, error) { return model.LearnFront(ctx, m, sound, cut, recipe) })
}

// learnFromSound looks for damaged recordings only after a failure, since that reads all of each.
func learnFromSound[T any](ctx context.Context, m *Machine, recordings []Recording, learn func([]Recording) (T, error)) (T, error) {
	learned, err := learn(recordings)
	if err == nil {
		return learned, nil
	}
	sound := slices.DeleteFunc(slices.Clone(recordings), func(r Recording) bool { return !readsToItsEnd(ctx, m, r) })
	if len(sound) == 0 || len(sound) == len(recordings) {
		return learned, err
	}
	return learn(sound)
}

func readsToItsEnd(ctx context.Context, m *Machine, r Recording) bool {
	reader, err := r.Source.Open(m.Kernels())
	if err != nil {
		return false
	}
	defer reader.Close()
	for block := make([]complex64, 4096); err == nil && ctx.Err() == nil; {
		_, err = reader.Read(block)
	}
	return errors.Is(err, io.EOF)
}
