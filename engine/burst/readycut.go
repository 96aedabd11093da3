package burst

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/kernels"
)

// window reads stretches of a recording, and seeks only if one does not follow on from the last.
type window struct {
	reader  *recording.Reader
	samples []complex64 // those just before next
	next    int64
	burst   Burst
	stored  recording.Stored // the same samples, after keepStored
}

func (w *window) reset(r *recording.Reader) {
	w.reader, w.samples, w.next, w.stored.Type = r, w.samples[:0], 0, ""
}

// keepStored comes before the window's first read. Detection's reads must not follow it.
func (j *job) keepStored() {
	if j.KeepStored && j.tuner.isIdle() {
		j.reader.KeepStored(&j.window.stored)
	}
}

// keepLast drops all but some samples.
func (w *window) keepLast(count int) {
	from, to := len(w.samples)-count, len(w.samples)
	w.stored.Bytes = append(w.stored.Bytes[:0], w.stored.Slice(from, to).Bytes...)
	w.samples = w.samples[:copy(w.samples, w.samples[from:])]
}

// read returns the samples from low up to high, or to the end of the recording.
func (w *window) read(low, high int64) ([]complex64, error) {
	if kept := w.next - low; kept >= 0 && kept <= int64(len(w.samples)) {
		w.keepLast(int(kept))
	} else {
		w.keepLast(0)
		w.next = low
		if err := w.reader.SeekSample(low); err != nil {
			return nil, err
		}
	}
	for w.next < high {
		// Growing by steps spares a short stream the memory of the longest burst.
		have, step := len(w.samples), int(min(high-w.next, 1<<20))
		w.samples = slices.Grow(w.samples, step)
		n, err := readFull(w.reader, w.samples[have:have+step])
		if w.samples, w.next = w.samples[:have+n], w.next+int64(n); err != nil || n < step {
			return w.samples, err
		}
	}
	return w.samples[:high-low], nil
}

func (j *job) emitReadyCut(x []complex64, stored recording.Stored, start int64) error {
	j.window.burst = Burst{Start: start, Length: int64(len(x)), Samples: x, Stored: stored, To: len(x), ReadyCut: true}
	return j.emit(&j.window.burst, "")
}

// cutPackets takes each unbroken stretch for one burst.
func (j *job) cutPackets(ctx context.Context, isBurst func([]complex64) bool) error {
	j.keepStored()
	for start, end := int64(0), int64(0); start < min(j.To, j.info.Samples); start = end {
		if _, end = j.stretchAt(start); start < j.From {
			continue
		}
		x, err := j.window.read(start, min(end, j.info.Samples))
		if err = cmp.Or(err, ctx.Err()); err == nil && !isConstant(x) && isBurst(x) {
			err = j.emitReadyCut(x, j.window.stored, start)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *job) cutWhole() error {
	if j.From > 0 {
		return nil
	}
	var x []complex64
	var err error
	if j.keepStored(); j.info.Samples <= MaxLength {
		x, err = j.window.read(0, MaxLength+1)
	}
	switch {
	case err != nil:
		return err
	case max(j.info.Samples, int64(len(x))) > MaxLength:
		return j.errorf("a burst has at most %d samples, and this file has more; use --cut detect or --cut N", MaxLength)
	case len(x) == 0:
		return nil
	}
	return j.emitReadyCut(x, j.window.stored, 0)
}

func (j *job) cutRows(ctx context.Context, length int64) error {
	if length > MaxLength {
		return j.errorf("a burst has at most %d samples, and these rows have %d; use --cut detect", MaxLength, length)
	}
	// A live stream's bursts must not wait for later ones.
	stride := length
	if j.info.Samples >= 0 {
		stride *= max(1, 2*pageLength/length)
	}
	j.keepStored()
	for start := (j.From + length - 1) / length * length; start < j.To; {
		x, err := j.window.read(start, start+stride)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		ended, first := int64(len(x)) < stride, start
		for ; int64(len(x)) >= length && start < j.To; x, start = x[length:], start+length {
			stored := j.window.stored.Slice(int(start-first), int(start-first+length))
			if err := j.emitReadyCut(x[:length:length], stored, start); err != nil {
				return err
			}
		}
		if ended {
			if len(x) > 0 && int64(len(x)) < length && start < j.To && j.Warn != nil {
				j.Warn(fmt.Sprintf("%s: the last %d samples do not fill a burst of %d, and are left out", j.info.Name, len(x), length))
			}
			break
		}
	}
	return nil
}

func (j *job) cutSpans(ctx context.Context, spans []dataset.Span) error {
	first, _ := slices.BinarySearchFunc(spans, j.From, func(s dataset.Span, from int64) int { return cmp.Compare(s.Start, from) })
	j.keepStored()
	for i := first; i < len(spans) && spans[i].Start < j.To; i++ {
		s := span{spans[i].Start, spans[i].Length}
		if s.Length > MaxLength {
			return j.errorf("a burst has at most %d samples, and the one marked at %d has %d; use --cut detect", MaxLength, s.Start, s.Length)
		}
		low, high := max(s.Start-2*margin, 0), s.end()+2*margin
		if row := j.info.RowLength; row > 0 { // the next row is another burst, even if no span marks it
			low, high = max(low, s.Start/row*row), min(high, (s.end()+row-1)/row*row)
		}
		if i > 0 {
			low = min(max(low, spans[i-1].Start+spans[i-1].Length), s.Start)
		}
		if i+1 < len(spans) {
			high = max(min(high, spans[i+1].Start), s.end())
		}
		x, err := j.window.read(low, high)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if low+int64(len(x)) < s.end() {
			return j.errorf("the burst marked at %d, of %d samples, runs past the end of the recording", s.Start, s.Length)
		}
		b := &j.window.burst
		*b = Burst{Start: s.Start, Length: s.Length, Samples: x, From: int(s.Start - low), To: int(s.end() - low), ReadyCut: true}
		_, unbroken := j.stretchAt(s.Start)
		b.Truncated = unbroken < s.end()
		b.Stored = j.window.stored.Slice(0, len(x))
		b.listenAround(j.Tier)
		if err := j.emit(b, spans[i].Device); err != nil {
			return err
		}
	}
	return nil
}

// listenAround takes the offset and the noise from the quieter side of a
// ready-cut burst, if that is silence.
func (b *Burst) listenAround(t kernels.Tier) {
	if len(b.Samples)-len(b.Body()) < margin {
		return
	}
	least := float64(Level(b.Body(), 0)) / 1.5
	for _, side := range [][]complex64{b.Samples[:b.From/2], b.Samples[(b.To+len(b.Samples)+1)/2:]} {
		if power := dsp.Energy(t, side) / float64(len(side)); len(side) >= margin/2 && power < least {
			least, b.DC = power, dsp.Mean(side)
			b.Noise = max(float32(power)-dsp.Norm(b.DC), 0)
		}
	}
}

// isStructured reports whether x is unlike noise: narrow, or of steady amplitude.
func isStructured(t kernels.Tier, x []complex64) bool {
	centred, power := make([]complex64, len(x)), make([]float32, len(x))
	t.Mix(centred, x, dsp.Mean(x), 0)
	t.Power(power, centred, 0)
	// The second moment of noise's power is twice the square of its mean.
	sum := t.Sum(power)
	return sum > 0 && (t.Dot(power, power)*float64(len(x)) < 1.6*sum*sum || dsp.OccupiedWidth(centred) < math.Pi/2)
}
