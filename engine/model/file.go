package model

import (
	"archive/zip"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/internal/atomicfile"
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
	// Digest is that of all the rest.
	Digest string `json:"digest"`
}

// digest sums a header's values and the arrays' checksums. A zip's own checksums
// do not show an edit, since the tool that makes it renews them.
func digest(headerText []byte, checksums map[string]uint32) (string, error) {
	var values map[string]any // in which spacing and the order of keys are lost
	if err := json.Unmarshal(headerText, &values); err != nil {
		return "", err
	}
	values["digest"] = checksums
	sum := sha256.New()
	err := json.NewEncoder(sum).Encode(values)
	return hex.EncodeToString(sum.Sum(nil)), err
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
	if m.sample == nil {
		return errNoSample
	}
	state := m.judge.classifier.State()
	a := archiveWriter{zip: zip.NewWriter(w), checksums: map[string]uint32{}}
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
	a.member(headerName, func(w io.Writer) error { return m.header(state.Settings).write(w, a.checksums) })
	return cmp.Or(a.err, a.zip.Close())
}

func (m *Model) header(classifier classify.Settings) header {
	o := m.method
	return header{
		Format: formatName, Version: FormatVersion,
		Devices: m.devices, Columns: m.columns, Front: m.front, Pool: m.pool, Classifier: classifier,
		Training: training{o.Prototypes, o.Epochs, o.Batch, o.Tune, o.Nominal, o.SquaredCost, o.Seed, o.Neighbours, o.PlainMDA},
		Bounds:   m.judge.bounds, FalseReject: m.limit.falseReject, Limit: m.limit.value,
		RegionCautions: m.regionCautions, Summary: m.summary,
	}
}

func (h header) write(w io.Writer, checksums map[string]uint32) error {
	text, err := json.Marshal(h)
	if err != nil {
		return err
	}
	if h.Digest, err = digest(text, checksums); err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(h)
}
