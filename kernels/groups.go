package kernels

import "math"

// The sizes of a group for GroupPowers and GroupEnergies.
const (
	GroupSamples = 16
	GroupBlocks  = 4
)

// groupLanes is what the assembly takes a multiple of. A last, short vector is
// moved back to overlap the one before it.
const groupLanes = 16

// GroupPowers sets dst[i] to the sum of |x-dc|² over the i-th whole group of
// samples. It is exact.
func (t Tier) GroupPowers(dst []float32, x []complex64, dc complex64) {
	if dst = first(dst, len(x)/GroupSamples); len(dst) < groupLanes {
		t = Go
	}
	for next := 0; next < len(dst); {
		from, to := nextGroups(next, len(dst), maxRun/GroupSamples)
		t.groupPowers(dst[from:to], x[from*GroupSamples:], real(dc), imag(dc))
		next = to
	}
}

// GroupEnergies takes each block's energy about dc, and sets peaks[i] to the
// largest, or 0 if that is more, and totals[i] to the sum over the i-th whole group
// of blocks. A peak is unspecified if its total is NaN. It is exact.
func (t Tier) GroupEnergies(peaks, totals []float32, blocks []Moments, dc complex64) {
	count := len(blocks) / GroupBlocks
	if peaks, totals = first(peaks, count), first(totals, count); count < groupLanes {
		t = Go
	}
	for next := 0; next < count; {
		from, to := nextGroups(next, count, maxRun/GroupBlocks)
		t.groupEnergies(peaks[from:to], totals[from:], blocks[from*GroupBlocks:], float32(BlockLength*squaredMagnitude(dc)), -2*real(dc), -2*imag(dc))
		next = to
	}
}

func nextGroups(next, count, most int) (from, to int) {
	if whole := min(count-next, most) / groupLanes * groupLanes; whole > 0 {
		return next, next + whole
	}
	return max(count-groupLanes, 0), count
}

func groupPowersGo(dst []float32, x []complex64, dcRe, dcIm float32) {
	for i := range dst {
		var sums [GroupSamples]float32
		group, dc := x[i*GroupSamples:][:GroupSamples], complex(dcRe, dcIm)
		for n := range GroupSamples / 2 {
			u, v := group[n]-dc, group[GroupSamples/2+n]-dc
			sums[2*n], sums[2*n+1] = squaredMagnitude(complex(real(u), real(v))), squaredMagnitude(complex(imag(u), imag(v)))
		}
		for n := GroupSamples / 2; n > 0; n /= 2 {
			pairSumsGo(sums[:n], sums[:])
		}
		dst[i] = sums[0]
	}
}

func groupEnergiesGo(peaks, totals []float32, blocks []Moments, offset, i, q float32) {
	for g := range peaks {
		var energies [GroupBlocks]float32
		var peak int32 // energies order as their bits do
		for n, b := range blocks[g*GroupBlocks:][:GroupBlocks] {
			energies[n] = b.Energy + offset + (float32(i*real(b.Sum)) + float32(q*imag(b.Sum)))
			peak = max(peak, int32(math.Float32bits(energies[n])))
		}
		peaks[g], totals[g] = math.Float32frombits(uint32(peak)), (energies[0]+energies[1])+(energies[2]+energies[3])
	}
}
