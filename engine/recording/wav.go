package recording

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
)

const (
	riffHeaderBytes  = 12
	chunkHeaderBytes = 8
)

// wav walks the chunks of a RIFF, RIFX or RF64 file.
type wav struct {
	window
	hints     Hints
	bigEndian bool

	stored           number
	channels         int64
	rateHz, centerHz float64
	longSize         int64 // of the data, from a ds64 chunk
}

type chunk struct {
	id           string
	offset, size int64 // of its body
}

func newWAV(c content, head []byte, h Hints) *wav {
	return &wav{window: window{content: c}, hints: h, bigEndian: head[3] == 'X'}
}

func describeWAV(c content, head []byte, h Hints) (*layout, error) {
	w := newWAV(c, head, h)
	defer w.release()
	var data []chunk
	for at, seen := int64(riffHeaderBytes), 0; at+chunkHeaderBytes <= c.size; seen++ {
		k, err := w.chunkAt(at)
		switch {
		case err != nil:
		case seen == maxAnnotations:
			err = fmt.Errorf("it is over the limit of %d chunks; split it", maxAnnotations)
		case k.id == "data":
			k.size = w.dataSize(k)
			data = append(data, k)
		default:
			err = w.note(k)
		}
		if err != nil {
			return nil, err
		}
		var whole bool
		if at, whole = w.after(k, 0); !whole && len(data) > 0 {
			if at > c.size && k.id == "kiwi" || at+chunkHeaderBytes <= c.size {
				h.warnf("it is damaged or cut short after byte %d, and the rest is left out", k.offset)
			}
			break
		}
	}
	p, err := w.packing()
	if err != nil {
		return nil, err
	}
	var samples int64
	for _, k := range data {
		p.runs = append(p.runs, run{samples, k.offset - samples*p.i.step})
		samples += p.wholeSamples(k.size, h)
	}
	return w.withFacts(p.layout("wav", samples)), nil
}

// describeLiveWAV reads the header of a WAV stream whose writer does not know its
// length yet. It returns nil for any other stream.
func describeLiveWAV(input *bufio.Reader, head []byte, h Hints) *layout {
	if formatByMagic(head) != "wav" {
		return nil
	}
	w := newWAV(contentOf(head), head, h)
	defer w.release()
	const leastOpenSize = 0x7fff0000 // SoX, arecord and FFmpeg each write a size from here up
	k, err := w.chunkAt(riffHeaderBytes)
	for err == nil && k.id != "data" {
		if err = w.note(k); err == nil {
			k, err = w.chunkAt(k.offset + k.size + k.size&1)
		}
	}
	if err != nil || k.size != 0 && k.size < leastOpenSize || w.longSize != 0 {
		return nil
	}
	p, err := w.packing()
	if err != nil {
		return nil
	}
	_, _ = input.Discard(int(k.offset)) // the head is in the buffer
	return w.withFacts(p.streamLayout("wav", input, h))
}

func (w *wav) withFacts(l *layout) *layout {
	l.info.RateHz, l.info.CenterHz = w.rateHz, w.centerHz
	return l
}

func (w *wav) packing() (*packing, error) {
	if w.stored.bytes == 0 {
		return nil, errors.New("it has no fmt chunk to say how samples are stored; copy or save it again")
	}
	return framed(sampleType{number: w.stored}, w.channels, w.channels == 2, w.hints)
}

func (w *wav) integer(b []byte, size int) int64 {
	n := number{bytes: size, bigEndian: w.bigEndian}
	return int64(n.word(b))
}

func (w *wav) chunkAt(at int64) (chunk, error) {
	b, err := w.bytes(at, chunkHeaderBytes)
	if err != nil {
		return chunk{}, err
	}
	return chunk{string(b[:4]), at + chunkHeaderBytes, w.integer(b[4:], 4)}, nil
}

// after returns where k ends, and whether another chunk or the file's end is
// there. Samples can look like a chunk, so one of an unknown kind counts only if
// the same holds after it.
func (w *wav) after(k chunk, unknown int) (at int64, whole bool) {
	const mostUnknown, id3TagBytes = 8, 128
	end := k.offset + k.size
	for at = end + k.size&1; at >= end; at-- { // some writers leave out the padding
		next, err := w.chunkAt(at)
		switch {
		case at == w.size || strings.HasPrefix(next.id, "TAG") && at+id3TagBytes == w.size:
			return w.size, true
		case err != nil || strings.ContainsFunc(next.id, func(r rune) bool { return r < ' ' || r > '~' }):
		case isAmong(strings.TrimSpace(next.id), "data kiwi fmt auxi LIST JUNK id3 ID3"):
			return at, true
		case unknown < mostUnknown:
			if _, whole := w.after(next, unknown+1); whole {
				return at, true
			}
		}
	}
	return end + k.size&1, false
}

// dataSize returns the true size of a data chunk. Recorders leave it at zero
// until they close the file, and let it wrap past 4 GiB.
func (w *wav) dataSize(k chunk) int64 {
	if k.size == math.MaxUint32 {
		k.size = cmp.Or(w.longSize, k.size)
	}
	claimed, rest := k.size, w.size-k.offset
	for ; k.size <= rest; k.size += 1 << 32 {
		if _, whole := w.after(k, 0); whole {
			return k.size
		}
	}
	w.hints.warnf("its header claims %d bytes of samples where %d follow; reading to the end of the file", claimed, rest)
	return rest
}

// note takes what a chunk says about the samples.
func (w *wav) note(k chunk) error {
	if k.id != "fmt " && k.id != "ds64" && k.id != "auxi" {
		return nil
	}
	body, err := w.bytes(k.offset, int(min(k.size, windowBytes)))
	switch {
	case err != nil:
		return err
	case k.id == "fmt ":
		return w.setFormat(body)
	case k.id == "ds64" && len(body) >= 16:
		w.longSize = max(0, w.integer(body[8:], 8))
	case k.id == "auxi":
		w.centerHz = w.auxiCenterHz(body)
	}
	return nil
}

func (w *wav) setFormat(body []byte) error {
	const pcmTag, floatTag, extensibleTag = 1, 3, 0xfffe
	errFormat := errors.New("its fmt chunk is damaged; copy or save it again")
	if len(body) < 16 || w.channels != 0 {
		return errFormat
	}
	tag, frameBytes, bits := w.integer(body, 2), w.integer(body[12:], 2), w.integer(body[14:], 2)
	w.channels, w.rateHz = w.integer(body[2:], 2), float64(w.integer(body[4:], 4))
	if tag == extensibleTag && len(body) >= 28 {
		tag = w.integer(body[24:], 4)
	}
	size := (bits + 7) / 8
	if size == 3 && frameBytes == 4*w.channels {
		size = 4
	}
	kind := byte(signed)
	switch {
	case tag == floatTag && (size == 4 || size == 8):
		kind = floating
	case tag == pcmTag && size == 1:
		kind = unsigned
	case tag != pcmTag || size < 1 || size > 4:
		return fmt.Errorf("its encoding (%#x, %d bits) is not read; save it as PCM of 8 to 32 bits, or as floats", tag, bits)
	}
	if w.channels == 0 || frameBytes != size*w.channels {
		return errFormat
	}
	w.stored = newNumber(kind, int(size), w.bigEndian)
	return nil
}

// auxiCenterHz reads SDR Console's XML, in UTF-8 or UTF-16, or the others' binary record.
func (w *wav) auxiCenterHz(body []byte) float64 {
	const centerAt = 32
	text := string(bytes.ReplaceAll(body, []byte{0}, nil))
	if _, value, found := strings.Cut(text, `RadioCenterFreq="`); found {
		value, _, _ = strings.Cut(value, `"`)
		return scaled(value)
	}
	if len(body) < centerAt+4 || strings.Contains(text, "<?xml") || strings.HasPrefix(text, "<") {
		return 0
	}
	return float64(w.integer(body[centerAt:], 4))
}
