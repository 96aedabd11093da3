package engine

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/model"
)

type (
	// Model is all that is needed to go from samples to a verdict. Its Save and Write store it.
	Model = model.Model
	// Options are choices for training. The zero value learns them all from the data.
	Options = model.Options
	// Change lists devices to add, renew and remove.
	Change = model.Change
	// Machine is a choice of back end and threads, from [compute.New].
	Machine = compute.Machine
)

// Train learns a model. Its Summary gives the accuracy on held-out recordings,
// and the reasons to doubt it.
func Train(ctx context.Context, m *Machine, data Data, o Options) (*Model, error) {
	return model.Train(ctx, m, data, o)
}

// Enroll returns a model with other devices, without needing the old recordings.
func Enroll(ctx context.Context, m *Machine, old *Model, change Change) (*Model, error) {
	return old.Enroll(ctx, m, change)
}

// Load reads and checks a saved model. The name is for messages. If it was
// trained with a distance of your own, pass that too.
func Load(name string, r io.Reader, own ...classify.Distance) (*Model, error) {
	const headerBytes = 256 << 20
	saved, err := io.ReadAll(io.LimitReader(r, model.MaxBytes+headerBytes))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return model.Read(name, bytes.NewReader(saved), int64(len(saved)), own...)
}
