package evaluate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/report"
)

const (
	// A waveform shows a recording's first bursts, and the silence around them.
	shownBursts  = 12
	shownSilence = 1 << 17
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
		var err error
		if p.signal, err = drawRecording(ctx, s.machine, front, r); err != nil {
			return nil, err
		} else if p.signal != nil {
			break
		}
	}
	histograms, err := drawHistograms(ctx, s.machine, *front, tested)
	p.signal = append(p.signal, histograms...)
	return p, err
}

var errEnough = errors.New("enough")

// drawRecording shows the bursts of a recording, and one of them close up. It returns nil if there is none.
func drawRecording(ctx context.Context, m *compute.Machine, front *model.Front, r dataset.Recording) ([]report.Block, error) {
	// A report is passed around, so it holds no full path.
	wide := report.Waveform{Title: "Bursts in " + filepath.Join(filepath.Base(filepath.Dir(r.Source.Name)), filepath.Base(r.Source.Name))}
	cutter, extractor := burst.Cutter{Settings: front.Bursts, Tier: m.Kernels()}, fingerprint.NewExtractor(m.Kernels(), &front.Plan)
	var near *report.Waveform
	var loudest float32
	var padded bool // the recording holds more than its burst
	err := cutter.Each(ctx, r, func(b *burst.Burst) error {
		wide.Bursts = append(wide.Bursts, report.Span{Start: b.Start, Length: b.Length})
		if padded = len(b.Samples) > len(b.Body()); extractor.Extract(make([]float64, extractor.Len()), b) == nil {
			from, to := regionOf(&front.Plan, b)
			scale := float64(b.Length) / float64(b.To-b.From) // the burst may have been resampled
			wide.Regions = append(wide.Regions, report.Span{Start: b.Start + int64(scale*float64(from-b.From)), Length: int64(scale * float64(to-from))})
			if level := burst.Level(b.Body(), b.DC); b.Device != "" && level > loudest {
				near, loudest = drawBurst(front, b), level
			}
		}
		if len(wide.Bursts) == shownBursts {
			return errEnough
		}
		return nil
	})
	cut := errors.Is(err, errEnough)
	if near == nil || err != nil && !cut {
		return nil, ignoring(errEnough, err)
	}
	last, after := wide.Bursts[len(wide.Bursts)-1], int64(shownSilence)
	if cut {
		wide.Caption, after = fmt.Sprintf("The first %d bursts.", shownBursts), 0
	}
	wide.First = max(wide.Bursts[0].Start-shownSilence, 0)
	err = trace(&wide, m, r, last.Start+last.Length+after)
	if err != nil || len(wide.Bursts) == 1 && !padded {
		return []report.Block{*near}, err
	}
	return []report.Block{wide, *near}, nil
}

func ignoring(harmless, err error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}

// regionOf returns the samples that a burst's fingerprint describes.
func regionOf(p *fingerprint.Plan, b *burst.Burst) (from, to int) {
	if p.UsesRegion() || len(p.Signal.Reference) > 0 {
		return p.Locate(b)
	}
	return b.From, b.To
}

func drawBurst(front *model.Front, b *burst.Burst) *report.Waveform {
	from, to := regionOf(&front.Plan, b)
	w := &report.Waveform{
		Title: "A burst of " + b.Device, RateHz: front.Bursts.Tuning.RateHz, First: int64(-b.From),
		Bursts: []report.Span{{Length: int64(b.To - b.From)}}, Regions: []report.Span{{Start: int64(from - b.From), Length: int64(to - from)}},
	}
	if plan := &front.Plan; plan.Features.Has(fingerprint.WithTraits) && plan.Signal.Keyed() {
		w.Caption = "Traits are measured over the whole burst, whatever bits it holds."
	}
	// A short region would vanish beside the whole of a long burst.
	w.Envelope.Add(b.Samples[:min(len(b.Samples), to+8*(to-from))])
	return w
}

// trace draws a recording from the waveform's first sample up to another, or to its end.
func trace(w *report.Waveform, m *compute.Machine, r dataset.Recording, end int64) error {
	reader, err := r.Source.Open(m.Kernels())
	if err != nil {
		return err
	}
	defer reader.Close()
	w.RateHz, err = reader.Info().RateHz, reader.SeekSample(w.First)
	block := make([]complex64, 1<<14)
	for at, n := w.First, 0; at < end && err == nil; at += int64(n) {
		n, err = reader.Read(block[:min(int64(len(block)), end-at)])
		w.Envelope.Add(block[:n])
	}
	return ignoring(io.EOF, err)
}

// drawHistograms shows each device's natural measure, over the region of a front.
func drawHistograms(ctx context.Context, m *compute.Machine, front model.Front, set dataset.Set) ([]report.Block, error) {
	front.Plan.Features, front.Plan.Histogram.Bins = fingerprint.WithHistogram, histogramBins
	plot := report.Histograms{
		Title: "Natural measure", X: report.Axis{Title: "Amplitude, from each burst's least to its greatest"},
		Caption: fmt.Sprintf("Each device's pooled histogram of the region (%s).", front.Plan.Region),
	}
	devices := set.Devices()
	if len(devices) > histogramDevices {
		plot.Caption += fmt.Sprintf(" The first %d of %d devices.", histogramDevices, len(devices))
	}
	for _, device := range devices[:min(len(devices), histogramDevices)] {
		own := withDevices(set, func(name string) bool { return name == device })
		e, err := recordedExam(ctx, m, &front, dsp.Spread(own.Recordings, histogramRecordings), nil)
		if err != nil {
			return nil, err
		}
		measured := where(sequence(e.x.Rows), func(i int) bool { return isMeasured(e.x.Row(i)) })
		if measured != nil {
			plot.Series = append(plot.Series, report.Histogram{Name: device, Counts: sumOf(e.x, measured)})
		}
	}
	if plot.Series == nil {
		return nil, nil
	}
	return []report.Block{plot}, nil
}
