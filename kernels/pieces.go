package kernels

import (
	"slices"
	"unsafe"
)

// Padding is the capacity that some kernels need past the end of a slice, so
// that they can work in whole vectors.
const Padding = maxLanes

// PowerSums holds the sums of the first four powers of some values' distances
// from an origin.
type PowerSums struct{ S1, S2, S3, S4 float32 }

// PowerSums sets dst[i] from the i-th piece of length values, and origins[i] to
// its middle value: an origin among the values keeps the sums from cancelling.
// x is whole pieces, at most a Chunk in all. Each slice has Padding.
func (t Tier) PowerSums(dst []PowerSums, origins, x []float32, length int) {
	n := countPieces(x, length)
	t.powerSums(padded(dst, n), padded(origins, n), x, length)
}

// Phase is the running sum of a burst's phase steps, each less a slope.
type Phase struct {
	Slope, Last float64
	// Low and High take in every value, if WithExtremes is set.
	Low, High    float64
	WithExtremes bool
}

// PhaseSums is PowerSums for the values that p takes over some more steps. They are those
// of burst from start on, which serves only to fetch later bursts.
func (t Tier) PhaseSums(dst []PowerSums, origins, steps []float32, length int, p *Phase, burst []complex64, start int, s *Scratch) {
	n := countPieces(steps, length)
	coarse := float32(int64(p.Slope/angleGrid)) * angleGrid
	fine := p.Slope - float64(coarse)
	origins, ends, lows := padded(origins, n), s.ends[:n], s.lows[:0]
	if p.WithExtremes {
		lows = lows[:n]
	}
	// It asks for half of a burst, beyond what Polar has, or Polar would wait for it all.
	upcoming := uintptr(unsafe.Pointer(unsafe.SliceData(burst))) + uintptr(8*len(burst)+polarAhead+4*start)
	t.phaseSums(padded(dst, n), origins, ends, lows, s.highs[:], s.angles[:], steps, length, coarse, float32(fine), upcoming)
	last, toMiddle, toEnd := p.Last, fine*float64(length/2+1), fine*float64(length)
	for i, end := range ends {
		middle := last + (float64(origins[i]) - toMiddle)
		origins[i], last = float32(middle), last+(float64(end)-toEnd)
		if i < len(lows) {
			p.Low, p.High = min(p.Low, middle+float64(lows[i])), max(p.High, middle+float64(s.highs[i]))
		}
	}
	p.Last = last
}

// padded returns the first n of x, and panics unless Padding follows them.
func padded[T any](x []T, n int) []T { return x[:n+Padding][:n] }

func countPieces(x []float32, length int) int {
	if length < 1 || len(x)%length != 0 || len(x) > Chunk || cap(x) < len(x)+Padding {
		panic("kernels: need whole pieces within a Chunk, and Padding after them")
	}
	return len(x) / length
}

func powerSumsGo(dst []PowerSums, origins, x []float32, length int) {
	for i := range dst {
		piece := x[i*length:][:length]
		origin := piece[length/2]
		var s1, s2, s3, s4 float64
		for _, v := range piece {
			d := float64(v - origin)
			square := d * d
			s1, s2, s3, s4 = s1+d, s2+square, s3+square*d, s4+square*square
		}
		origins[i], dst[i] = origin, PowerSums{float32(s1), float32(s2), float32(s3), float32(s4)}
	}
}

// phaseSumsGo takes the slope in two parts. Phase steps less the first add without
// rounding, and the second is too small to survive in that sum, so middles and ends lack
// it. The sum starts from 0 in each piece, where float32 can hold it. Lows and highs, if
// there are lows, are distances from the middles.
func phaseSumsGo(dst []PowerSums, middles, ends, lows, highs, room, x []float32, length int, coarse, fine float32, _ uintptr) {
	for i := range dst {
		var sum float64
		for j, step := range x[i*length:][:length] {
			sum += float64(step - coarse)
			room[j] = float32(sum - float64(fine)*float64(j-length/2))
		}
		ends[i] = float32(sum)
		powerSumsGo(dst[i:i+1], middles[i:], room, length)
		if len(lows) > 0 {
			lows[i], highs[i] = slices.Min(room[:length])-middles[i], slices.Max(room[:length])-middles[i]
		}
	}
}
