package model

import (
	"archive/zip"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/internal/atomicfile"
	"github.com/rfprint/rfprint/internal/npy"
)

const (
	// FormatVersion is the newest version of the model file, and the one that is written.
	FormatVersion = 1
	// MaxBytes is the most that a model's arrays may hold in all.
	MaxBytes = 2 << 30

	formatName       = "rfprint model"
	headerName       = "model.json"
	maxHeaderBytes   = 64 << 20
	classifierPrefix = "classifier_"
)

// header is model.json.
type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`

	Devices        []string          `json:"devices"`
	Columns        []string          `json:"columns"`
	Front          *Front            `json:"front"`
	Pool           int               `json:"pool"`
	Training       training          `json:"training"`
	Classifier     classify.Settings `json:"classifier"`
	Bounds         distances         `json:"bounds"`
	FalseReject    float64           `json:"false_reject"`
	Limit          float64           `json:"limit"`
	RegionCautions []string          `json:"region_cautions"`
	Summary        Summary           `json:"summary"`
}

// training is what Enroll needs of classify.Options.
type training struct {
	Prototypes  int    `json:"prototypes"`
	Epochs      int    `json:"epochs"`
	Batch       int    `json:"batch"`
	Tune        bool   `json:"tune"`
	Nominal     bool   `json:"nominal"`
	SquaredCost bool   `json:"squared_cost"`
	Seed        uint64 `json:"seed,string"`
	Neighbours  int    `json:"neighbours"`
	PlainMDA    bool   `json:"plain_mda"`
}

// Save writes the model to a file, which is replaced whole or not at all.
func (m *Model) Save(path string) error { return atomicfile.Write(path, m.Write) }

// Write writes the model as a zip of model.json and .npy arrays. Equal models give equal bytes.
func (m *Model) Write(w io.Writer) error {
	state, o := m.judge.classifier.State(), m.method
	a := archiveWriter{zip: zip.NewWriter(w)}
	a.member(headerName, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", " ")
		return encoder.Encode(header{
			Format: formatName, Version: FormatVersion,
			Devices: m.devices, Columns: m.columns, Front: m.front, Pool: m.pool, Classifier: state.Settings,
			Training: training{o.Prototypes, o.Epochs, o.Batch, o.Tune, o.Nominal, o.SquaredCost, o.Seed, o.Neighbours, o.PlainMDA},
			Bounds:   m.judge.bounds, FalseReject: m.limit.falseReject, Limit: m.limit.value,
			RegionCautions: m.regionCautions, Summary: m.summary,
		})
	})
	for _, name := range slices.Sorted(maps.Keys(state.Arrays)) {
		putMatrix(&a, classifierPrefix+name, state.Arrays[name])
	}
	if p := m.judge.profile; p != nil {
		putMatrix(&a, "profile_centres", p.centres)
		put(&a, "profile_gains", p.gains)
		put(&a, "profile_weights", p.weights)
	}
	put(&a, "held_out", m.limit.heldOut)
	if m.front != nil {
		put(&a, "reference", m.front.Plan.Signal.Reference)
	}
	writeSample(&a, m.sample)
	if a.err == nil && a.bytes > MaxBytes {
		return fmt.Errorf("the model would hold %d MiB, over the limit of %d; train on fewer devices or features", a.bytes>>20, MaxBytes>>20)
	}
	return cmp.Or(a.err, a.zip.Close())
}

// archiveWriter keeps the first error of many writes.
type archiveWriter struct {
	zip   *zip.Writer
	bytes int64
	err   error
}

func (a *archiveWriter) member(name string, write func(io.Writer) error) {
	if a.err != nil {
		return
	}
	// Floats barely compress, and stored ones load at once. The date is 1980's first.
	var w io.Writer
	if w, a.err = a.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, ModifiedDate: 1<<5 | 1}); a.err == nil { //nolint:staticcheck // Modified would add a time zone
		a.err = write(w)
	}
}

func put[T npy.Number](a *archiveWriter, name string, data []T, shape ...int) {
	if len(shape) == 0 {
		shape = []int{len(data)}
	}
	a.bytes += int64(len(data) * npy.TypeOf[T]().Bytes)
	a.member(name+".npy", func(w io.Writer) error { return npy.Write(w, shape, data) })
}

func putMatrix(a *archiveWriter, name string, m compute.Matrix[float64]) {
	put(a, name, m.Data, m.Rows, m.Cols)
}
