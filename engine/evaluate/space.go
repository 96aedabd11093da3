package evaluate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/report"
	"github.com/rfprint/rfprint/internal/lists"
)

const (
	drawnBursts = 2000
	// projectedFeatures is how many of the most relevant make the principal axes.
	projectedFeatures = 48
	// leastWeight is spread over them, so that one dominant feature leaves a second axis.
	leastWeight = 0.05
)

// drawSpace shows where a model puts the bursts of an exam.
func drawSpace(taught *model.Model, e *exam, caption string) []report.Block {
	rows := dsp.Spread(measuredRows(e.x), drawnBursts)
	return scatters(taught, e.x.Take(rows), lists.Map(rows, func(i int) string { return e.questions[i].device }), caption)
}

func measuredRows(x compute.Matrix[float64]) []int {
	return where(lists.Sequence(x.Rows), func(i int) bool { return dsp.IsMeasured(x.Row(i)) })
}

// scatters plots fingerprints by their senders. Those past the last sender are ringed.
func scatters(taught *model.Model, x compute.Matrix[float64], senders []string, caption string) (plots []report.Block) {
	if len(senders) < 3 {
		return nil
	}
	add := func(s report.Scatter, across, up []float64) {
		if s.Devices = clouds(senders, across, up); x.Rows > len(senders) {
			s.Marked = report.Series{Name: judged, X: across[len(senders):], Y: up[len(senders):]}
		}
		plots = append(plots, s)
	}
	relevances := taught.Summary().Relevances
	order := descending(relevances)
	across, acrossAxis := feature(taught, x, order[0])
	up, upAxis := lists.Map(lists.Sequence(x.Rows), func(i int) float64 { return float64(i) }), report.Axis{Title: "Place in the data"}
	if len(order) > 1 {
		up, upAxis = feature(taught, x, order[1])
	}
	if add(report.Scatter{Title: "The most relevant features", Caption: caption, X: acrossAxis, Y: upAxis}, across, up); len(order) < 3 {
		return plots
	}
	across, up = principalAxes(x, order[:min(len(order), projectedFeatures)], relevances)
	add(report.Scatter{
		Title: "Fingerprint space", X: report.Axis{Title: "First principal axis"}, Y: report.Axis{Title: "Second principal axis"},
		Caption: "Features are standardised, and weighted by their relevance. " + caption,
	}, across, up)
	return plots
}

func column(x compute.Matrix[float64], j int) []float64 {
	return lists.Map(lists.Sequence(x.Rows), func(i int) float64 { return x.Row(i)[j] })
}

// feature returns a column and its axis. The carrier is in kilohertz where the rate is known, and the clock in ppm.
func feature(taught *model.Model, x compute.Matrix[float64], j int) ([]float64, report.Axis) {
	values, front := column(x, j), taught.Front()
	if front != nil && taught.Columns()[j] == "clock" {
		middle := dsp.Median(where(values, func(v float64) bool { return !math.IsNaN(v) }))
		return lists.Map(values, func(logPeriod float64) float64 { return 1e6 * math.Expm1(middle-logPeriod) }), report.Axis{Title: "clock (ppm from the median)"}
	}
	if j > 0 || front == nil || !front.Plan.Features.Has(fingerprint.WithTraits) {
		return values, report.Axis{Title: taught.Columns()[j]}
	}
	if rateHz := front.Bursts.Tuning.RateHz; rateHz > 0 {
		return lists.Map(values, func(v float64) float64 { return v * rateHz / (2e3 * math.Pi) }), report.Axis{Title: "carrier (kHz from the centre)"}
	}
	return values, report.Axis{Title: "carrier (radians a sample)"}
}

func clouds(senders []string, across, up []float64) []report.Series {
	devices := slices.Compact(slices.Sorted(slices.Values(senders)))
	series := lists.Map(devices, func(name string) report.Series { return report.Series{Name: name} })
	for i, sender := range senders {
		s := &series[lists.Place(devices, sender)]
		s.X, s.Y = append(s.X, across[i]), append(s.Y, up[i])
	}
	return series
}

// principalAxes projects some features on the two directions in which they vary most.
func principalAxes(x compute.Matrix[float64], features []int, relevances []float64) (first, second []float64) {
	z := mat.NewDense(x.Rows, len(features), nil)
	for k, j := range features {
		values := column(x, j)
		present := where(values, func(v float64) bool { return !math.IsNaN(v) })
		// Quantiles and a clamp keep a few stray bursts from taking an axis to themselves.
		centre, spread := dsp.Quantile(present, 0.5), (dsp.Quantile(present, 0.9)-dsp.Quantile(present, 0.1))/2.56
		for i, v := range values {
			if spread > 0 && !math.IsNaN(v) {
				z.Set(i, k, min(max((v-centre)/spread, -4), 4)*math.Sqrt(relevances[j]+leastWeight/float64(len(features))))
			}
		}
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, z, nil)
	var projected mat.Dense
	projected.Mul(dsp.LeadingAxes(&covariance, 2), z.T())
	return projected.RawRowView(0), projected.RawRowView(1)
}
