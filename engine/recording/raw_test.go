package recording

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
)

func noise(n int) []float64 {
	random := rand.New(rand.NewPCG(1, 2))
	values := make([]float64, n)
	for i := range values {
		values[i] = random.NormFloat64() / 100
	}
	return values
}

func rawReadings() []reading {
	const html = "<!DOCTYPE html>\n<html lang=\"en\"><head><title>Not found</title></head></html>\n"
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 262144\n"
	half := []complex64{0.5 - 0.5i}
	integers := make([]int16, 512)
	for i, v := range noise(len(integers)) {
		integers[i] = int16(1000 * v)
	}
	cases := []reading{
		{about: "rtl_433", files: files{"g002_868M_1000k.cu8": "\xff\x00"}, want: []complex64{1 - 1i}, rateHz: 1e6, centerHz: 868e6},
		{about: "rtl_433's old extension", files: files{"g.data": "\xff\x00"}, want: []complex64{1 - 1i}},
		{about: "gqrx", files: files{"gqrx_20240101_120000_433920000_2000000_fc.raw": le(half)}, want: half, rateHz: 2e6, centerHz: 433.92e6},
		{about: "upper case", files: files{"X.CS16": le([]int16{1 << 14, -1 << 14})}, want: half},
		{about: "real", files: files{"x.f32": le([]float32{1, 2})}, want: []complex64{1, 2}},
		{about: "long", files: files{"x.cfile": le(ramp(100_000))}, want: ramp(100_000)},
		{about: "gzip", files: files{"x_1Msps.cf32.gz": gzipped(le(ramp(20_000)))}, want: ramp(20_000), rateHz: 1e6},
		{about: "a type outranks the name", files: files{"x.cu8": be([]int16{1 << 14, -1 << 14})}, hints: Hints{Type: "ci16_be"}, want: half},
		{about: "part of a sample", files: files{"x.cs8": "\x40\xc0\x40"}, want: half, warning: "incomplete"},
		{about: "quiet bytes are not text", files: files{"x.cu8": strings.Repeat("~", 20)}, want: slices.Repeat([]complex64{(-1.5 - 1.5i) / 127.5}, 10)},

		{about: "empty", files: files{"x.cu8": ""}, fault: "empty"},
		{about: "less than a sample", files: files{"x.cf32": "\x00\x01"}, fault: "no samples"},
		{about: "a web page", files: files{"x_250k.cu8": html}, fault: "text, not samples"},
		{about: "a Git LFS pointer", files: files{"x_250k.cu8": pointer}, fault: "git lfs pull"},
		{about: "a picture", files: files{"x.cu8": "\x89PNG\r\n\x1a\n\x00"}, fault: ".png"},
		{about: "doubles named as floats", files: files{"x.cf32": le(noise(512))}, fault: "cf64"},
		{about: "integers named as floats", files: files{"x.cf32": le(integers)}, fault: "--type"},
		{about: "NaN", files: files{"x.cf32": le(ramp(9000), float32(math.NaN()), float32(0))}, fault: "sample 9000 is not a finite"},
		{about: "beyond float32", files: files{"x.cf64": le(1.0, 1e300)}, fault: "sample 0 is not a finite"},
		{about: "HDF5", files: files{"x.h5": "\x89HDF\r\n\x1a\n\x00"}, fault: "h5py"},
		{about: "a pickle", files: files{"x.pkl": "\x80\x04\x95\x00"}, fault: "pickle"},
		{about: "cut gzip", files: files{"x.cu8.gz": gzipped(le(ramp(999)))[:900]}, fault: "cut short"},
	}
	for extension, data := range map[string]string{
		"cs8 sc8 c8 complex16s":    "\x40\xc0",
		"cs16 sc16 c16 complex32s": le([]int16{1 << 14, -1 << 14}),
		"cs32 sc32 c32":            le([]int32{1 << 30, -1 << 30}),
		"cf32 fc32 cfile complex":  le(half),
		"cf64 fc64":                le(0.5, -0.5),
	} {
		for e := range strings.FieldsSeq(extension) {
			cases = append(cases, reading{about: e, files: files{"x." + e: data}, want: half})
		}
	}
	for _, e := range []string{"cu8", "uc8", "complex16u"} {
		cases = append(cases, reading{about: e, files: files{"x." + e: "\xff\x00"}, want: []complex64{1 - 1i}})
	}
	for _, e := range []string{"iq", "bin", "raw", "dat"} {
		cases = append(cases, reading{about: e + " is not guessed", files: files{"x." + e: le(ramp(8))}, fault: "pass --type"})
	}
	return cases
}

func TestRaw(t *testing.T) { checkReadings(t, rawReadings()) }

func TestFactsInNames(t *testing.T) {
	for name, want := range map[string]nameFacts{
		"g001_433.92M_250k.cu8":                                  {250e3, 433.92e6},
		"g001_433.92m_250K.cu8":                                  {250e3, 433.92e6},
		"gqrx_20240101_120000_433920000_2000000_fc.raw":          {2e6, 433.92e6},
		"baseband_433920000Hz_12-00-00_31-01-2024.wav":           {0, 433.92e6},
		"SDRSharp_20170821_180000Z_7086000Hz_IQ.wav":             {0, 7086e3},
		"SDRSharp_20170821_180000Z_137650kHz_IQ.wav":             {0, 137650e3},
		"HDSDR_20140419_185856Z_8500kHz_RF.wav":                  {0, 8500e3},
		"HackRF_20240101_120000Z_433920kHz_IQ.wav":               {0, 433.92e6},
		"HackRF-20240101_120000-433_92MHz-2MSps-2MHz.complex16s": {2e6, 433.92e6},
		"WiFi_air_X310_3123D52_14ft_run1.sigmf-data":             {},
		"door_5m_run1.cu8":                                       {},
		"door_100m_run1.cu8":                                     {},
		"run_2_4MSps.cu8":                                        {},
		"folder_868M_1000k/x.cu8":                                {},
	} {
		if got := parseName(name, extension(name) != "wav"); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestFlagOutranksHeaderOutranksName(t *testing.T) {
	folder := files{"g002_868M_1000k.cu8": "\x00\x00", "x_7MHz_9ksps.wav": riff(fmtChunk(1, 2, 8), riffChunk("data", "\x00\x00"))}.write(t)
	for _, c := range []struct {
		name  string
		hints Hints
		want  Info
	}{
		{"g002_868M_1000k.cu8", Hints{}, Info{RateHz: 1e6, CenterHz: 868e6, TypeFrom: FromName, RateFrom: FromName, CenterFrom: FromName}},
		{"g002_868M_1000k.cu8", Hints{Type: "ci8", RateHz: 5}, Info{RateHz: 5, CenterHz: 868e6, TypeFrom: FromFlag, RateFrom: FromFlag, CenterFrom: FromName}},
		{"x_7MHz_9ksps.wav", Hints{}, Info{RateHz: 48000, CenterHz: 7e6, TypeFrom: FromHeader, RateFrom: FromHeader, CenterFrom: FromName}},
		{"x_7MHz_9ksps.wav", Hints{RateHz: 5, CenterHz: 6}, Info{RateHz: 5, CenterHz: 6, TypeFrom: FromHeader, RateFrom: FromFlag, CenterFrom: FromFlag}},
	} {
		got, err := readPath(filepath.Join(folder, c.name), c.hints)
		testenv.NoError(t, err)
		i := got.info
		checkEqual(t, Info{RateHz: i.RateHz, CenterHz: i.CenterHz, TypeFrom: i.TypeFrom, RateFrom: i.RateFrom, CenterFrom: i.CenterFrom}, c.want)
	}
}

func TestParseHertz(t *testing.T) {
	for text, want := range map[string]float64{
		"433.92M": 433.92e6, "250k": 250e3, "2e6": 2e6, "2.4 MS/s": 2.4e6, "1GHz": 1e9, "12001": 12001,
		"": 0, "fast": 0, "-1k": 0, "0": 0, "inf": 0, "nan": 0, "1,5M": 0,
	} {
		if got, err := ParseHertz(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %g, %v; want %g", text, got, err, want)
		}
	}
}

func TestOneZeroPointInEveryContainer(t *testing.T) {
	var data []byte
	var want []complex64
	for v := range 256 {
		data = append(data, byte(v), byte(255-v))
		want = append(want, complex64(complex((float64(v)-127.5)/127.5, (127.5-float64(v))/127.5)))
	}
	checkReadings(t, []reading{
		{about: "raw", files: files{"x.cu8": string(data)}, want: want},
		{about: "SigMF", files: pair(meta(`"core:datatype": "cu8"`, "", ""), string(data)), want: want},
		{about: "WAV", files: files{"x.wav": riff(fmtChunk(1, 2, 8), riffChunk("data", string(data)))}, want: want, rateHz: 48000},
		{about: "NumPy", files: files{"x.npy": npyFile("|u1", "256, 2", data)}, want: want},
	})
}

const topOfRealU8 = 1 - 0x1p-24

// Uneven steps would move values that lie on a histogram's edge.
func TestRealIntegersKeepEvenSteps(t *testing.T) {
	for datatype, levels := range map[string]int{"ru8": 1 << 8, "ru16": 1 << 16} {
		var data []byte
		for v := range levels {
			if data = append(data, byte(v)); levels > 1<<8 {
				data = append(data, byte(v>>8))
			}
		}
		path := filepath.Join(t.TempDir(), "x.bin")
		testenv.NoError(t, os.WriteFile(path, data, 0o600))
		got, err := readPath(path, Hints{Type: datatype})
		testenv.NoError(t, err)
		level := func(v int) float64 { return float64(real(got.samples[v])) }
		for v := 1; v < levels; v++ {
			if step := level(v) - level(v-1); step != level(1)-level(0) {
				t.Fatalf("%s: the step to %d is %g, and the first %g", datatype, v, step, level(1)-level(0))
			}
		}
		checkEqual(t, level(levels-1), float64(got.info.FullScale))
	}
}

func TestSamplesPastTwoToThe31(t *testing.T) {
	const start = 1<<31 + 12345
	checkEnd(t, sparseFile(t, "x.cu8", map[int64]string{2 * start: "\xff\x00\xff\xff"}), start+2, []complex64{-1 - 1i, 1 - 1i, 1 + 1i})
}
