package recording

import (
	"archive/zip"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

// drain finds and reads everything in a folder, as a command would.
func drain(b *testing.B, folder string) (samples int64) {
	sources, err := Find(folder, Hints{})
	testenv.NoError(b, err)
	block := make([]complex64, 4096)
	for _, source := range sources {
		r, err := source.Open(kernels.Best())
		testenv.NoError(b, err)
		for n := 1; n > 0; samples += int64(n) {
			n, _ = r.Read(block)
		}
		r.Close()
	}
	return samples
}

func BenchmarkRead(b *testing.B) {
	const n = 1 << 22
	random := rand.New(rand.NewPCG(1, 2))
	samples := make([]complex64, n)
	for i := range samples {
		samples[i] = complex(float32(random.IntN(256))/256, float32(random.IntN(256))/256)
	}
	stored := func(name string) string {
		var data strings.Builder
		t, _ := parseType(name)
		testenv.NoError(b, t.write(&data, samples))
		return data.String()
	}
	text := func() string {
		var data strings.Builder
		for i, z := range samples[:n/16] {
			fmt.Fprintf(&data, "%.9f,%.6f\n", float64(i)/1e9, real(z))
		}
		return data.String()
	}
	for _, c := range []struct {
		name string
		data func() string
	}{
		{"x.cu8", func() string { return stored("cu8") }},
		{"x.cs16", func() string { return stored("ci16") }},
		{"x.cf32", func() string { return stored("cf32") }},
		{"x.cf64", func() string { return stored("cf64") }},
		{"x.cs32", func() string { return stored("ci32") }},
		{"x.s8", func() string { return stored("ri8") }},
		{"x.cu8.gz", func() string { return gzipped(stored("cu8")) }},
		{"24-bit.wav", func() string { return riff(fmtChunk(1, 2, 24), riffChunk("data", stored("cf32")[:6*n])) }},
		{"big-endian.npy", func() string { return npyFile(">i2", fmt.Sprint(n, ", 2"), stored("ci16_be")) }},
		{"fortran.npy", func() string { return npyFile("<c8", "4096, 1024F", stored("cf32")) }},
		{"compressed.npz", func() string { return files{"x.npy": npyFile("<c8", "4096, 1024", stored("cf32"))}.zip(zip.Deflate) }},
		{"compressed.mat", func() string { return matFile(matZipped(matSamples("x", 1, samples))) }},
		{"x.csv", text},
	} {
		b.Run(c.name, func(b *testing.B) {
			folder := files{c.name: c.data()}.write(b)
			var total int64
			for b.Loop() {
				total += drain(b, folder)
			}
			b.ReportMetric(float64(total)/b.Elapsed().Seconds()/1e6, "Msamples/s")
		})
	}
}

func BenchmarkTenThousandFiles(b *testing.B) {
	data := strings.Repeat("\x80\x7f", 4096)
	for format, one := range map[string]files{"raw": {"_433.92M_250k.cu8": data}, "sigmf": pair(meta(`"core:datatype": "cu8"`, "", ""), data)} {
		b.Run(format, func(b *testing.B) {
			all := files{}
			for i := range 10_000 {
				for name, data := range one {
					all[fmt.Sprintf("%d/g%d%s", i/100, i, name)] = data
				}
			}
			folder := all.write(b)
			b.ReportAllocs()
			for b.Loop() {
				drain(b, folder)
			}
		})
	}
}

func BenchmarkMillionAnnotations(b *testing.B) {
	var list strings.Builder
	for i := range 1_000_000 {
		fmt.Fprintf(&list, `,{"core:sample_start": %d, "core:sample_count": 1, "core:label": "device-%03d"}`, i, i%100)
	}
	folder := pair(meta(`"core:datatype": "cu8"`, "", list.String()[1:]), strings.Repeat("\x80\x7f", 1_000_000)).write(b)
	b.ReportAllocs()
	for b.Loop() {
		drain(b, folder)
	}
}
