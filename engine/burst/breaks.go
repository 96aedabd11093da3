package burst

import (
	"math"
	"slices"
)

// stretchAt returns the unbroken samples around one.
func (j *job) stretchAt(sample int64) (from, to int64) {
	next, _ := slices.BinarySearch(j.info.Breaks, sample+1)
	if to = math.MaxInt64; next < len(j.info.Breaks) {
		to = j.info.Breaks[next]
	}
	if next > 0 {
		from = j.info.Breaks[next-1]
	}
	return from, to
}

func (j *job) longestStretch() (longest int64) {
	var from int64
	for _, to := range j.info.Breaks {
		longest, from = max(longest, to-from), to
	}
	return max(longest, j.info.Samples-from)
}

// emitUnbroken parts a detected burst at the recording's breaks, since what lies
// on their two sides was not sent together.
func (j *job) emitUnbroken(b *Burst, profile Profile) error {
	if len(j.info.Breaks) == 0 {
		return j.emit(b, "")
	}
	whole, first, end := *b, b.Start-int64(b.From), b.Start+b.Length
	index := func(sample int64) int { return int(min(max(sample, first)-first, int64(len(whole.Samples)))) }
	on := halfAmplitude(Level(b.Body(), b.DC), b.Noise)
	for start := b.Start; start < end; {
		from, to := j.stretchAt(start)
		low := index(from)
		*b = whole
		b.Samples, b.From, b.To = whole.Samples[low:index(to)], index(start)-low, index(min(to, end))-low
		if b.Start = start; b.To-b.From < whole.To-whole.From {
			b.trimAtBreaks(on, start == from, to <= end, profile.Short)
		}
		if b.Length, start = int64(b.To-b.From), to; b.Length < min(max(profile.minLength(), 1), whole.Length) {
			continue
		}
		if err := j.emit(b, ""); err != nil {
			return err
		}
	}
	return nil
}

// trimAtBreaks drops the silence between a burst and the break before or after it.
// With hardly any, or if what is left is short, the burst was cut off there.
func (b *Burst) trimAtBreaks(on float32, before, after bool, usualLength int) {
	const leastQuiet = 8
	if before {
		quiet := quietRun(b.Body(), 0, 1, b.DC, on)
		b.From, b.Start, b.Truncated = b.From+quiet, b.Start+int64(quiet), b.Truncated || quiet < leastQuiet
	}
	if after {
		quiet := quietRun(b.Body(), b.To-b.From-1, -1, b.DC, on)
		b.To, b.Truncated = b.To-quiet, b.Truncated || quiet < leastQuiet
	}
	b.Truncated = b.Truncated || 10*(b.To-b.From) < 9*usualLength
}
