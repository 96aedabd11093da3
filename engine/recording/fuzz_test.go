package recording

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

// checkFolder reads whatever is found among files. Each recording must fail
// cleanly, or keep every promise of a Reader.
func checkFolder(t *testing.T, f files, name string, h Hints) {
	sources, err := FindFS(f.inMemory(), name, h)
	if err != nil {
		return
	}
	for _, source := range sources {
		r, err := source.Open(kernels.Best())
		if err != nil {
			continue
		}
		info := r.Info()
		if info.Samples < 1 || !isHertz(info.RateHz) || !isHertz(info.CenterHz) || info.RowLength > 0 && info.Samples%info.RowLength != 0 {
			t.Fatalf("impossible facts: %+v", info)
		}
		annotations, _ := r.Annotations()
		for _, a := range annotations {
			if a.Start < 0 || a.Length < 1 || a.Length > info.Samples-a.Start {
				t.Fatalf("annotation %v is outside %d samples", a, info.Samples)
			}
		}
		if info.Samples < 1<<16 {
			checkSamplesOf(t, r)
		}
		r.Close()
	}
}

func checkSamplesOf(t *testing.T, r *Reader) {
	samples, err := readRest(r, 61)
	if slices.ContainsFunc(samples, func(z complex64) bool { return isNotFinite(z) || r.Info().Real && imag(z) != 0 }) {
		t.Fatal("a sample is not finite, or not real")
	}
	if err != nil {
		return
	}
	checkEqual(t, int64(len(samples)), r.Info().Samples)
	testenv.NoError(t, r.SeekSample(int64(len(samples)/2)))
	again, err := readRest(r, 4096)
	testenv.NoError(t, err)
	checkSame(t, again, samples[len(samples)/2:])
}

const mostSeedBytes = 5000

// fuzzFile starts from the files of the other tests, and changes their names, bytes and channels.
func fuzzFile(f *testing.F, seeds []reading) {
	for _, c := range seeds {
		if data := c.files[c.name()]; len(data) < mostSeedBytes {
			f.Add(c.name(), []byte(data), c.hints.Channel)
		}
	}
	f.Fuzz(func(t *testing.T, name string, data []byte, channel string) {
		checkFolder(t, files{name: string(data)}, name, Hints{Channel: channel})
	})
}

func FuzzRaw(f *testing.F)     { fuzzFile(f, rawReadings()) }
func FuzzArchive(f *testing.F) { fuzzFile(f, archiveReadings()) }
func FuzzWAV(f *testing.F)     { fuzzFile(f, wavReadings()) }
func FuzzNumPy(f *testing.F)   { fuzzFile(f, numpyReadings()) }
func FuzzMAT(f *testing.F)     { fuzzFile(f, matReadings()) }
func FuzzText(f *testing.F)    { fuzzFile(f, textReadings()) }

// FuzzNPZ changes arrays before they are zipped, so that their checksums hold.
func FuzzNPZ(f *testing.F) {
	x := []byte(npyFile("<f4", "3, 4, 2", ramp(12)))
	f.Add("X", x, "y", []byte(npyFile("<U1", "3,", []rune("abc"))))
	f.Add("I", x, "Q", x)
	f.Add("iq", x, "fs", []byte(npyFile("<f8", "", 1e6)))
	f.Fuzz(func(t *testing.T, aName string, a []byte, bName string, b []byte) {
		members := files{aName + ".npy": string(a), bName + ".npy": string(b)}
		checkFolder(t, files{"x.npz": members.zip(zip.Store)}, "x.npz", Hints{})
	})
}

func FuzzSigMF(f *testing.F) {
	for _, c := range sigmfReadings() {
		f.Add([]byte(c.files[c.name()]), []byte(c.files["x.sigmf-data"]+c.files["y.bin"]), c.hints.Channel)
	}
	f.Add([]byte(`{"collection": {"core:streams": [{"name": "x", "hash": ""}, ["x", "00"]]}}`), []byte("ab"), "")
	f.Fuzz(func(t *testing.T, metadata, data []byte, channel string) {
		all := files{"x.sigmf-meta": string(metadata), "x.sigmf-collection": string(metadata), "x.sigmf-data": string(data), "y.bin": string(data)}
		checkFolder(t, all, ".", Hints{Channel: channel})
		checkFolder(t, all, "x.sigmf-collection", Hints{Checksum: true})
	})
}

// A file cut anywhere, or with any byte changed, must fail cleanly or be read by the rules.
func TestDamageAtEveryByte(t *testing.T) {
	for _, c := range slices.Concat(wavReadings(), numpyReadings(), matReadings()) {
		name := c.name()
		data := c.files[name]
		if c.fault != "" || len(data) > 1000 {
			continue
		}
		for at := 0; at < len(data); at += 1 + 6*count(testing.Short() || extension(name) == "npz") {
			checkFolder(t, files{name: data[:at]}, name, c.hints)
			checkFolder(t, files{name: flipped(data, at)}, name, c.hints)
		}
	}
}

// Adding verdicts to any metadata must leave all that is read from it the same.
func FuzzVerdicts(f *testing.F) {
	for _, c := range sigmfReadings() {
		f.Add([]byte(c.files[c.name()]))
	}
	f.Add([]byte(`{"annotations": null, "global": {}}`))
	f.Add([]byte(`{"global": {}}`))
	parse := func(text []byte) (*metadata, error) {
		return readMetadata(blob{open: func() (content, error) { return contentOf(text), nil }})
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		before, err := parse(text)
		var merged bytes.Buffer
		m := merger{in: json.NewDecoder(utf8Text(contentOf(text))), out: &merged, verdicts: new(layout).verdictsJSON([]Verdict{{Annotation{3, 1, "door"}, ""}})}
		if m.document() != nil || err != nil {
			return
		}
		after, err := parse(merged.Bytes())
		testenv.NoError(t, err)
		checkEqual(t, after, before)
		if !bytes.Contains(merged.Bytes(), []byte(`"door"`)) {
			t.Errorf("no verdict in %s", &merged)
		}
	})
}
