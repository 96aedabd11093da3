package evaluate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/internal/lists"
)

// heard is a labelled burst on its way into an exam.
type heard struct {
	model.Place
	row     []float64
	loose   bool // a row of an array
	noisier bool
	level   float32 // if it was detected, before any noise is added
}

func recordedExam(ctx context.Context, m *compute.Machine, front *model.Front, recordings []dataset.Recording, added *noise) (*exam, error) {
	extractors, noisy := make([]*fingerprint.Extractor, m.Threads()), make([]burst.Burst, m.Threads())
	for i := range extractors {
		extractors[i] = fingerprint.NewExtractor(m.Kernels(), &front.Plan)
	}
	w := examWriter{exam: exam{x: compute.Matrix[float64]{Cols: extractors[0].Len()}}, files: lists.Numbering[origin]{}, trials: lists.Numbering[[2]int64]{}}
	var bursts []heard
	scan := burst.Scan[[]heard]{
		Settings: front.Bursts,
		Add: func(worker int, batch *[]heard, b *burst.Burst) error {
			if b.Device == "" {
				return nil
			}
			h := heard{Place: model.Place{Start: b.Start, Length: b.Length, Device: b.Device}, row: make([]float64, w.x.Cols), loose: b.Row}
			if !b.ReadyCut {
				h.level = burst.Level(b.Body(), b.DC)
			}
			if added != nil {
				b.CopyTo(&noisy[worker])
				b = &noisy[worker]
				h.noisier = !added.addTo(b)
			}
			h.Err = extractors[worker].Extract(h.row, b)
			*batch = append(*batch, h)
			return nil
		},
		Emit: func(_ int, batch *[]heard) error {
			bursts, *batch = append(bursts, *batch...), (*batch)[:0]
			return nil
		},
		Done: func(i int, err error) error {
			if err == nil {
				w.add(recordings[i], i, withoutBackground(recordings[i], bursts))
			}
			bursts = bursts[:0]
			return err
		},
	}
	return &w.exam, scan.Run(ctx, m, recordings)
}

// backgroundDB is how much fainter than its recording's strongest a burst must be for a folder's name not to label it.
const backgroundDB = 15

// withoutBackground goes by power alone, so no model has a say in what it is tested on.
func withoutBackground(r dataset.Recording, bursts []heard) []heard {
	if len(r.Marks)+len(r.Spans) > 0 || len(bursts) == 0 {
		return bursts
	}
	strongest := slices.MaxFunc(bursts, func(a, b heard) int { return cmp.Compare(a.level, b.level) }).level
	return slices.DeleteFunc(bursts, func(b heard) bool { return float64(b.level) < float64(strongest)*math.Pow(10, -backgroundDB/10.0) })
}

// examWriter numbers the recordings and trials of an exam.
type examWriter struct {
	exam
	files  lists.Numbering[origin]
	trials lists.Numbering[[2]int64]
}

// add asks about a recording's bursts, and about those that it should have had.
func (w *examWriter) add(r dataset.Recording, place int, bursts []heard) {
	file := w.files.Of(fileOrigin(r, place))
	for _, b := range bursts {
		recording, trial := file, [2]int64{int64(file), whole}
		if b.loose && len(bursts) > 1 && r.Session == "" {
			// Nothing says which of an array's rows were recorded together.
			recording, trial[1] = noRecording, b.Start
		}
		w.questions = append(w.questions, question{device: b.Device, session: r.Session, recording: recording, trial: w.trials.Of(trial), fault: b.Err, noisier: b.noisier})
		w.x.Append(b.row)
	}
	for _, device := range missedIn(r, bursts) {
		w.questions = append(w.questions, question{device: device, session: r.Session, recording: file, trial: w.trials.Of([2]int64{int64(file), whole}), missed: true})
		w.x.Append(slices.Repeat([]float64{math.NaN()}, w.x.Cols))
	}
}

// missedIn returns the device of each mark that no burst met. A device's
// recording in which nothing was found must have held at least one burst.
func missedIn(r dataset.Recording, bursts []heard) (devices []string) {
	if len(r.Marks)+len(r.Spans)+len(bursts) == 0 && r.Device != "" {
		return []string{r.Device}
	}
	for i, mark := range r.Marks {
		if r.To > 0 && (mark.Sample < r.From || mark.Sample >= r.To) {
			continue
		}
		for len(bursts) > 0 && bursts[0].Start+bursts[0].Length+mark.Slack < mark.Sample {
			bursts = bursts[1:]
		}
		alone, met := dataset.Recording{Marks: r.Marks[i : i+1]}, false
		for _, b := range bursts {
			if met = alone.DeviceAt(b.Start, b.Length) == b.Device; met || b.Start > mark.Sample+mark.Slack {
				break
			}
		}
		if !met {
			devices = append(devices, mark.Device)
		}
	}
	return devices
}
