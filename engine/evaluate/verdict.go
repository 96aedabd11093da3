package evaluate

import (
	"context"
	"errors"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/report"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/internal/words"
)

const (
	// judged is the legend's name for the bursts that a verdict is on.
	judged = "this recording"
	// judgedBursts is how many of a recording's first bursts are drawn among the devices.
	judgedBursts = 50
)

// DrawModel plots the fingerprints that a model keeps, and its features' relevances.
func DrawModel(taught *model.Model) []report.Block {
	plots, s := amongDevices(taught, compute.Matrix[float64]{}), taught.Summary()
	if len(s.Devices) > 1 && s.Method != model.KLD {
		plots = append(plots, report.Relevances{Title: "Relevance", Features: taught.Columns(), Weights: s.Relevances})
	}
	return plots
}

var errJudged = errors.New("enough bursts were judged")

// DrawVerdict shows why a recording gets its verdict: how far its first bursts are
// from each device, and where they lie among them. The model must have a Front.
func DrawVerdict(ctx context.Context, m *compute.Machine, taught *model.Model, r dataset.Recording) ([]report.Block, error) {
	x := compute.Matrix[float64]{Cols: len(taught.Columns())}
	err := taught.Front().Extract(ctx, m, []dataset.Recording{r}, model.Listener{}, func(_ int, batch *model.Fingerprints) error {
		for _, i := range measuredRows(batch.X) {
			if x.Append(batch.X.Row(i)); x.Rows == judgedBursts {
				return errJudged
			}
		}
		return nil
	})
	if err = ignoring(errJudged, err); err != nil || x.Rows == 0 {
		return nil, err
	}
	plot := report.Scores{Title: "Distance from each device", Devices: taught.Devices()}
	claims := compute.NewMatrix[float64](x.Rows, len(plot.Devices))
	if err := taught.Claims(ctx, m, claims, x); err != nil {
		return nil, err
	}
	plot.Scores = lists.Map(lists.Sequence(claims.Cols), func(d int) float64 { return dsp.Quantile(column(claims, d), 0.5-1e-9) })
	plot.Caption = "The median of " + words.Counted(x.Rows, "burst") + ". Only the nearest device can be within the limit."
	return append([]report.Block{plot}, amongDevices(taught, x)...), nil
}

// amongDevices plots some fingerprints beside those that the model keeps.
func amongDevices(taught *model.Model, others compute.Matrix[float64]) []report.Block {
	kept, senders := taught.Kept()
	if taught.Summary().Method == model.KLD && taught.Front() != nil {
		plot := naturalMeasure(taught.Front())
		if others.Rows > 0 {
			plot.Series = append(plot.Series, report.Histogram{Name: judged, Counts: dsp.SumCounts(lists.Sequence(others.Rows), others.Cols, others.Row)})
		}
		for _, device := range taught.Devices() {
			own := where(lists.Sequence(kept.Rows), func(i int) bool { return senders[i] == device })
			plot.Series = append(plot.Series, report.Histogram{Name: device, Counts: dsp.SumCounts(own, kept.Cols, kept.Row)})
		}
		return []report.Block{plot}
	}
	rows := dsp.Spread(lists.Sequence(kept.Rows), drawnBursts)
	x := kept.Take(rows)
	x.Rows, x.Data = x.Rows+others.Rows, slices.Concat(x.Data, others.Data)
	plots := scatters(taught, x, lists.Map(rows, func(i int) string { return senders[i] }), "The devices' points are training data.")
	// Two features make the plainer plot, if they do most of the work.
	if shares := slices.Sorted(slices.Values(taught.Summary().Relevances)); len(plots) == 2 && shares[len(shares)-1]+shares[len(shares)-2] < 0.5 {
		return plots[1:]
	}
	return plots[:min(len(plots), 1)]
}
