package simulate

import (
	"fmt"
	"math/cmplx"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

func readAll(t *testing.T, source recording.Source) (recording.Info, []complex64, []recording.Annotation) {
	t.Helper()
	reader := testenv.Must(source.Open(kernels.Go))
	samples, annotations := make([]complex64, reader.Info().Samples), testenv.Must(reader.Annotations())
	testenv.Must(reader.Read(samples))
	if err := reader.Close(); err != nil {
		t.Fatal(err)
	}
	return reader.Info(), samples, annotations
}

func smallCampaign() Campaign {
	c := NewCampaign(BluetoothLE(), 2, 1)
	c.Recordings, c.Bursts = 2, 2
	return c
}

func TestACampaignIsTheSameOnDiskAndInMemory(t *testing.T) {
	for bits, sampleType := range map[int]string{0: "cf32_le", 8: "cu8", 12: "cf32_le", 16: "cu16_le"} {
		c, dir := smallCampaign(), t.TempDir()
		c.Scene.Bits = bits
		if err := c.Write(t.Context(), nil, dir); err != nil {
			t.Fatal(err)
		}
		saved := testenv.Must(recording.Find(dir, recording.Hints{Checksum: true}))
		for i, truth := range slices.Concat(testenv.Must(c.Record(t.Context(), nil))...) {
			info, samples, annotations := readAll(t, saved[i])
			if info.Type != sampleType || info.RateHz != c.Scene.RateHz || info.CenterHz != c.Scene.CenterHz {
				t.Errorf("%d bits: got %+v", bits, info)
			}
			if !slices.EqualFunc(samples, truth.Samples, func(a, b complex64) bool { return cmplx.Abs(complex128(a-b)) < 1e-6 }) {
				t.Errorf("%d bits: the samples of %s differ", bits, info.Name)
			}
			for k, b := range truth.Bursts {
				if got := annotations[k]; got != (recording.Annotation{Start: b.Start, Length: b.Length, Label: b.Device}) {
					t.Errorf("%v is annotated as %v", b, got)
				}
			}
		}
	}
}

func TestWriteReplacesNothingAndStaysInItsFolder(t *testing.T) {
	dir := t.TempDir()
	if err := save(filepath.Join(dir, "device-2"), "recording-1", recording.Meta{}, []complex64{1}); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"device-2": "not empty", "../up": "no slash", "": "no slash", ".": "no slash", "DEVICE-1": "different"} {
		c := smallCampaign()
		c.Devices[1].Name = name
		if err := c.Write(t.Context(), nil, dir); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", name, err)
		}
	}
	if entries := testenv.Must(os.ReadDir(dir)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestSeriesAreLabelledRealRecordings(t *testing.T) {
	series, known := NewSeries("Chaos", 1)
	series.Recordings, series.Length = 2, 500
	dir := t.TempDir()
	if err := series.Write(t.Context(), nil, dir); err != nil || !known {
		t.Fatal(known, err)
	}
	saved := testenv.Must(recording.Find(dir, recording.Hints{}))
	for i, system := range []string{"logistic", "lorenz", "rossler", "wien"} {
		if _, _, got := readAll(t, saved[2*i]); !slices.Equal(got, []recording.Annotation{{Length: 500, Label: system}}) {
			t.Errorf("%s is annotated as %v", saved[2*i].Name, got)
		}
	}
	info, x, _ := readAll(t, saved[0])
	if _, other, _ := readAll(t, saved[1]); !info.Real || slices.Equal(x, other) {
		t.Error("the orbits are complex, or alike")
	}
	for i, z := range x[1:] {
		near(t, "the logistic map", float64(real(z)), float64(4*real(x[i])*(1-real(x[i]))), 1e-6)
	}
	if unknown, known := NewSeries("zwave", 1); known || unknown.Write(t.Context(), nil, dir) == nil {
		t.Error("a radio passed as a series")
	}
}
