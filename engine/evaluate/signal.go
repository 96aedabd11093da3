package evaluate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/report"
)

// A waveform shows a recording's first bursts, and the silence around them.
const (
	shownBursts  = 12
	shownSilence = 1 << 17
	shownSamples = 1 << 22
)

// DrawRecording plots the waveform and spectrogram of a recording's first bursts,
// and of its loudest one close up, with the regions that a front fingerprints.
func DrawRecording(ctx context.Context, m *compute.Machine, front *model.Front, r dataset.Recording) ([]report.Block, error) {
	plots, _, err := drawRecording(ctx, m, front, r)
	return plots, err
}

// drawRecording also reports whether the burst that is close up has a device.
func drawRecording(ctx context.Context, m *compute.Machine, front *model.Front, r dataset.Recording) (plots []report.Block, labelled bool, err error) {
	// A report is passed around, so it holds no full path.
	wide := report.Waveform{Title: "Bursts in " + filepath.Join(filepath.Base(filepath.Dir(r.Source.Name)), filepath.Base(r.Source.Name))}
	cutter, extractor := burst.Cutter{Settings: front.Bursts, Tier: m.Kernels()}, fingerprint.NewExtractor(m.Kernels(), &front.Plan)
	var near *burst.Burst
	var loudest float32
	err = cutter.Each(ctx, r, func(b *burst.Burst) error {
		wide.Bursts = append(wide.Bursts, report.Span{Start: b.Start, Length: b.Length})
		if extractor.Extract(make([]float64, extractor.Len()), b) == nil {
			from, to := regionOf(&front.Plan, b)
			scale := float64(b.Length) / float64(b.To-b.From) // the burst may have been resampled
			wide.Regions = append(wide.Regions, report.Span{Start: b.Start + int64(scale*float64(from-b.From)), Length: int64(scale * float64(to-from))})
			if level, named := burst.Level(b.Body(), b.DC), b.Device != ""; named && !labelled || named == labelled && level > loudest {
				near, loudest, labelled = b.Clone(), level, named
			}
		}
		if len(wide.Bursts) == shownBursts {
			return burst.ErrEnough
		}
		return nil
	})
	if err != nil {
		return nil, false, err
	}
	if near != nil {
		if plots = append(plots, drawBurst(front, near)); len(wide.Bursts) == 1 && len(near.Samples) == len(near.Body()) {
			return plots, labelled, nil // the recording holds nothing else
		}
	}
	err = trace(&wide, m, r)
	return append([]report.Block{wide}, plots...), labelled, err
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

func drawBurst(front *model.Front, b *burst.Burst) report.Waveform {
	from, to := regionOf(&front.Plan, b)
	w := report.Waveform{
		Title: "One burst, close up", RateHz: front.Bursts.Tuning.RateHz, First: int64(-b.From),
		Bursts: []report.Span{{Length: int64(b.To - b.From)}}, Regions: []report.Span{{Start: int64(from - b.From), Length: int64(to - from)}},
	}
	if b.Device != "" {
		w.Title = "A burst of " + b.Device
	}
	if plan := &front.Plan; plan.Features.Has(fingerprint.WithTraits) && plan.Signal.Keyed() {
		w.Caption = "Traits are measured over the whole burst, whatever bits it holds."
	}
	// A short region would vanish beside the whole of a long burst.
	w.Show(b.Samples[:min(len(b.Samples), to+8*(to-from))])
	return w
}

// trace draws the stretch of a recording that holds a waveform's bursts, or else its beginning.
func trace(w *report.Waveform, m *compute.Machine, r dataset.Recording) error {
	reader, err := r.Source.Open(m.Kernels())
	if err != nil {
		return err
	}
	defer reader.Close()
	end := reader.Info().Samples
	if len(w.Bursts) == 0 {
		w.Caption = "No burst was found. "
	} else {
		last := w.Bursts[len(w.Bursts)-1]
		w.First, end = max(w.Bursts[0].Start-shownSilence, 0), min(end, last.Start+last.Length+shownSilence)
		if len(w.Bursts) == shownBursts {
			end = last.Start + last.Length
		}
	}
	samples := make([]complex64, min(max(end-w.First, 0), shownSamples))
	if all := reader.Info().Samples; int64(len(samples)) < all {
		w.Caption += fmt.Sprintf("Shows %d of the recording's %d samples.", len(samples), all)
	}
	if w.RateHz, err = reader.Info().RateHz, reader.SeekSample(w.First); err == nil {
		_, err = reader.Read(samples)
	}
	w.Show(samples)
	return ignoring(io.EOF, err)
}
