package engine

import (
	"context"

	"github.com/rfprint/rfprint/engine/evaluate"
)

type (
	// Experiment says what Evaluate measures. The zero value cross-validates the default model.
	Experiment = evaluate.Options
	// Evaluation is what Evaluate measured. Its Page is a report with plots.
	Evaluation = evaluate.Result
)

// Evaluate measures how well models name held-out recordings and refuse strangers.
func Evaluate(ctx context.Context, m *Machine, data Data, e Experiment) (*Evaluation, error) {
	return evaluate.Run(ctx, m, data, e)
}
