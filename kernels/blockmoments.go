package kernels

// BlockLength is the number of samples that one Moments sums up.
const BlockLength = 64

// Moments sums up one block of samples.
type Moments struct {
	Sum    complex64
	Energy float32 // the sum of |x|²
	Peak   float32 // the largest |x|²; unspecified if Energy is NaN
}

// BlockMoments sets dst[i] from the i-th block of x. A last, short block counts
// as if padded with zeros, and needs its place in dst. It is exact.
func (t Tier) BlockMoments(dst []Moments, x []complex64) {
	whole := len(x) / BlockLength
	blocks := first(dst, whole)
	for i := 0; i < whole; i += maxRun / BlockLength {
		t.blockMoments(run(blocks, i, maxRun/BlockLength), x[i*BlockLength:])
	}
	if rest := x[whole*BlockLength:]; len(rest) > 0 {
		var padded [BlockLength]complex64
		copy(padded[:], rest)
		t.blockMoments(first(dst[whole:], 1), padded[:])
	}
}

func blockMomentsGo(dst []Moments, x []complex64) {
	const half = BlockLength / 2
	for b := range dst {
		block := (*[BlockLength]complex64)(x[b*BlockLength:])
		var re, im, early, late [half]float32
		var peak float32
		for i := range half {
			u, v := block[i], block[half+i]
			re[i], im[i] = real(u)+real(v), imag(u)+imag(v)
			early[i], late[i] = squaredMagnitude(u), squaredMagnitude(v)
			if early[i] > peak {
				peak = early[i]
			}
			if late[i] > peak {
				peak = late[i]
			}
		}
		dst[b] = Moments{complex(treeSum(re[:]), treeSum(im[:])), treeSum(early[:]) + treeSum(late[:]), peak}
	}
}
