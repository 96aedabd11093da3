package engine

import (
	"context"
	"errors"
	"io"
	"iter"

	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/recording"
)

// Verdict is the answer for a burst or a whole recording.
type Verdict = model.Verdict

// Identify names the sender of each burst in r, which holds a recording in any
// format. A live stream's verdicts come as its bursts end. The name may give the
// samples' type and tuning, as g001_433.92M_250k.cu8 does. An error is the last item.
func Identify(ctx context.Context, m *Machine, devices *Model, name string, r io.Reader, h Hints) iter.Seq2[Verdict, error] {
	return func(yield func(Verdict, error) bool) {
		inputs, err := inputsOf(name, r, h)
		if err == nil {
			err = devices.Identify(ctx, m, inputs, model.Query{Listener: model.Listener{Warn: h.Warn}}, func(v Verdict) error {
				if !yield(v, nil) {
					return errStopped
				}
				return nil
			})
		}
		if err != nil && !errors.Is(err, errStopped) {
			yield(Verdict{}, err)
		}
	}
}

var errStopped = errors.New("the loop has ended")

// Verify judges the claim that one device sent the whole recording in r. Silence
// is rejected, and so is a stranger's burst among the owner's.
func Verify(ctx context.Context, m *Machine, devices *Model, claim, name string, r io.Reader, h Hints) (verdict Verdict, err error) {
	inputs, err := inputsOf(name, r, h)
	if err != nil {
		return verdict, err
	}
	err = devices.Verify(ctx, m, inputs, claim, model.Query{PerFile: true, Listener: model.Listener{Warn: h.Warn}}, func(v Verdict) error {
		verdict = v
		return nil
	})
	return verdict, err
}

func inputsOf(name string, r io.Reader, h Hints) ([]dataset.Input, error) {
	source, err := recording.FromReader(name, r, h)
	return []dataset.Input{{Recording: Recording{Source: source}}}, err
}
