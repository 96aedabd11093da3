package evaluate

import (
	"context"
	"fmt"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/report"
)

const (
	// The histograms pool a few recordings of a few devices.
	histogramDevices    = 7
	histogramRecordings = 32
	histogramBins       = 50
)

// pictures show the data as the models that were trained on all of it see it.
type pictures struct {
	signal []report.Block
	spaces [][]report.Block // for each method
}

func (s *study) takePictures(ctx context.Context) (*pictures, error) {
	p, tested := &pictures{}, s.tested()
	caption := "The points are test data."
	if isEmpty(s.Test) {
		caption = "The relevances were learned from these points, which flatters them."
	}
	for _, taught := range s.full {
		e, err := newExam(ctx, s.machine, taught.Front(), tested, nil)
		if err != nil {
			return nil, err
		}
		p.spaces = append(p.spaces, drawSpace(taught, e, caption))
	}
	if tested.Table != nil {
		return p, nil
	}
	// A method that describes a region has more to show.
	shown := max(slices.IndexFunc(s.full, func(m *model.Model) bool { return m.Front().Plan.UsesRegion() }), 0)
	front := s.full[shown].Front()
	for _, r := range tested.Recordings {
		plots, labelled, err := drawRecording(ctx, s.machine, front, r)
		if err != nil {
			return nil, err
		} else if labelled {
			p.signal = plots
			break
		}
	}
	histograms, err := drawHistograms(ctx, s.machine, *front, tested)
	p.signal = append(p.signal, histograms...)
	return p, err
}

// drawHistograms shows each device's natural measure, over the region of a front.
func drawHistograms(ctx context.Context, m *compute.Machine, front model.Front, set dataset.Set) ([]report.Block, error) {
	front.Plan.Features, front.Plan.Histogram.Bins = fingerprint.WithHistogram, histogramBins
	plot, devices := naturalMeasure(&front), set.Devices()
	if len(devices) > histogramDevices {
		plot.Caption += fmt.Sprintf(" The first %d of %d devices.", histogramDevices, len(devices))
	}
	for _, device := range devices[:min(len(devices), histogramDevices)] {
		own := withDevices(set, func(name string) bool { return name == device })
		e, err := recordedExam(ctx, m, &front, dsp.Spread(own.Recordings, histogramRecordings), nil)
		if err != nil {
			return nil, err
		}
		measured := measuredRows(e.x)
		if measured != nil {
			plot.Series = append(plot.Series, report.Histogram{Name: device, Counts: dsp.SumCounts(measured, e.x.Cols, e.x.Row)})
		}
	}
	if plot.Series == nil {
		return nil, nil
	}
	return []report.Block{plot}, nil
}

func naturalMeasure(front *model.Front) report.Histograms {
	return report.Histograms{
		Title: "Natural measure", X: report.Axis{Title: "Amplitude, from each burst's least to its greatest"},
		Caption: fmt.Sprintf("Each device's pooled histogram of the region (%s).", front.Plan.Region),
	}
}
