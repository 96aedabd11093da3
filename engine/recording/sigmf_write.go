package recording

import (
	"cmp"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/rfprint/rfprint/internal/atomicfile"
)

const sigmfVersion = "1.2.5"

// Meta describes a recording to write.
type Meta struct {
	Type             string  // any of SigMF's; empty for cf32_le
	RateHz, CenterHz float64 // 0 if unknown
	Description      string
	Annotations      []Annotation
}

type metaJSON struct {
	Global      globalJSON       `json:"global"`
	Captures    []captureJSON    `json:"captures"`
	Annotations []annotationJSON `json:"annotations"`
}

type globalJSON struct {
	Datatype      string  `json:"core:datatype"`
	Version       string  `json:"core:version"`
	RateHz        float64 `json:"core:sample_rate,omitempty"`
	Description   string  `json:"core:description,omitempty"`
	SHA512        string  `json:"core:sha512,omitempty"`
	Dataset       string  `json:"core:dataset,omitempty"`
	TrailingBytes int64   `json:"core:trailing_bytes,omitempty"`
}

type captureJSON struct {
	Start       int64   `json:"core:sample_start"`
	CenterHz    float64 `json:"core:frequency,omitempty"`
	HeaderBytes int64   `json:"core:header_bytes,omitempty"`
}

type annotationJSON struct {
	Start     int64    `json:"core:sample_start"`
	Length    int64    `json:"core:sample_count"`
	Label     string   `json:"core:label,omitempty"`
	Comment   string   `json:"core:comment,omitempty"`
	LowerHz   *float64 `json:"core:freq_lower_edge,omitempty"`
	UpperHz   *float64 `json:"core:freq_upper_edge,omitempty"`
	Generator string   `json:"core:generator,omitempty"`
}

func compareAnnotationJSON(a, b annotationJSON) int { return cmp.Compare(a.Start, b.Start) }

// WriteSigMF writes base.sigmf-data and base.sigmf-meta, replacing each
// atomically. Integer types are rounded and clipped; real types keep only I.
func WriteSigMF(base string, meta Meta, samples []complex64) error {
	t, err := parseType(cmp.Or(meta.Type, "cf32_le"))
	if err != nil {
		return err
	}
	if err := (Hints{RateHz: meta.RateHz, CenterHz: meta.CenterHz}).check(); err != nil {
		return err
	}
	base = strings.TrimSuffix(strings.TrimSuffix(base, "."+metaExtension), "."+dataExtension)
	sum := sha512.New()
	err = atomicfile.Write(base+"."+dataExtension, func(w io.Writer) error {
		return t.write(io.MultiWriter(w, sum), samples)
	})
	if err != nil {
		return err
	}
	document := metaJSON{
		Global: globalJSON{Datatype: t.String(), Version: sigmfVersion, RateHz: meta.RateHz,
			Description: meta.Description, SHA512: hex.EncodeToString(sum.Sum(nil))},
		Captures:    []captureJSON{{CenterHz: meta.CenterHz}},
		Annotations: make([]annotationJSON, len(meta.Annotations)),
	}
	for i, a := range meta.Annotations {
		document.Annotations[i] = annotationJSON{Start: a.Start, Length: a.Length, Label: a.Label}
	}
	slices.SortStableFunc(document.Annotations, compareAnnotationJSON)
	return atomicfile.Write(base+"."+metaExtension, document.write)
}

func (m metaJSON) write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(m)
}

func (t sampleType) write(w io.Writer, samples []complex64) error {
	var encoded []byte
	for block := range slices.Chunk(samples, 4096) {
		encoded = encoded[:0]
		for _, z := range block {
			if encoded = t.append(encoded, real(z)); t.complex {
				encoded = t.append(encoded, imag(z))
			}
		}
		if _, err := w.Write(encoded); err != nil {
			return err
		}
	}
	return nil
}
