package burst

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/kernels"
)

// MaxLength is the longest burst, in samples. A longer transmission is detected
// as several bursts, and a longer ready-cut one is refused.
const MaxLength = 1 << 24

// margin is how many samples come with a burst on each side, where the recording has them.
const margin = 256

// Burst is one transmission. A Cutter reuses its memory after the callback returns.
type Burst struct {
	// Start and Length count the recording's own samples, from its beginning.
	Start, Length int64
	// Device is the label that the recording gives the burst, if any.
	Device string
	// Samples holds the burst at From:To with some of its surroundings, at the Cutter's rate and tuning.
	Samples  []complex64
	From, To int
	// Stored is Samples as integers, if the Cutter keeps those and the burst is ready-cut and untouched.
	Stored recording.Stored
	// DC is the receiver's offset, which Samples still hold, and Noise its power
	// per sample. Both are zero if the recording shows no quiet to measure them in.
	DC    complex64
	Noise float32
	// FullScale is the converter's largest value, or zero if Samples no longer show it.
	FullScale float32
	// Real says that only I was recorded.
	Real bool
	// Live says that the burst comes from a stream, so its result should not wait for others.
	Live bool
	// ReadyCut says that the burst was not detected, so it may begin or end in silence.
	ReadyCut bool
	// Row says that the burst was cut from an array of one burst a row.
	Row bool
	// Truncated says that the recording begins inside the burst, breaks there, or ends well short of its usual end.
	Truncated bool
	// OutOfBand says that the burst lies outside the band that the Cutter is tuned to.
	OutOfBand bool
}

// Body returns the burst's own samples.
func (b *Burst) Body() []complex64 { return b.Samples[b.From:b.To] }

// Clipped reports whether the burst's values pile up at their largest, whatever the converter's range.
func (b *Burst) Clipped() bool {
	body := kernels.Floats(b.Body())
	var peak uint32
	for _, v := range body {
		peak = max(peak, math.Float32bits(v)&math.MaxInt32)
	}
	// The two ends of a signed integer's range differ by a step.
	atLimit, nearLimit := math.Float32bits(0.9994*math.Float32frombits(peak)), math.Float32bits(0.98*math.Float32frombits(peak))
	atPeak, near := 0, 0
	for _, v := range body {
		if size := math.Float32bits(v) & math.MaxInt32; size > atLimit {
			atPeak++
		} else if size > nearLimit {
			near++
		}
	}
	return atPeak > len(body)/50 && atPeak > near && (near > 0 || math.Float32frombits(peak) >= 0.99*b.FullScale)
}

// Clone returns a copy that owns its samples.
func (b *Burst) Clone() *Burst { return b.Beginning(len(b.Samples)) }

// Beginning returns a copy that owns the burst's Samples up to an index.
func (b *Burst) Beginning(end int) *Burst {
	clone := *b
	clone.Samples, clone.To = slices.Clone(b.Samples[:min(end, len(b.Samples))]), min(b.To, end)
	clone.Stored = recording.Stored{}
	return &clone
}

// CopyTo is Clone into a burst whose memory is reused.
func (b *Burst) CopyTo(dst *Burst) {
	samples := append(dst.Samples[:0], b.Samples...)
	*dst = *b
	dst.Samples, dst.Stored = samples, recording.Stored{}
}

// span is a stretch of a recording, in samples.
type span struct{ Start, Length int64 }

func (s span) end() int64 { return s.Start + s.Length }
