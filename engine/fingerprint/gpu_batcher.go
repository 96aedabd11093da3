package fingerprint

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
	"github.com/rfprint/rfprint/kernels/cuda"
)

// Batcher is an Extractor for the bursts of one recording at a time, which may leave
// RF-DNA and histograms to a GPU. It is not safe for concurrent use.
type Batcher struct {
	extractor *Extractor
	machine   *compute.Machine
	anyBurst  bool // goes to the card, and not only one that comes as integers

	row      int // of the burst in hand
	rows     []int
	waiting  cuda.Bursts // a region for each of those rows
	measured cuda.Fingerprints
	nearest  []cuda.Neighbour // of every row
	samples  []complex64
}

// NewBatchers returns one for each thread, and whether they want bursts with their
// Stored samples. expect estimates how many of those will come, and from how many
// recordings. The choice of a GPU holds for them all, so that no result depends on how
// they are shared out.
func NewBatchers(m *compute.Machine, p *Plan, expect func() (integerSamples float64, recordings int)) (batchers []*Batcher, wantStored bool) {
	fits := cuda.Built && p.Features.Has(WithRFDNA|WithHistogram) && !p.Features.Has(WithEntropy)
	anyBurst := fits && m.WantsGPU(compute.Work{})
	onGPU := anyBurst
	if fits && !anyBurst && p.Region.Kind == Whole && p.Features.Has(WithRFDNA) {
		const savedNanos, bytes = 0.4, 4 // for each sample; the CPU still reads and copies it
		samples, recordings := expect()
		onGPU = m.WantsGPU(compute.Work{CoreNanos: savedNanos * samples, Bytes: bytes * samples, Waits: float64(recordings)})
	}
	for range m.Threads() {
		b := &Batcher{extractor: spareExtractor(m.Kernels(), p), machine: m, anyBurst: anyBurst}
		if batchers = append(batchers, b); onGPU {
			b.extractor.postpone = b.postpone
		}
	}
	return batchers, onGPU && batchers[0].extractor.channel == nil
}

// spareExtractors spare a short call the design of filters and the making of buffers.
var spareExtractors sync.Pool

func spareExtractor(t kernels.Tier, p *Plan) *Extractor {
	if e, ok := spareExtractors.Get().(*Extractor); ok && e.plan == p && e.tier == t {
		return e
	}
	return NewExtractor(t, p)
}

// Release ends the Batcher's use. Its memory may serve another, so its plan must never change.
func (b *Batcher) Release() {
	b.extractor.postpone = nil
	spareExtractors.Put(b.extractor)
}

// Add appends a row to x for a burst, which is complete after Finish. Its error is that of Extract.
func (b *Batcher) Add(x *compute.Matrix[float64], next *burst.Burst) error {
	n := b.extractor.Len()
	if len(x.Data)+n > cap(x.Data) {
		x.Data = slices.Grow(x.Data, max(n, 3*len(x.Data))) // smaller steps leave more garbage
	}
	b.row, x.Rows, x.Cols, x.Data = x.Rows, x.Rows+1, n, x.Data[:len(x.Data)+n]
	return b.extractor.Extract(x.Row(b.row), next)
}

var encodings = map[string]cuda.Encoding{"cu8": cuda.U8, "ci8": cuda.I8, "ci16_le": cuda.I16}

// postpone keeps a region for the card, or reports false. The card can take the
// receiver's offset off stored integers, but it has no filter.
func (b *Batcher) postpone(region []complex64, stored *burst.Burst, from int) bool {
	w, plan := &b.waiting, b.extractor.plan
	encoding, isReal := encodings[stored.Stored.Type], stored.Real && plan.Features.Has(WithHistogram)
	if b.extractor.channel != nil {
		encoding = cuda.F32
	}
	if len(b.rows) == 0 {
		*w = cuda.Bursts{Encoding: encoding, Real: isReal, Data: w.Data[:0], Starts: append(w.Starts[:0], 0), Offsets: w.Offsets[:0]}
	}
	var offset complex64
	switch {
	case encoding != w.Encoding || isReal != w.Real:
		return false
	case encoding != cuda.F32:
		if w.Data = append(w.Data, stored.Stored.Slice(from, from+len(region)).Bytes...); plan.Region.Kind != Whole {
			offset = stored.DC
		}
	case !b.anyBurst || isReal && plan.Features.Has(WithRFDNA): // which take different samples
		return false
	case isReal:
		for _, v := range stored.Samples[from:][:len(region)] {
			w.Data = binary.LittleEndian.AppendUint32(w.Data, math.Float32bits(real(v)))
		}
	default:
		w.Data = append(w.Data, lists.Bytes(kernels.Floats(region))...)
	}
	b.rows, w.Starts, w.Offsets = append(b.rows, b.row), append(w.Starts, len(w.Data)/encoding.Bytes()), append(w.Offsets, offset)
	return true
}

// Finish completes the rows that were added to x. It blanks those that turn out to
// have no fingerprint, and gives failed the cause.
//
// If a card measured them, it goes straight on to a search that is not zero, and Finish
// returns the K nearest of every row, which are good until its next call. A row that
// the card did not measure has none. Otherwise they are nil.
func (b *Batcher) Finish(ctx context.Context, x compute.Matrix[float64], search cuda.Search, failed func(row int, cause error)) ([]cuda.Neighbour, error) {
	if !cuda.Built || len(b.rows) == 0 {
		return nil, nil
	}
	defer func() { b.rows = b.rows[:0] }()
	first, k := b.extractor.traits+b.extractor.shapes, search.K
	done, err := b.machine.OnGPU(ctx, (b.extractor.plan.Features & regional).String(), func(card *cuda.Card) error {
		return card.Fingerprint(ctx, b.order(x, first, search), b.waiting)
	}, func(*cuda.Card) bool {
		got, want, counts := make([]float64, x.Cols-first), make([]float64, x.Cols-first), x.Cols-first-b.measured.Bins
		return compute.SpotCheck(len(b.rows), func(i int) bool {
			if found := b.fromCard(got, i); b.fromCPU(want, i) != nil {
				return !found
			}
			return sameFeatures(got, want) && slices.Equal(got[counts:], want[counts:])
		})
	})
	if err != nil {
		return nil, err
	}
	nearest := dsp.Resize(&b.nearest, k*x.Rows)
	for i := range nearest {
		nearest[i] = cuda.Neighbour{Distance: math.Inf(1), Row: -1}
	}
	for i, row := range b.rows {
		if dst := x.Row(row)[first:]; done && b.fromCard(dst, i) {
			copy(nearest[row*k:][:k], b.measured.Nearest[i*k:])
		} else if cause := b.fromCPU(dst, i); cause != nil {
			failed(row, blank(x.Row(row), cause))
		}
	}
	if !done || k == 0 {
		return nil, nil
	}
	return nearest, nil
}

// order returns what the card is to do. A search needs the first columns of x too,
// which the CPU has measured.
func (b *Batcher) order(x compute.Matrix[float64], first int, search cuda.Search) cuda.Fingerprints {
	p, m := b.extractor.plan, &b.measured
	if p.Features.Has(WithRFDNA) {
		m.RFDNA = p.RFDNA.forGPU()
		dsp.Resize(&m.Features, len(b.rows)*p.RFDNA.Len())
	}
	if p.Features.Has(WithHistogram) {
		m.Bins = p.Histogram.Len()
		dsp.Resize(&m.Counts, len(b.rows)*m.Bins)
	}
	m.Search, m.Given = search, m.Given[:0]
	if dsp.Resize(&m.Nearest, len(b.rows)*search.K); search.K > 0 {
		for _, row := range b.rows {
			m.Given = append(m.Given, x.Row(row)[:first]...)
		}
	}
	return *m
}

// fromCard copies the features of the i-th waiting region, and reports whether it has them all.
func (b *Batcher) fromCard(dst []float64, i int) bool {
	m := &b.measured
	width, counts := len(dst)-m.Bins, m.Counts[i*m.Bins:][:m.Bins]
	copy(dst[:width], m.Features[i*width:])
	for bin, count := range counts {
		dst[width+bin] = float64(count)
	}
	return !math.IsNaN(dst[0]) && (m.Bins == 0 || !hasNoCounts(counts))
}

func (b *Batcher) fromCPU(dst []float64, i int) error {
	region := decode(b.extractor.tier, &b.samples, b.waiting, i)
	return b.extractor.describe(dst, region, &burst.Burst{Samples: region, Real: b.waiting.Real}, 0)
}

// decode returns burst i as the CPU's kernels take it.
func decode(t kernels.Tier, buffer *[]complex64, b cuda.Bursts, i int) []complex64 {
	count := b.Starts[i+1] - b.Starts[i]
	data := b.Data[b.Starts[i]*b.Encoding.Bytes():][:count*b.Encoding.Bytes()]
	if b.Real {
		x := dsp.Resize(buffer, count)
		for j := range x {
			x[j] = complex(math.Float32frombits(binary.LittleEndian.Uint32(data[4*j:])), 0)
		}
		return x
	}
	x := dsp.Resize(buffer, count/2)
	switch values := kernels.Floats(x); b.Encoding {
	case cuda.U8:
		t.ConvertU8(values, data)
	case cuda.I8:
		t.ConvertI8(values, data)
	case cuda.I16:
		t.ConvertI16(values, data)
	default:
		copy(lists.Bytes(values), data)
	}
	if i < len(b.Offsets) && b.Offsets[i] != 0 {
		t.Mix(x, x, b.Offsets[i], 0)
	}
	return x
}
