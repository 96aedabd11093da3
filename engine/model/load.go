package model

import (
	"archive/zip"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
)

// ErrNotModel is wrapped by the error for a file that is no model at all.
var ErrNotModel = errors.New("this is not an rfprint model, or it is cut short")

// Load reads and checks a model's file. If it was trained with a distance of your own, pass that too.
func Load(path string, own ...classify.Distance) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return Read(path, file, info.Size(), own...)
}

// Read is Load for what Write wrote. The name is for messages.
func Read(name string, r io.ReaderAt, size int64, own ...classify.Distance) (*Model, error) {
	return read(name, r, size, true, own)
}

// ReadForScoring is Read without the training sample, which is most of a large
// model and is only checked against its checksums. The model has nothing for
// Kept, and cannot enrol or be written.
func ReadForScoring(name string, r io.ReaderAt, size int64, own ...classify.Distance) (*Model, error) {
	return read(name, r, size, false, own)
}

var errNoSample = errors.New("the model was read only for scoring; read it with Load or Read")

func read(name string, r io.ReaderAt, size int64, withSample bool, own []classify.Distance) (*Model, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; make one with rfprint train", name, ErrNotModel)
	}
	a := archiveReader{zip: archive, room: MaxBytes, checksums: map[string]uint32{}, withSample: withSample}
	h, err := a.header()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	m, err := a.model(h, own)
	if err == nil {
		err = a.checkDigest(h.Digest)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, damaged(err))
	}
	return m, nil
}

func damaged(cause error) error {
	return fmt.Errorf("the model is damaged: %w; restore it from a copy, or train it again", cause)
}

func (a *archiveReader) checkDigest(want string) error {
	got, err := digest(a.headerText, a.checksums)
	if err == nil && got != want {
		return errors.New("it was altered after it was saved")
	}
	return err
}

func (a *archiveReader) header() (h header, err error) {
	file, err := a.zip.Open(headerName)
	if errors.Is(err, fs.ErrNotExist) {
		return h, fmt.Errorf("%w: it has no %s", ErrNotModel, headerName)
	} else if err != nil {
		return h, damaged(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxHeaderBytes))
	if err != nil {
		return h, damaged(err)
	}
	a.headerText = text
	// A newer format may give any other key another shape, so the version is judged first.
	err = json.Unmarshal(text, &struct {
		Format  *string `json:"format"`
		Version *int    `json:"version"`
	}{&h.Format, &h.Version})
	switch {
	case err != nil:
	case h.Format != formatName:
		return h, ErrNotModel
	case h.Version > FormatVersion:
		return h, fmt.Errorf("the model has format version %d, and this rfprint reads up to %d; use a newer one", h.Version, FormatVersion)
	default:
		err = cmp.Or(json.Unmarshal(text, &h), h.validate())
	}
	if err != nil {
		return h, damaged(fmt.Errorf("%s: %w", headerName, err))
	}
	return h, nil
}

func (h *header) validate() error {
	positive := func(values ...float64) bool {
		return !slices.ContainsFunc(values, func(v float64) bool { return v <= 0 })
	}
	switch {
	case h.Version < 1:
		return errors.New("it has no version")
	case len(h.Devices) == 0 || h.Devices[0] == "" || !slices.IsSorted(h.Devices) || len(slices.Compact(slices.Clone(h.Devices))) < len(h.Devices):
		return errors.New("its devices are missing, repeated or out of order")
	case len(h.Columns) == 0 || h.Classifier.Classes != len(h.Devices) || len(h.Summary.Devices) != len(h.Devices) ||
		len(h.Summary.Relevances) != len(h.Columns) || len(h.Summary.Reliance) != len(h.Columns):
		return errors.New("its parts disagree on the number of devices or features")
	case h.Summary.CautionKinds != nil && len(h.Summary.CautionKinds) != len(h.Summary.Cautions):
		return errors.New("its cautions and their kinds disagree")
	case !positive(h.Bounds.Carrier, h.Bounds.Traits, h.Bounds.Features, h.Bounds.Classifier, h.Limit, h.FalseReject):
		return errors.New("a limit is not positive")
	case h.Pool < 1 || h.Pool > maxPool || h.Pool > 1 && h.Classifier.Method != KLD:
		return errors.New("its pool is out of range")
	}
	return checkFalseReject(h.FalseReject)
}

func (a *archiveReader) model(h header, own []classify.Distance) (*Model, error) {
	t, width := h.Training, len(h.Columns)
	m := &Model{
		front: h.Front, columns: h.Columns, devices: h.Devices, pool: h.Pool, regionCautions: h.RegionCautions, summary: h.Summary,
		limit: limit{heldOut: get[float64](a, "held_out", -1), falseReject: h.FalseReject, value: h.Limit},
		method: classify.Options{
			Method: h.Classifier.Method, Prototypes: t.Prototypes, Epochs: t.Epochs, Batch: t.Batch, Tune: t.Tune,
			Nominal: t.Nominal, SquaredCost: t.SquaredCost, Seed: t.Seed, Neighbours: t.Neighbours, PlainMDA: t.PlainMDA,
		},
	}
	if err := a.checkFront(m); err != nil {
		return nil, err
	}
	m.judge = judge{layout: layoutOf(m.front, width), bounds: h.Bounds}
	if m.method.Method != KLD {
		m.judge.profile = &profile{
			centres: compute.Matrix[float64]{Rows: len(h.Devices), Cols: width, Data: get[float64](a, "profile_centres", len(h.Devices), width)},
			gains:   get[float64](a, "profile_gains", width),
			weights: get[float64](a, "profile_weights", width),
		}
		a.require(a.err != nil || min(slices.Min(m.judge.profile.gains), slices.Min(m.judge.profile.weights)) >= 0, "a scatter is negative")
	}
	a.require(m.method.Method != KLD || m.front == nil || len(m.judge.histogram) == width, "kld has features that are no histogram")
	a.require(slices.IsSorted(m.limit.heldOut) && (len(m.limit.heldOut) == 0 || m.limit.heldOut[0] >= 0), "its held-out scores are out of order")
	if a.withSample {
		m.sample = readSample(a, m)
	} else {
		checkSample(a)
	}
	err := a.restoreClassifier(m, h.Classifier, own)
	return m, cmp.Or(a.err, err)
}

func (a *archiveReader) checkFront(m *Model) error {
	if m.front == nil {
		return nil
	}
	m.front.Plan.Signal.Reference = get[complex64](a, "reference", -1)
	if err := cmp.Or(a.err, m.front.Bursts.Validate(), m.front.Plan.Validate(), m.front.Plan.Signal.Validate()); err != nil {
		return err
	}
	if !slices.Equal(m.front.Plan.Names(), m.columns) {
		return errors.New("its columns are not those of its features")
	}
	return nil
}

func (a *archiveReader) restoreClassifier(m *Model, settings classify.Settings, own []classify.Distance) (err error) {
	state := classify.State{Settings: settings, Arrays: map[string]compute.Matrix[float64]{}}
	for _, file := range a.zip.File {
		if name, found := strings.CutPrefix(strings.TrimSuffix(file.Name, ".npy"), classifierPrefix); found && a.err == nil {
			if shape, data := getShaped[float64](a, classifierPrefix+name, -1, -1); a.err == nil {
				state.Arrays[name] = compute.Matrix[float64]{Rows: shape[0], Cols: shape[1], Data: data}
			}
		}
	}
	if a.err != nil {
		return a.err
	}
	if counts := state.Arrays["counts"]; settings.Method == KLD {
		if counts.Rows != len(m.devices) || counts.Cols != len(m.columns) || slices.ContainsFunc(counts.Data, isNoCount) {
			return errors.New("its histograms are not counts for each device")
		}
		m.judge.classifier, err = newLibrary(counts)
		return err
	}
	if m.judge.classifier, err = classify.Restore(state, own...); err != nil {
		return err
	}
	for _, distance := range append([]classify.Distance{classify.Euclidean{}, classify.Cosine{}}, own...) {
		if distance.Name() == settings.Distance {
			m.method.Distance = distance
		}
	}
	a.require(len(m.judge.classifier.Relevances()) == len(m.columns), "its classifier has other features")
	return nil
}
