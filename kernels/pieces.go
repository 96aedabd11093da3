package kernels

// Padding is the capacity that some kernels need past the end of a slice, so
// that they can work in whole vectors.
const Padding = maxLanes

// PowerSums holds the sums of the first four powers of some values' distances
// from an origin.
type PowerSums struct{ S1, S2, S3, S4 float32 }

// PowerSums sets dst[i] from the i-th piece of length values, and origins[i] to
// its middle value: an origin among the values keeps the sums from cancelling.
// x is whole pieces, at most a Chunk in all, and has Padding.
func (t Tier) PowerSums(dst []PowerSums, origins, x []float32, length int) {
	n := countPieces(x, length)
	t.powerSums(first(dst, n), first(origins, n), x, length)
}

// RunningSums sets dst to the running sum of x - slope, from 0 again at each piece
// of length values. x is as for PowerSums, with finite values in its Padding. That of
// dst is overwritten.
func (t Tier) RunningSums(dst, x []float32, length int, slope float64) {
	countPieces(x, length)
	coarse := float32(int64(slope/angleGrid)) * angleGrid
	t.runningSums(dst[:len(x)+Padding], x, length, coarse, float32(slope-float64(coarse)))
}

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

// runningSumsGo takes the slope in two parts. Phase steps less the first add
// without rounding, and the second is too small to survive in that sum.
func runningSumsGo(dst, x []float32, length int, coarse, fine float32) {
	for start := 0; start < len(x); start += length {
		var sum float64
		for i, v := range x[start:][:length] {
			sum += float64(v-coarse) - float64(fine)
			dst[start+i] = float32(sum)
		}
	}
}
