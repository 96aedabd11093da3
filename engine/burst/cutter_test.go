package burst_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

type place struct{ start, length int64 }

func record(p simulate.Protocol, snrDB float64, bursts int) simulate.Recording {
	scene := p.Scene(1)
	scene.SNRdB = snrDB
	return testenv.Must(scene.Record(p, p.Fleet(bursts, 1)...))
}

func inMemory(x []complex64) dataset.Recording {
	return dataset.Recording{Source: recording.FromSamples(recording.Info{Name: "memory"}, x)}
}

func learn(t *testing.T, recordings ...dataset.Recording) burst.Settings {
	t.Helper()
	return testenv.Must(burst.Learn(t.Context(), nil, recordings, burst.Auto))
}

func cut(t *testing.T, s burst.Settings, tier kernels.Tier, recordings ...dataset.Recording) (found []place) {
	t.Helper()
	cutter := burst.Cutter{Settings: s, Tier: tier}
	for _, r := range recordings {
		if err := cutter.Each(t.Context(), r, func(b *burst.Burst) error { found = append(found, place{b.Start, b.Length}); return nil }); err != nil {
			t.Fatal(err)
		}
	}
	return found
}

func TestBurstsAreFoundWhereTheyWereSent(t *testing.T) {
	for _, c := range []struct {
		simulate.Protocol
		snrDB float64
		slack int64
	}{
		{simulate.ZWaveR2(), 25, 40}, {simulate.ZWaveR2(), 0, 300}, {simulate.OOKPWM(), 20, 20}, {simulate.OOKPPM(), 15, 20},
		{simulate.OOKManchester(), 20, 20}, {simulate.GenericOFDM(), 15, 40}, {simulate.BluetoothLE(), 20, 20},
	} {
		r := record(c.Protocol, c.snrDB, 6)
		settings := learn(t, inMemory(r.Samples))
		found := cut(t, settings, kernels.Go, inMemory(r.Samples))
		near := func(a, b int64) bool { return max(a-b, b-a) <= c.slack }
		if !slices.EqualFunc(found, r.Bursts, func(f place, b simulate.Burst) bool {
			return near(f.start, b.Start) && near(f.start+f.length, b.Start+b.Length)
		}) {
			t.Errorf("%s at %g dB: found %v, want %v", c.Name, c.snrDB, found, r.Bursts)
		}
		for _, tier := range kernels.Available() {
			if got := cut(t, settings, tier, inMemory(r.Samples)); !slices.Equal(got, found) {
				t.Errorf("%s on %s: found %v, and plain Go %v", c.Name, tier, got, found)
			}
		}
	}
}

func TestNoiseAndPaddingHoldNoBurst(t *testing.T) {
	p := simulate.GenericFSK(10e3, 16)
	settings, noise := learn(t, inMemory(record(p, 20, 4).Samples)), testenv.Must(p.Scene(2).Render(400_000)).Samples
	louder := slices.Clone(noise)
	for i := range louder {
		louder[i] *= 2
	}
	zeros := make([]complex64, 70_000)
	for name, x := range map[string][]complex64{
		"noise": noise, "zeros": zeros, "padded noise": slices.Concat(zeros, noise, zeros, noise), "a rise of 6 dB": slices.Concat(noise, louder),
	} {
		if found := cut(t, settings, kernels.Best(), inMemory(x)); len(found) > 0 {
			t.Errorf("%s: found %v", name, found)
		}
	}
}

func asBytes(x []complex64) []byte { return testenv.Must(binary.Append(nil, binary.LittleEndian, x)) }

func TestAStreamAndPartsGiveTheFilesBursts(t *testing.T) {
	r := record(simulate.GenericFSK(10e3, 16), 12, 40)
	whole := inMemory(slices.Repeat(r.Samples, 16_000_000/len(r.Samples)))
	settings := learn(t, whole)
	want := cut(t, settings, kernels.Best(), whole)

	parts := testenv.Must(settings.Split(whole, 1<<20))
	if got := cut(t, settings, kernels.Best(), parts...); len(parts) < 2 || !slices.Equal(got, want) {
		t.Errorf("%d parts hold %d bursts, and the whole %d", len(parts), len(got), len(want))
	}
	stream := testenv.Must(recording.FromReader("live.cf32", iotest.HalfReader(bytes.NewBuffer(asBytes(r.Samples))), recording.Hints{}))
	if got := cut(t, settings, kernels.Best(), dataset.Recording{Source: stream}); !slices.Equal(got, want[:40]) {
		t.Errorf("the stream holds %v, and the file %v", got, want[:40])
	}
}

func TestACutOutranksAnnotations(t *testing.T) {
	r := record(simulate.GenericFSK(10e3, 16), 20, 3)
	annotated, length := inMemory(r.Samples), int64(len(r.Samples))
	annotated.Spans = []dataset.Span{{Start: 10, Length: 500}}
	settings := learn(t, inMemory(r.Samples))
	for c, want := range map[burst.Cut][]place{
		burst.Auto: {{10, 500}}, burst.Whole: {{0, length}}, burst.Cut(length / 2): {{0, length / 2}, {length / 2, length / 2}},
		burst.Detect: cut(t, settings, kernels.Best(), inMemory(r.Samples)),
	} {
		settings.Cut = c
		if got := cut(t, settings, kernels.Best(), annotated); !slices.Equal(got, want) {
			t.Errorf("--cut %s: got %v, want %v", c, got, want)
		}
	}
}

func TestARowIsNotSurroundedByItsNeighbours(t *testing.T) {
	const length = 1000
	rows := dataset.Recording{
		Source: recording.FromSamples(recording.Info{Name: "rows", RowLength: length}, make([]complex64, 3*length)),
		Spans:  []dataset.Span{{Start: length, Length: length}},
	}
	var sizes []int
	cutter := burst.Cutter{}
	testenv.NoError(t, cutter.Each(t.Context(), rows, func(b *burst.Burst) error { sizes = append(sizes, len(b.Samples)); return nil }))
	if !slices.Equal(sizes, []int{length}) {
		t.Errorf("the middle row came with %v samples", sizes)
	}
}

func TestAFarTuningIsRefused(t *testing.T) {
	settings := burst.AsCut(burst.Whole)
	settings.Tuning = burst.Tuning{RateHz: 250e3, CenterHz: 433.92e6}
	cutter := burst.Cutter{Settings: settings}
	far := dataset.Recording{Source: recording.FromSamples(recording.Info{Name: "far", RateHz: 1e6, CenterHz: 868e6}, make([]complex64, 99))}
	if err := cutter.Each(t.Context(), far, nil); err == nil || !strings.Contains(err.Error(), "868000000") || !strings.Contains(err.Error(), "433920000") {
		t.Errorf("got %v", err)
	}
}

func TestScanKeepsOrderOnAnyThreadsAndGoesOnPastABadFile(t *testing.T) {
	r := record(simulate.GenericFSK(10e3, 16), 15, 30)
	path := filepath.Join(t.TempDir(), "long.cf32")
	testenv.Must(0, os.WriteFile(path, bytes.Repeat(asBytes(r.Samples), 15_000_000/len(r.Samples)), 0o600))
	long := dataset.Recording{Source: testenv.Must(recording.Find(path, recording.Hints{}))[0]}
	settings := learn(t, inMemory(r.Samples))
	want := cut(t, settings, kernels.Best(), inMemory(r.Samples), long, inMemory(r.Samples))
	for _, threads := range []int{1, 3} {
		broken := testenv.Must(recording.FromReader("broken.cu8", iotest.ErrReader(io.ErrClosedPipe), recording.Hints{}))
		var got []place
		var failed []bool
		scan := burst.Scan[[]place]{
			Settings: settings,
			Add: func(_ int, batch *[]place, b *burst.Burst) error {
				*batch = append(*batch, place{b.Start, b.Length})
				return nil
			},
			Emit: func(_ int, batch *[]place) error { got, *batch = append(got, *batch...), nil; return nil },
			Done: func(_ int, err error) error { failed = append(failed, errors.Is(err, io.ErrClosedPipe)); return nil },
		}
		testenv.Must(0, scan.Run(t.Context(), testenv.Must(compute.New("", threads)), []dataset.Recording{inMemory(r.Samples), long, {Source: broken}, inMemory(r.Samples)}))
		if !slices.Equal(got, want) || !slices.Equal(failed, []bool{false, false, true, false}) {
			t.Errorf("%d threads: got %d bursts of %d, and the failures %v", threads, len(got), len(want), failed)
		}
	}
}

func TestABurstPastTwoBillionSamples(t *testing.T) {
	const offset = 1<<31 + 12_345
	r := record(simulate.GenericFSK(10e3, 16), 25, 2)
	settings := learn(t, inMemory(r.Samples))
	want := cut(t, settings, kernels.Best(), inMemory(r.Samples))
	file := testenv.Must(os.Create(filepath.Join(t.TempDir(), "sparse.cf32")))
	testenv.Must(file.WriteAt(asBytes(r.Samples), 8*offset))
	testenv.Must(0, file.Close())
	end := dataset.Recording{Source: testenv.Must(recording.Find(file.Name(), recording.Hints{}))[0], From: 1 << 31, To: 1 << 32}
	if got := cut(t, settings, kernels.Best(), end); !slices.EqualFunc(got, want, func(g, w place) bool { return max(g.start-offset-w.start, w.start+offset-g.start) <= 1 }) {
		t.Errorf("got %v, want %v past %d", got, want, int64(offset))
	}
}
