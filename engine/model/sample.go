package model

import (
	"math"

	"github.com/rfprint/rfprint/engine/burst"
)

// The columns of sample_origins.npy and of sample_heads.npy.
const (
	originDevice = iota
	originRecording
	originGroup
	originLevel
	originClipped
	originColumns
)

const (
	headLength = iota
	headFrom
	headTo
	headI
	headQ
	headNoise
	headReal
	headReadyCut
	headColumns
)

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

// writeSample stores the examples that a model keeps. A missing value is 0 and a mark, so that every array is finite.
func writeSample(a *archiveWriter, sample []example) {
	x := stack(sample)
	missing := make([]uint8, len(x.Data))
	for i, v := range x.Data {
		if math.IsNaN(v) {
			x.Data[i], missing[i] = 0, 1
		}
	}
	var origins, heads []float64
	length := 0
	for _, e := range sample {
		if e.head != nil {
			length += len(e.head.Samples)
		}
	}
	samples := make([]complex64, 0, length)
	for _, e := range sample {
		origins = append(origins, float64(e.device), float64(e.recording), float64(e.group), e.levelDB, flag(e.clipped))
		if b := e.head; b != nil {
			heads = append(heads, float64(len(b.Samples)), float64(b.From), float64(b.To),
				float64(real(b.DC)), float64(imag(b.DC)), float64(b.Noise), flag(b.Real), flag(b.ReadyCut))
			samples = append(samples, b.Samples...)
		}
	}
	put(a, "sample_origins", origins, len(sample), originColumns)
	put(a, "sample_fingerprints", x.Data, len(sample), len(sample[0].copies), x.Cols)
	put(a, "sample_missing", missing, len(sample), len(sample[0].copies), x.Cols)
	put(a, "sample_heads", heads, len(heads)/headColumns, headColumns)
	put(a, "sample_samples", samples)
}

func checkSample(a *archiveReader) {
	for _, part := range []string{"origins", "fingerprints", "missing", "heads", "samples"} {
		a.skip("sample_" + part)
	}
}

func readSample(a *archiveReader, m *Model) []example {
	origins := get[float64](a, "sample_origins", -1, originColumns)
	count, copies, width, headed := len(origins)/originColumns, 1, len(m.columns), 0
	if m.front != nil {
		if copies += len(stresses(&m.front.Plan)); m.front.Plan.ReadsHead() {
			headed = count
		}
	}
	values, missing := get[float64](a, "sample_fingerprints", count, copies, width), get[uint8](a, "sample_missing", count, copies, width)
	heads, samples := get[float64](a, "sample_heads", headed, headColumns), get[complex64](a, "sample_samples", -1)
	if a.err != nil {
		return nil
	}
	for i, mark := range missing {
		if mark != 0 {
			values[i] = math.NaN()
		}
	}
	sample, rows, seen := make([]example, count), make([][]float64, count*copies), map[int]bool{}
	for i := range rows {
		rows[i] = values[i*width:][:width:width]
	}
	for i := range sample {
		o := origins[i*originColumns:]
		a.require(isCount(o[originDevice], len(m.devices)) && isCount(o[originRecording], math.MaxInt32) && isCount(o[originGroup], math.MaxInt32),
			"a kept fingerprint has no device or recording")
		sample[i] = example{
			device: int(o[originDevice]), recording: int(o[originRecording]), group: int(o[originGroup]),
			copies: rows[i*copies:][:copies], levelDB: o[originLevel], clipped: o[originClipped] != 0,
		}
		if seen[sample[i].device] = true; headed > 0 && a.err == nil {
			sample[i].head, samples = readHead(a, heads[i*headColumns:], samples)
		}
	}
	a.require(len(seen) == len(m.devices), "a device has no kept fingerprint")
	return sample
}

func readHead(a *archiveReader, h []float64, samples []complex64) (head *burst.Burst, rest []complex64) {
	length, to := int(h[headLength]), int(h[headTo])
	a.require(isCount(h[headLength], len(samples)+1) && isCount(h[headTo], length+1) && isCount(h[headFrom], to) && h[headNoise] >= 0,
		"a kept burst lies outside its samples")
	if a.err != nil {
		return nil, nil
	}
	return &burst.Burst{
		Samples: samples[:length:length], From: int(h[headFrom]), To: to, DC: complex(float32(h[headI]), float32(h[headQ])),
		Noise: float32(h[headNoise]), Real: h[headReal] != 0, ReadyCut: h[headReadyCut] != 0,
	}, samples[length:]
}

// isCount reports whether a value is a whole number below a bound.
func isCount(v float64, bound int) bool { return v >= 0 && v < float64(bound) && v == math.Trunc(v) }
