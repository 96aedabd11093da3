package kernels

import (
	"math"
	"unsafe"
)

// vectorRun is the number of float32 values in the widest vector.
const vectorRun = 16

// Padded returns n rounded up to whole vectors of any tier.
func Padded(n int) int { return (n + vectorRun - 1) &^ (vectorRun - 1) }

// Vectors is a few queries in the float32 space of a search.
type Vectors struct {
	Squares []float32 // each vector's squared norm

	length, stride int
	data           []float32
	// upcoming is an address that the product prefetches from, and never reads. Memory
	// is busy throughout only if every step of a search fetches a share of the next queries.
	upcoming uintptr
}

func addressOf[T Number](x []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(x))) }

// secondQuarterAhead returns the address of the second quarter of the tile after the next.
func secondQuarterAhead[T Number](x []T) uintptr {
	return addressOf(x) + uintptr(len(x))*unsafe.Sizeof(T(0))*9/4
}

// reset makes room for count vectors, each followed by zeros that RoundToPairs may read.
func (v *Vectors) reset(count, length int) {
	stride := Padded(length) + vectorRun
	if v.stride != stride || v.length != length || len(v.data) < count*stride {
		clear(regrow(&v.data, count*stride))
	}
	v.length, v.stride, v.upcoming = length, stride, addressOf(v.data)
	regrow(&v.Squares, count)
}

// Row returns vector i.
func (v *Vectors) Row(i int) []float32 { return v.data[i*v.stride:][:v.length] }

// Offsets sets dst to (row - centre)·scale for each row of x, which has n values.
// The centre and the scale are padded with zeros.
//
// It prefetches the first quarter of the tile after the next. ProductInt16 and then
// PairedDistances fetch the rest.
func (t Tier) Offsets(dst *Vectors, x []float64, n int, centre, scale []float64) {
	dst.reset(len(x)/n, n)
	dst.upcoming = secondQuarterAhead(x)
	t.offsets(dst.data, dst.stride, dst.Squares, x, n, first(centre, Padded(n)), first(scale, Padded(n)))
}

func offsetsGo(dst []float32, stride int, squares []float32, x []float64, n int, centre, scale []float64) {
	for r := range squares {
		row := dst[r*stride:][:n]
		for i, v := range x[r*n:][:n] {
			row[i] = float32((v - centre[i]) * scale[i])
		}
		squares[r] = squaredNorm(row)
	}
}

// Frame is a centre and a scale for rows in float32.
type Frame struct{ centre, scale, shift []float32 }

// NewFrame takes a centre and a scale that are padded with zeros.
func NewFrame(centre, scale []float64) Frame {
	n := len(centre)
	f := Frame{Aligned[float32](n), Aligned[float32](n), Aligned[float32](n)}
	for i, c := range centre {
		f.centre[i], f.scale[i] = float32(c), float32(scale[i])
		f.shift[i] = float32((float64(f.centre[i]) - c) * scale[i])
		if scale[i] != 0 && math.Abs(scale[i]) < 0x1p-126 {
			f.scale[i] = float32(math.NaN())
		}
	}
	return f
}

// NarrowOffsets is Offsets for rows in float32. A value is within 2⁻²¹ of its size,
// or else is not finite.
func (t Tier) NarrowOffsets(dst *Vectors, x []float32, n int, f Frame) {
	dst.reset(len(x)/n, n)
	dst.upcoming = secondQuarterAhead(x)
	t.narrowOffsets(dst.data, dst.stride, dst.Squares, x, n, first(f.centre, Padded(n)), f.scale, f.shift)
}

func narrowOffsetsGo(dst []float32, stride int, squares, x []float32, n int, centre, scale, shift []float32) {
	for r := range squares {
		row := dst[r*stride:][:n]
		for i, v := range x[r*n:][:n] {
			row[i] = (v-centre[i])*scale[i] + shift[i]
		}
		squares[r] = squaredNorm(row)
	}
}

func squaredNorm(x []float32) float32 {
	var sum float64
	for _, v := range x {
		sum += float64(v) * float64(v)
	}
	return float32(sum)
}

// MostCount is the count from which float32 no longer holds every integer.
const MostCount = 1 << 24

// CountTotals writes each histogram's total, and how many of its n bins are occupied.
// A total is exact under MostCount, and otherwise at least MostCount.
func (t Tier) CountTotals(totals, occupied []float32, counts []uint32, n int) {
	t.countTotals(totals, first(occupied, len(totals)), first(counts, len(totals)*n), n)
}

func countTotalsGo(totals, occupied []float32, counts []uint32, n int) {
	for r := range totals {
		var total, bins uint64
		for _, count := range counts[r*n:][:n] {
			total, bins = total+uint64(count), bins+uint64(min(count, 1))
		}
		totals[r], occupied[r] = float32(total), float32(bins)
	}
}

// LogRatios sets dst to ln(max(count, fill)·gain·overCentre)·scale for each
// histogram of n bins, with a fill and a gain for each. The logarithm is within
// 1e-6·max(1, its size) if counts are under 2³¹ and the ratio is a normal
// number. overCentre is padded with ones, and the scale with zeros.
func (t Tier) LogRatios(dst *Vectors, counts []uint32, n int, fills, gains, overCentre, scale []float32) {
	dst.reset(len(fills), n)
	t.logRatios(dst.data, dst.stride, dst.Squares, first(counts, len(fills)*n), n,
		fills, first(gains, len(fills)), first(overCentre, Padded(n)), first(scale, Padded(n)))
}

func logRatiosGo(dst []float32, stride int, squares []float32, counts []uint32, n int, fills, gains, overCentre, scale []float32) {
	for r := range squares {
		row := dst[r*stride:][:n]
		for i, count := range counts[r*n:][:n] {
			row[i] = float32(math.Log(float64(max(float32(count), fills[r])*gains[r]*overCentre[i]))) * scale[i]
		}
		squares[r] = squaredNorm(row)
	}
}

// EmptyBins sets dst to the scale where a histogram of n bins is empty, and to 0
// elsewhere. Counts are under 2³¹, and the scale is padded with zeros.
func (t Tier) EmptyBins(dst *Vectors, counts []uint32, n int, scale []float32) {
	dst.reset(len(counts)/n, n)
	t.emptyBins(dst.data, dst.stride, dst.Squares, counts, n, first(scale, Padded(n)))
}

func emptyBinsGo(dst []float32, stride int, squares []float32, counts []uint32, n int, scale []float32) {
	for r := range squares {
		row := dst[r*stride:][:n]
		for i, count := range counts[r*n:][:n] {
			row[i] = scale[i] * float32(1-min(count, 1))
		}
		squares[r] = squaredNorm(row)
	}
}

// RoundToPairs sets dst to the vectors times their gains, rounded to int16, and each
// row's term to its gain. A row whose values do not fit is unspecified.
func (t Tier) RoundToPairs(dst *Rows[Int16Pair], v *Vectors, gains []float32) {
	dst.Reset(len(v.Squares), PairDepth(v.length))
	dst.upcoming = v.upcoming
	t.roundToPairs(dst.data, dst.stride, dst.depth, v.data, v.stride, first(gains, len(v.Squares)))
}

func roundToPairsGo(dst []int32, dstStride, depth int, x []float32, stride int, gains []float32) {
	for r, gain := range gains {
		values := x[r*stride:]
		round := func(i int) int16 { return int16(math.RoundToEven(float64(values[i]) * float64(gain))) }
		for i := range depth {
			dst[r*dstStride+i] = pairOf(round(i), round(depth+i))
		}
		dst[r*dstStride+depth] = FloatTerm(gain)
	}
}
