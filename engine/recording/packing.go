package recording

import (
	"fmt"
	"math"
	"sort"
	"strconv"
	"strings"

	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
)

// plane locates all the I values, or all the Q values: the k-th is at offset+k*step.
type plane struct {
	number
	offset, step int64
}

// run is a stretch of samples with no other bytes among them.
type run struct {
	start   int64
	skipped int64 // bytes before it that are not samples
}

// packing says where binary samples lie.
type packing struct {
	i, q plane // q is zero for real samples
	runs []run
	// If rowLength is set, each row starts rowPitch steps after the one before.
	rowLength, rowPitch int64
}

// framed returns the packing of one channel, where channels take turns sample by
// sample. Two real channels are I and Q if the hints say so, or by pairByDefault.
func framed(t sampleType, channels int64, pairByDefault bool, h Hints) (*packing, error) {
	if channels < 1 || channels > maxChannels {
		return nil, fmt.Errorf("it claims %d channels; 1 to %d are read", channels, maxChannels)
	}
	channel, pair, err := pickChannel(channels, !t.complex, pairByDefault, h)
	if err != nil {
		return nil, err
	}
	p := &packing{i: plane{t.number, channel * t.sampleBytes(), channels * t.sampleBytes()}}
	if t.complex || pair {
		p.q = p.i
		p.q.offset += int64(t.bytes)
	}
	return p, nil
}

// pickChannel returns the channel to read, and whether the next one is its Q.
func pickChannel(channels int64, isReal, pairByDefault bool, h Hints) (channel int64, pair bool, err error) {
	if channels == 1 {
		return 0, false, nil // a folder may mix files of one channel and of several
	}
	choices := fmt.Sprintf("--channel takes 0 to %d", channels-1)
	if isReal {
		choices += ", or iq to read the first two as I and Q"
	}
	switch channel, err := strconv.ParseInt(h.Channel, 10, 64); {
	case isReal && (strings.EqualFold(h.Channel, "iq") || h.Channel == "" && pairByDefault):
		return 0, true, nil
	case h.Channel == "":
		h.warnf("reading only the first of %d channels; %s", channels, choices)
		return 0, false, nil
	case err == nil && channel >= 0 && channel < channels:
		return channel, false, nil
	}
	return 0, false, fmt.Errorf("it has no channel %.40q; %s", h.Channel, choices)
}

func (p *packing) sampleType() sampleType { return sampleType{p.i.number, p.q.bytes != 0} }

// wholeSamples returns how many samples size bytes hold, and warns of any left over.
func (p *packing) wholeSamples(size int64, h Hints) int64 {
	if size > p.i.step && size%p.i.step != 0 {
		h.warnf("the last sample is incomplete, and is left out")
	}
	return size / p.i.step
}

func (p *packing) layout(format string, samples int64) *layout {
	return &layout{
		info:    p.sampleType().info(format, samples),
		packing: p,
		decoder: func(c content, tier kernels.Tier) decoder { return p.decoder(c, c, tier) },
	}
}

// locate returns where a sample is, as steps and further bytes, and how many
// samples from it on lie evenly.
func (p *packing) locate(at int64) (steps, skipped, count int64) {
	if p.rowLength > 0 {
		column := at % p.rowLength
		return at/p.rowLength*p.rowPitch + column, 0, p.rowLength - column
	}
	count = math.MaxInt64
	next := sort.Search(len(p.runs), func(i int) bool { return p.runs[i].start > at })
	if next < len(p.runs) {
		count = p.runs[next].start - at
	}
	if next > 0 {
		skipped = p.runs[next-1].skipped
	}
	return at, skipped, count
}

// interleaved reports whether I and Q take turns, with nothing between them.
func (p *packing) interleaved() bool {
	size := int64(p.i.bytes)
	return p.i.step == 2*size && p.q == plane{p.i.number, p.i.offset + size, p.i.step}
}

// unpack converts samples from bytes that start at their first I and first Q.
func (p *packing) unpack(tier kernels.Tier, dst []complex64, i, q []byte) {
	values := kernels.Floats(dst)
	switch {
	case p.interleaved():
		p.i.convert(tier, values, i)
	case p.q.bytes == 0:
		clear(dst)
		even := p.i.evenlySpaced()
		even.gather(values, 2, i, int(p.i.step))
	default:
		p.q.gather(values[1:], 2, q, int(p.q.step))
		p.i.gather(values, 2, i, int(p.i.step))
	}
}

// unpacker decodes binary samples from a content.
type unpacker struct {
	*packing
	tier             kernels.Tier
	iWindow, qWindow window
	kept             *[]byte // see KeepStored
}

func (p *packing) decoder(i, q content, tier kernels.Tier) *unpacker {
	return &unpacker{packing: p, tier: tier, iWindow: window{content: i}, qWindow: window{content: q}}
}

// Reads of float32 from directMinBytes up skip the window's copy. They are cut at
// directMaxBytes so that the check for NaN finds them in the cache.
const directMinBytes, directMaxBytes = 16 << 10, 256 << 10

func (u *unpacker) decode(dst []complex64, at int64) (int, error) {
	steps, skipped, count := u.locate(at)
	count = min(count, int64(len(dst)))
	offset := u.i.offset + steps*u.i.step + skipped
	interleaved := u.interleaved()
	if interleaved && u.i.number == float32Number && count*u.i.step >= directMinBytes {
		count = min(count, directMaxBytes/u.i.step)
		return int(count), u.iWindow.fill(lists.Bytes(kernels.Floats(dst[:count])), offset)
	}
	count = min(count, windowBytes/max(u.i.step, u.q.step))
	iBytes := (count-1)*u.i.step + int64(u.i.bytes)
	if interleaved {
		iBytes = count * u.i.step
	}
	var q []byte
	i, err := u.iWindow.bytes(offset, int(iBytes))
	if err == nil && !interleaved && u.q.bytes != 0 {
		q, err = u.qWindow.bytes(u.q.offset+steps*u.q.step+skipped, int((count-1)*u.q.step)+u.q.bytes)
	}
	if err != nil {
		return 0, err
	}
	u.unpack(u.tier, dst[:count], i, q)
	if u.kept != nil {
		*u.kept = append(*u.kept, i...)
	}
	return int(count), nil
}

func (u *unpacker) release() {
	u.iWindow.release()
	u.qWindow.release()
}
