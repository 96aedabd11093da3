package recording

import (
	"encoding/binary"
	"math"
	"strings"
	"testing"
	"unicode/utf16"
)

func wavReadings() []reading {
	floats, eight := fmtChunk(3, 2, 32), le(ramp(8))
	data, list := riffChunk("data", eight), riffChunk("LIST", "odd")
	half := []complex64{0.5 - 0.5i}
	extensible := func(tag uint32, bits uint16) string {
		return riffChunk("fmt ", fmtBody(binary.LittleEndian, 0xfffe, 2, bits)+le(uint16(22), bits, uint32(3), tag, make([]byte, 12)))
	}
	auxi := riffChunk("auxi", le(make([]byte, 32), uint32(433_920_000), make([]byte, 128)))
	xml := riffChunk("auxi", le(utf16.Encode([]rune(`<?xml version="1.0"?><Definition RadioCenterFreq="5800000000"/>`))))
	kiwi := riffChunk("kiwi", "0123456789")
	three := riff(fmtChunk(3, 3, 32), riffChunk("data", le([]float32{1, 2, 3, 4, 5, 6})))
	wav := func(chunks ...string) files { return files{"x.wav": riff(chunks...)} }
	cases := []reading{
		{about: "16 bits", files: wav(fmtChunk(1, 2, 16), riffChunk("data", "\x00\x40\x00\xc0")), want: half},
		{about: "24 bits", files: wav(fmtChunk(1, 2, 24), riffChunk("data", "\x00\x00\x40\x00\x00\xc0")), want: half},
		{about: "32 bits", files: wav(fmtChunk(1, 2, 32), riffChunk("data", le([]int32{1 << 30, -1 << 30}))), want: half},
		{about: "doubles", files: wav(fmtChunk(3, 2, 64), riffChunk("data", le(0.5, -0.5))), want: half},
		{about: "extensible integers", files: wav(extensible(1, 16), riffChunk("data", "\x00\x40\x00\xc0")), want: half},
		{about: "extensible floats", files: wav(extensible(3, 32), data), want: ramp(8)},
		{about: "big-endian", want: half, files: files{"x.wav": be("RIFX", uint32(40), "WAVEfmt ", uint32(16),
			fmtBody(binary.BigEndian, 1, 2, 16), "data", uint32(4), []int16{1 << 14, -1 << 14})}},
		{about: "mono, with padding", files: wav(fmtChunk(1, 1, 8), riffChunk("data", "\xff\x00\xff"), list), want: []complex64{topOfRealU8, -topOfRealU8, topOfRealU8}},
		{about: "mono, with none", files: wav(fmtChunk(1, 1, 8), le("data", uint32(3), "\xff\x00\xff"), list), want: []complex64{topOfRealU8, -topOfRealU8, topOfRealU8}},
		{about: "one of two channels", files: wav(floats, riffChunk("data", le(half))), hints: Hints{Channel: "1"}, want: []complex64{-0.5}},
		{about: "three channels", files: files{"x.wav": three}, want: []complex64{1, 4}, warning: "first of 3"},
		{about: "another extension", files: files{"x.iq": riff(floats, data)}, want: ramp(8)},
		{about: "chunk order", files: wav(riffChunk("JUNK", strings.Repeat("\x00", 28)), floats, list, auxi, data, list), want: ramp(8), centerHz: 433.92e6},
		{about: "fmt last", files: wav(data, floats), want: ramp(8)},
		{about: "unknown chunks", files: wav(riffChunk("bext", "x"), floats, data, riffChunk("cue ", "1234"), riffChunk("_PMX", "x")), want: ramp(8)},
		{about: "XML", files: wav(floats, xml, data), want: ramp(8), centerHz: 5.8e9},
		{about: "a short auxi", files: wav(floats, riffChunk("auxi", "1234"), data), want: ramp(8)},
		{about: "an ID3 tag", files: files{"x.wav": riff(floats, data) + "TAG" + strings.Repeat(" ", 125)}, want: ramp(8)},
		{about: "many data chunks", files: wav(floats, kiwi, riffChunk("data", eight[:24]), kiwi, riffChunk("data", eight[24:])), want: ramp(8)},
		{about: "damage among data chunks", files: wav(floats, kiwi, data, kiwi, "\x00\x00", data), want: ramp(8), warning: "rest is left out"},
		{about: "size zero", files: wav(floats, le("data", uint32(0), eight)), want: ramp(8), warning: "claims 0 bytes"},
		{about: "size unknown", files: wav(floats, le("data", uint32(math.MaxUint32), eight)), want: ramp(8), warning: "reading to the end"},
		{about: "size too small", files: wav(floats, le("data", uint32(16), eight)), want: ramp(8), warning: "reading to the end"},
		{about: "cut short", files: wav(floats, le("data", uint32(800), eight)), want: ramp(8), warning: "claims 800 bytes"},
		{about: "samples that spell a name", files: wav(fmtChunk(1, 2, 8), le("data", uint32(0), "~~~~\x00\x00\x00\x00\xff\xff")), warning: "claims 0 bytes",
			want: []complex64{(-1.5 - 1.5i) / 127.5, (-1.5 - 1.5i) / 127.5, -1 - 1i, -1 - 1i, 1 + 1i}},
		{about: "RF64", files: files{"x.wav": rf64Header(64) + eight + list}, want: ramp(8)},

		{about: "no fmt", files: wav(data), fault: "no fmt chunk"},
		{about: "no data", files: wav(floats), fault: "no samples"},
		{about: "a cut header", files: files{"x.wav": riff(floats, data)[:30]}, fault: "cut short"},
		{about: "mu-law", files: wav(fmtChunk(7, 1, 8), data), fault: "not read"},
		{about: "no channels", files: wav(fmtChunk(1, 0, 16), data), fault: "fmt chunk is damaged"},
		{about: "a frame of another size", files: files{"x.wav": flipped(riff(floats, data), 32)}, fault: "fmt chunk is damaged"},
		{about: "not a WAV", files: files{"x.wav": eight}, fault: "does not start like"},
	}
	for i := range cases {
		cases[i].rateHz = 48000
	}
	return cases
}

func rf64Header(dataBytes uint64) string {
	const unknown = uint32(math.MaxUint32)
	return le("RF64", unknown, "WAVE", riffChunk("ds64", le(dataBytes+72, dataBytes, dataBytes/8, uint32(0))), fmtChunk(3, 2, 32), "data", unknown)
}

func TestWAV(t *testing.T) { checkReadings(t, wavReadings()) }

func TestWAVPastFourGiB(t *testing.T) {
	const dataBytes = 1<<32 + 400
	for _, header := range []string{riff(fmtChunk(3, 2, 32), le("data", uint32(400))), rf64Header(dataBytes)} {
		for _, after := range []string{"", riffChunk("LIST", "INFO")} {
			path := sparseFile(t, "x.wav", map[int64]string{0: header, int64(len(header)) + dataBytes - 16: le(ramp(2), after)})
			checkEnd(t, path, dataBytes/8, ramp(2))
		}
	}
}
