package burst

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/kernels"
)

// Settings are all that decides which bursts a recording holds.
type Settings struct {
	Cut     Cut     `json:"cut"`
	Profile Profile `json:"profile"`
	// Tuning is what bursts are brought to, where it and the recording's own are known.
	Tuning Tuning `json:"tuning"`
}

// AsCut returns the settings for a cut that needs nothing learned: Whole, or a length.
func AsCut(cut Cut) Settings { return Settings{Cut: cut, Profile: Profile{Window: minWindow}} }

// Validate reports settings that no training gives.
func (s Settings) Validate() error {
	if !(s.Tuning.RateHz >= 0) {
		return errors.New("the sample rate is negative")
	}
	return s.Profile.Validate()
}

// Cutter finds the bursts of one recording after another, in flat memory. It
// is not safe for concurrent use.
type Cutter struct {
	Settings
	Tier kernels.Tier
	// Warn, if set, is told of samples that are left out.
	Warn func(string)
	// KeepStored gives bursts their Stored samples, where it can.
	KeepStored bool

	detector detector
	window   window
	tuner    tuner
}

// job is one recording on its way through a Cutter.
type job struct {
	*Cutter
	dataset.Recording
	reader *recording.Reader
	info   recording.Info
	do     func(*Burst) error
}

// ErrEnough is what Each's callback returns to skip the rest of a recording.
var ErrEnough = errors.New("enough")

// Each calls do for the bursts of a recording, in order of their starts. It
// returns do's first error, unless that is ErrEnough.
func (c *Cutter) Each(ctx context.Context, rec dataset.Recording, do func(*Burst) error) error {
	if err := c.each(ctx, rec, do); !errors.Is(err, ErrEnough) {
		return err
	}
	return nil
}

func (c *Cutter) each(ctx context.Context, rec dataset.Recording, do func(*Burst) error) error {
	reader, err := rec.Source.Open(c.Tier)
	if err != nil {
		return err
	}
	defer reader.Close()
	j := job{Cutter: c, Recording: rec, reader: reader, info: reader.Info(), do: do}
	j.To = cmp.Or(j.To, math.MaxInt64)
	if err := c.tuner.set(j.info, c.Tuning); err != nil {
		return err
	}
	c.window.reset(reader)

	spans, length, err := c.layout(rec, reader)
	switch {
	case err != nil:
		return err
	case len(spans) > 0:
		return j.cutSpans(ctx, spans)
	case length > 0:
		return j.cutRows(ctx, length)
	case c.Cut == Whole:
		return j.cutWhole()
	case c.Profile.Packets && j.mayBePacket(j.longestStretch()):
		return j.cutPackets(ctx, func([]complex64) bool { return true })
	}
	return j.detect(ctx)
}

// layout returns the spans or the row length of a recording that comes ready-cut.
func (s Settings) layout(rec dataset.Recording, r *recording.Reader) (spans []dataset.Span, rowLength int64, err error) {
	switch {
	case len(rec.Spans) > 0 && s.Cut == Auto:
		return rec.Spans, 0, nil
	case s.Cut > 0:
		return nil, int64(s.Cut), nil
	case s.Cut == Detect:
		return nil, 0, nil
	case s.Cut == Whole:
		return nil, r.Info().RowLength, nil
	}
	annotations, err := r.Annotations()
	for _, a := range annotations {
		spans = append(spans, dataset.Span{Start: a.Start, Length: a.Length})
	}
	return spans, r.Info().RowLength, err
}

func (j *job) profile() Profile { return j.Profile.scaled(1 / j.tuner.ratio) }

func (j *job) mayBePacket(samples int64) bool {
	return j.Cut == Auto && j.info.Samples >= 0 && samples <= j.profile().packetLength()
}

func (j *job) detect(ctx context.Context) error {
	profile := j.profile()
	first := max(j.From-profile.memory(), 0) / pageLength * pageLength
	if first > 0 {
		if err := j.reader.SeekSample(first); err != nil {
			return err
		}
	}
	found := false
	err := j.detector.scan(ctx, j.Tier, profile, j.reader, first, j.To, func(p piece) error {
		if found = true; p.Start < j.From || p.Start >= j.To || j.detector.isFloorStep(p) {
			return nil
		}
		return j.emitUnbroken(j.detector.cut(p), profile)
	})
	if err != nil || found || !j.mayBePacket(j.info.Samples) {
		return err
	}
	// A packet cut so tightly that the detector had no silence to compare it with.
	j.window.next = -1
	return j.cutPackets(ctx, func(x []complex64) bool {
		// OFDM looks like noise, so the usual length is enough.
		usual := 10*len(x) >= 9*profile.Short && 10*len(x) <= 11*profile.Long
		return usual || int64(len(x)) >= profile.minLength() && isStructured(j.Tier, x)
	})
}

func (j *job) emit(b *Burst, device string) error {
	b.Device = device
	if device == "" {
		b.Device = j.DeviceAt(b.Start, b.Length)
	}
	b.Real, b.FullScale, b.Live = j.info.Real, j.info.FullScale, j.info.Samples < 0
	b.Row = b.ReadyCut && j.info.RowLength > 0
	j.tuner.apply(j.Tier, b)
	return j.do(b)
}

func (j *job) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", j.info.Name, fmt.Errorf(format, args...))
}

// Split cuts a long recording into parts that can be scanned at the same time,
// and that together give its bursts exactly once. Each has about length
// samples, or more if starting one would otherwise cost too much. Text and
// compressed data stay whole, since each part would decode all before it.
func (s Settings) Split(rec dataset.Recording, length int64) ([]dataset.Recording, error) {
	return s.split(rec, length, math.MaxInt64)
}

// split lets the parts grow further, to waste less on starting each, while there are so many of them.
func (s Settings) split(rec dataset.Recording, length, enoughParts int64) ([]dataset.Recording, error) {
	whole := []dataset.Recording{rec}
	reader, err := rec.Source.Open(kernels.Go)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	info := reader.Info()
	if info.Samples < 2*length || reader.SeeksSlowly() {
		return whole, nil
	}
	spans, rowLength, err := s.layout(rec, reader)
	if err != nil {
		return nil, err
	}
	if len(spans) > 0 {
		rec.Spans = spans
	} else if rowLength == 0 {
		lead := s.Profile.scaled(1 / s.Tuning.ratio(info)).memory()
		length = max(length, 16*lead, min(info.Samples/enoughParts, 32*lead))
	}
	var parts []dataset.Recording
	for end := cmp.Or(rec.To, info.Samples); rec.From < end; rec.From = rec.To {
		if rec.To = rec.From + length; rec.To > end-length/2 {
			rec.To = end
		}
		parts = append(parts, rec)
	}
	return parts, nil
}
