//go:build gpu

package bench

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/internal/npy"
	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

// These time work from host memory to host memory, on the card and on all cores. They
// leave inputs and results in the folder $GPU_ARRAYS, for gpu/peers.py.

// scaled returns the full size, or with -short one that the emulator can take.
func scaled(full, short int) int {
	if testing.Short() {
		return short
	}
	return full
}

func keep[T npy.Number](name string, data []T, shape ...int) {
	file := testenv.Must(os.Create(filepath.Join(os.Getenv("GPU_ARRAYS"), name+".npy")))
	testenv.Must(0, npy.Write(file, shape, data))
	testenv.Must(0, file.Close())
}

func keepRows(name string, rows []int) {
	wide := make([]float64, len(rows))
	for i, row := range rows {
		wide[i] = float64(row)
	}
	keep(name, wide, len(rows))
}

func timeBoth(b *testing.B, name string, items int, unit string, run func(m *compute.Machine) error) {
	for _, backend := range []string{kernels.Best().String(), compute.CUDA} {
		m := testenv.Must(compute.New(backend, 0))
		testenv.Must(0, run(m)) // which checks the card, and leaves any library there
		b.Run(name+"/"+backend, func(b *testing.B) {
			for b.Loop() {
				testenv.Must(0, run(m))
			}
			b.ReportMetric(float64(items)*float64(b.N)/b.Elapsed().Seconds(), unit+"/s")
		})
	}
}

func BenchmarkGPUFingerprints(b *testing.B) {
	var h fingerprint.Histogram
	x := realPreambles(scaled(signalSamples/1280, 3), 1280)
	counts := compute.NewMatrix[uint32](x.Rows, h.Len())
	timeBoth(b, "hist-1280", len(x.Data), "samples", func(m *compute.Machine) error { return h.CountAll(b.Context(), m, counts, x) })
	keep("values", x.Data, x.Rows, x.Cols)
	keep("hist-1280", counts.Data, counts.Rows, counts.Cols)

	var f fingerprint.RFDNA
	z := preambles(scaled(signalSamples/1024, 3), 1024)
	dna := compute.NewMatrix[float64](z.Rows, f.Len())
	timeBoth(b, "rfdna-1024", len(z.Data), "samples", func(m *compute.Machine) error { return f.ExtractAll(b.Context(), m, dna, z) })
	keep("iq", kernels.Floats(z.Data), z.Rows, 2*z.Cols)
	keep("rfdna-1024", dna.Data, dna.Rows, dna.Cols)
}

func BenchmarkGPUDivergences(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 0))
	stored, queries := measures(scaled(1024, 30), random), measures(scaled(65_536, 30), random)
	library, few := testenv.Must(classify.NewLibrary(stored)), queries.Slice(0, queries.Rows/4)
	matrix, winners := compute.NewMatrix[float32](stored.Rows, few.Rows), make([]int, queries.Rows)
	timeBoth(b, "kld", len(matrix.Data), "pairs", func(m *compute.Machine) error { return library.Divergences(b.Context(), m, matrix, 0, few) })
	timeBoth(b, "kld-top1", stored.Rows*queries.Rows, "pairs", func(m *compute.Machine) error { return library.Nearest(b.Context(), m, winners, queries) })
	keep("stored", stored.Data, stored.Rows, stored.Cols)
	keep("queries", queries.Data, queries.Rows, queries.Cols)
	keep("kld", matrix.Data, matrix.Rows, matrix.Cols)
	keepRows("kld-top1", winners)
}

func BenchmarkGPUPrototypes(b *testing.B) {
	const batch = 256
	random, classes := rand.New(rand.NewPCG(2, 0)), scaled(256, 3)
	prototypes, e := normals(classes*perClass, 0.3, random), classify.Examples{X: normals(classes*64, 1, random), Classes: classes}
	for i := range e.X.Rows {
		e.Y = append(e.Y, i%classes)
	}
	c, matches, found := testenv.Must(classifierOf(prototypes, random)), make([]classify.Match, e.X.Rows), []int{}
	timeBoth(b, "nearest", e.X.Rows, "queries", func(m *compute.Machine) error { return c.Nearest(b.Context(), m, matches, e.X) })
	epochs := scaled(10, 1)
	timeBoth(b, "train-batch", epochs*e.X.Rows, "rows", func(m *compute.Machine) error {
		_, err := classify.Train(b.Context(), m, e, classify.Options{Method: classify.GRLVQ, Prototypes: perClass, Epochs: epochs, Batch: batch})
		return err
	})
	for _, match := range matches {
		found = append(found, match.Class)
	}
	keep("prototypes", prototypes.Data, prototypes.Rows, features)
	keep("relevances", c.Relevances(), features)
	keep("rows", e.X.Data, e.X.Rows, features)
	keepRows("nearest", found)
}

// BenchmarkGPUVerdicts scores a ci16 file of ready-cut bursts from the page cache.
func BenchmarkGPUVerdicts(b *testing.B) {
	const length = 1024
	z, set := preambles(scaled(65_536, 30), length), dataset.Set{}
	for i := range 30 {
		source := recording.FromSamples(recording.Info{Name: fmt.Sprint(i)}, z.Row(i))
		set.Recordings = append(set.Recordings, dataset.Recording{Source: source, Device: fmt.Sprint(i % devices)})
	}
	trained := testenv.Must(model.Train(b.Context(), nil, set, model.Options{
		Cut: length, Classifier: classify.Options{Method: classify.MDA},
		Recipe: fingerprint.Recipe{Features: fingerprint.WithRFDNA, Region: fingerprint.Region{Kind: fingerprint.Whole}},
	}))
	var stored []byte
	for _, v := range kernels.Floats(z.Data) {
		stored = binary.LittleEndian.AppendUint16(stored, uint16(int16(v*8192)))
	}
	path := filepath.Join(b.TempDir(), "bursts.ci16")
	testenv.Must(0, os.WriteFile(path, stored, 0o666))
	inputs := testenv.Must(dataset.Inputs([]string{path}, dataset.Options{}))
	timeBoth(b, "identify", len(stored), "bytes", func(m *compute.Machine) error {
		return trained.Identify(b.Context(), m, inputs, model.Query{}, func(model.Verdict) error { return nil })
	})
}
