package recording

import (
	"cmp"
	"crypto/sha512"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

func sigmfReadings() []reading {
	eight := le(ramp(8))
	sum := func(data string) string {
		return fmt.Sprintf(`%s, "core:sha512": "%x"`, cf32Global, sha512.Sum512([]byte(data)))
	}
	doubles := pair(meta(cf32Global, "", ""), le(slices.Repeat([]float64{0.001, -0.002}, 4)))
	twoChannels := pair(meta(cf32Global+`, "core:num_channels": 2`, "", ""), le([]complex64{1, 9i, 2, 9i, 3, 9i}))
	twoReal := pair(meta(`"core:datatype": "rf32_le", "core:num_channels": 2`, "", ""), eight)
	dataset := func(name string) string { return meta(fmt.Sprintf(`%s, "core:dataset": %q`, cf32Global, name), "", "") }
	return []reading{
		{about: "rate and centre", want: ramp(8), rateHz: 1234.5, centerHz: 2.4e9,
			files: pair(meta(cf32Global+`, "core:sample_rate": 1234.5`, `{"core:sample_start": 0, "core:frequency": 2.4e9}`, ""), eight)},
		{about: "header and trailing bytes", want: []complex64{1 + 1i, 1 - 1i, -1 + 1i, -1 - 1i}, files: files{
			"x.sigmf-meta": meta(`"core:datatype": "cu8", "core:dataset": "y.bin", "core:trailing_bytes": 3`,
				`{"core:sample_start": 0, "core:header_bytes": 4}, {"core:sample_start": 2, "core:header_bytes": 4}`, ""),
			"y.bin": "HEAD\xff\xff\xff\x00HEAD\x00\xff\x00\x00END"}},
		{about: "a capture past the data", want: ramp(8),
			files: pair(meta(cf32Global, `{"core:sample_start": 0}, {"core:sample_start": 99, "core:header_bytes": 8}`, ""), eight)},
		{about: "absolute indices", want: ramp(100), annotations: []Annotation{{10, 20, ""}},
			files: pair(meta(cf32Global+`, "core:offset": 1000`, `{"core:sample_start": 1000}`, `{"core:sample_start": 1010, "core:sample_count": 20}`), le(ramp(100)))},
		{about: "indices beyond float64", want: ramp(8), annotations: []Annotation{{1, 2, ""}},
			files: pair(meta(cf32Global+`, "core:offset": 9223372036854775000`, "", `{"core:sample_start": 9223372036854775001, "core:sample_count": 2}`), eight)},
		{about: "indices below the offset", want: ramp(8), annotations: []Annotation{{1, 2, ""}}, warning: "below core:offset",
			files: pair(meta(cf32Global+`, "core:offset": 1000`, "", `{"core:sample_start": 1, "core:sample_count": 2}`), eight)},
		{about: "annotations", want: ramp(8), annotations: []Annotation{{1, 3, "007"}, {5, 2, "7"}, {6, 2, "é"}},
			files: pair(meta(cf32Global, `{"core:sample_start": 0}, {"core:sample_start": 4}`, `
				{"core:sample_start": 5, "core:sample_count": 2, "core:label": 7}, {"core:sample_start": 1, "core:label": "007"},
				{"core:sample_start": 2, "core:sample_count": 1, "core:label": "a verdict", "core:generator": "rfprint"},
				{"core:sample_start": "6", "core:label": "\u00e9", "core:generator": "rfprinter"}, {"core:comment": "a note"}`), eight)},
		{about: "annotations past the end", want: ramp(8), annotations: []Annotation{{6, 2, ""}}, warning: "2 of its annotations",
			files: pair(meta(cf32Global, "", `{"core:sample_start": 6, "core:sample_count": 9223372036854775807}, {"core:sample_start": 8}`), eight)},
		{about: "ORACLE", want: ramp(8), rateHz: 5e6, centerHz: 2.45e9, annotations: []Annotation{{0, 8, ""}},
			files: pair(`{"_metadata": {"global": {"core:datatype": "cf32", "core:version": "0.02", "core:sample_rate": 5e6},
				"captures": [{"core:sample_start": 0, "frequency": 2.45e9, "core:time": "x"}], "annotations": {"core:sample_start": 0}}}`, eight)},
		{about: "a byte-order mark", files: pair("\uFEFF"+meta(cf32Global, "", ""), eight), want: ramp(8)},
		{about: "an optional extension", want: ramp(8),
			files: pair(meta(cf32Global+`, "core:extensions": [{"name": "x", "optional": true}], "x:y": [1]`, "", ""), eight)},
		{about: "the first channel", files: twoChannels, want: []complex64{1, 2, 3}, warning: "first of 2 channels"},
		{about: "the second channel", files: twoChannels, hints: Hints{Channel: "1"}, want: []complex64{9i, 9i, 9i}},
		{about: "two real channels as I and Q", files: twoReal, hints: Hints{Channel: "iq"}, want: ramp(8)},
		{about: "a wrong type, overridden", files: doubles, hints: Hints{Type: "cf64"}, want: slices.Repeat([]complex64{0.001 - 0.002i}, 4)},
		{about: "a checksum", files: pair(meta(sum(eight), "", ""), eight), hints: Hints{Checksum: true}, want: ramp(8)},

		{about: "a wrong type", files: doubles, fault: "cf64"},
		{about: "a wrong checksum", files: pair(meta(sum("other"), "", ""), eight), hints: Hints{Checksum: true}, fault: "SHA-512"},
		{about: "no such channel", files: twoChannels, hints: Hints{Channel: "2"}, fault: "0 to 1"},
		{about: "no channels", files: pair(meta(cf32Global+`, "core:num_channels": 0`, "", ""), eight), fault: "0 channels"},
		{about: "too many channels", files: pair(meta(cf32Global+`, "core:num_channels": 1025`, "", ""), eight), fault: "1 to 1024"},
		{about: "a required extension", files: pair(meta(cf32Global+`, "core:extensions": [{"name": "x", "optional": false}]`, "", ""), eight), fault: "extension"},
		{about: "no type", files: pair(meta(`"a": 1`, "", ""), eight), fault: "core:datatype"},
		{about: "an unknown type", files: pair(meta(`"core:datatype": "ci12"`, "", ""), eight), fault: "not a sample type"},
		{about: "no data", files: files{"x.sigmf-meta": meta(cf32Global, "", "")}, fault: "x.sigmf-data"},
		{about: "no metadata", files: files{"x.sigmf-data": eight}, fault: ".sigmf-meta file is missing"},
		{about: "cut metadata", files: pair(meta(cf32Global, "", `{"core:sample_start": 1}`)[:110], eight), fault: "invalid JSON"},
		{about: "a negative index", files: pair(meta(cf32Global, "", `{"core:sample_start": -1}`), eight), fault: "whole number"},
		{about: "a fractional index", files: pair(meta(cf32Global, "", `{"core:sample_start": 1.5}`), eight), fault: "whole number"},
		{about: "deep nesting", files: pair(meta(`"a": `+strings.Repeat("[", 1000), "", ""), eight), fault: "limit of 100"},
		{about: "a long label", files: pair(meta(cf32Global, "", `{"core:sample_start": 0, "core:label": "`+strings.Repeat("x", 1025)+`"}`), eight), fault: "limit of 1024"},
		{about: "a dataset above its folder", files: files{"in/x.sigmf-meta": dataset("../y.bin"), "y.bin": eight}, fault: "bare name"},
		{about: "a dataset below its folder", files: files{"x.sigmf-meta": dataset("in/y.bin"), "in/y.bin": eight}, fault: "bare name"},
	}
}

func TestSigMF(t *testing.T) { checkReadings(t, sigmfReadings()) }

func TestEverySigMFType(t *testing.T) {
	components := map[string]struct {
		stored any
		want   complex64
	}{
		"f32": {[]float32{0.5, -0.25}, 0.5 - 0.25i},
		"f64": {[]float64{0.5, -0.25}, 0.5 - 0.25i},
		"i32": {[]uint32{0x40000000, 0xC0000000}, 0.5 - 0.5i},
		"i16": {[]int16{0x4000, -0x8000}, 0.5 - 1i},
		"i8":  {[]int8{0x40, -0x80}, 0.5 - 1i},
		"u32": {[]uint32{0xC0000000, 0}, 0.5 - 1i},
		"u16": {[]uint16{0xff00, 0}, (0xff00-32767.5)/32767.5 - 1i},
		"u8":  {[]uint8{0xff, 0}, 1 - 1i},
	}
	evenlySpaced := map[string]complex64{"u16": (0xff00 - 32767.5 - 32767.5i) / 32768, "u8": (1 - 1i) * topOfRealU8}
	var cases []reading
	for name, c := range components {
		orders := map[string]binary.ByteOrder{"_le": binary.LittleEndian, "_be": binary.BigEndian}
		if name[1] == '8' {
			orders = map[string]binary.ByteOrder{"": binary.LittleEndian}
		}
		for suffix, order := range orders {
			reals := cmp.Or(evenlySpaced[name], c.want)
			for prefix, want := range map[string][]complex64{"c": {c.want}, "r": {complex(real(reals), 0), complex(imag(reals), 0)}} {
				datatype := prefix + name + suffix
				cases = append(cases, reading{about: datatype, files: pair(meta(`"core:datatype": "`+datatype+`"`, "", ""), pack(order, c.stored)), want: want})

				base := filepath.Join(t.TempDir(), "x")
				testenv.NoError(t, WriteSigMF(base, Meta{Type: datatype}, want))
				written, err := readPath(base, Hints{Checksum: true})
				testenv.NoError(t, err)
				checkSame(t, written.samples, want)
				checkEqual(t, written.info.Type, datatype)
			}
		}
	}
	checkEqual(t, len(cases), 28)
	checkReadings(t, cases)
}

func TestWriteSigMFClips(t *testing.T) {
	base := filepath.Join(t.TempDir(), "x")
	testenv.NoError(t, WriteSigMF(base, Meta{Type: "ci8"}, []complex64{5 - 5i}))
	got, err := readPath(base, Hints{})
	testenv.NoError(t, err)
	checkSame(t, got.samples, []complex64{complex(got.info.FullScale, -1)})
}

func TestRetunes(t *testing.T) {
	captures := `{"core:sample_start": 0, "core:frequency": 100}, {"core:sample_start": 2, "core:frequency": 100},
		{"core:sample_start": 4, "core:frequency": 200}, {"core:sample_start": 6}, {"core:sample_start": 8, "core:frequency": 300}`
	got, err := readPath(pair(meta(cf32Global, captures, ""), le(ramp(8))).write(t), Hints{})
	testenv.NoError(t, err)
	checkEqual(t, got.info.Retunes, []Retune{{4, 200}, {6, 0}})
}

func TestDatasetLinkedOutOfItsFolder(t *testing.T) {
	folder := files{"in/x.sigmf-meta": meta(cf32Global+`, "core:dataset": "y.bin"`, "", ""), "outside": le(ramp(8))}.write(t)
	testenv.NoError(t, os.Symlink("../outside", filepath.Join(folder, "in/y.bin")))
	_, err := readPath(filepath.Join(folder, "in/x.sigmf-meta"), Hints{})
	testenv.WantError(t, err, "leads out of the folder")
}

func TestCollection(t *testing.T) {
	metadata := meta(cf32Global, "", "")
	collection := func(streams string) string { return `{"collection": {"core:streams": [` + streams + `]}}` }
	folder := files{
		"b.sigmf-meta": metadata, "b.sigmf-data": le(ramp(2)), "a.sigmf-meta": metadata, "a.sigmf-data": le(ramp(1)),
		"both.sigmf-collection":   collection(fmt.Sprintf(`{"name": "b", "hash": "%x"}, ["a", "00"]`, sha512.Sum512([]byte(metadata)))),
		"in/out.sigmf-collection": collection(`{"name": "../a"}`),
	}.write(t)
	sources, err := Find(filepath.Join(folder, "both.sigmf-collection"), Hints{Checksum: true})
	testenv.NoError(t, err)
	checkEqual(t, baseNames(folder, sources), []string{"b.sigmf-meta", "a.sigmf-meta"})
	got, err := readSource(sources[0])
	testenv.NoError(t, err)
	checkSame(t, got.samples, ramp(2))
	_, err = readSource(sources[1])
	testenv.WantError(t, err, "SHA-512")
	_, err = Find(filepath.Join(folder, "in/out.sigmf-collection"), Hints{})
	testenv.WantError(t, err, "inside its folder")
}

func TestLostSamplesAndRetunesAreBreaks(t *testing.T) {
	dir := pair(meta(cf32Global+`, "core:offset": 100`, `
		{"core:sample_start": 100, "core:global_index": 5000, "core:frequency": 1e6},
		{"core:sample_start": 110, "core:global_index": 5010, "core:frequency": 1000000.05},
		{"core:sample_start": 120, "core:global_index": 5021, "core:frequency": 1e6},
		{"core:sample_start": 130, "core:global_index": 5031, "core:frequency": 2e6},
		{"core:sample_start": 140, "core:global_index": 5041},
		{"core:sample_start": 150}, {"core:sample_start": 160, "core:global_index": 160},
		{"core:sample_start": 999, "core:global_index": 9999}`, ""), le(ramp(80))).write(t)
	r := testenv.Must(testenv.Must(findOne(filepath.Join(dir, "x.sigmf-meta"), Hints{})).Open(kernels.Go))
	defer r.Close()
	checkEqual(t, r.Info().Breaks, []int64{20, 30, 50})
}

func TestACollectionAboveItsRecordingsFolders(t *testing.T) {
	dir := files{
		"all.sigmf-collection": `{"collection": {"core:version": "1.2.0", "core:streams": [{"name": "x", "hash": ""}]}}`,
		"x/x.sigmf-meta":       meta(cf32Global, "", ""), "x/x.sigmf-data": le(ramp(8)),
	}.write(t)
	checkSame(t, testenv.Must(readPath(filepath.Join(dir, "all.sigmf-collection"), Hints{})).samples, ramp(8))
}
