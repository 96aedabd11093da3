package kernels

func (Tier) above(mask []uint64, x []float32, threshold float32) {
	aboveGo(mask, x, threshold)
}

func (Tier) blockMoments(dst []Moments, x []complex64) {
	blockMomentsGo(dst, x)
}

func (Tier) convertU8(dst []float32, src []byte) {
	convertU8Go(dst, src)
}

func (Tier) convertI8(dst []float32, src []byte) {
	convertI8Go(dst, src)
}

func (Tier) convertI16(dst []float32, src []byte) {
	convertI16Go(dst, src)
}

func (Tier) filter(dst, x, taps []float32, stride int) {
	filterGo(dst, x, taps, stride)
}

func (Tier) largestBits(x []float32) uint32 {
	return largestBitsGo(x)
}

func (Tier) mix(dst, x []complex64, dcRe, dcIm float32, phase, step uint32) {
	mixGo(dst, x, dcRe, dcIm, phase, step)
}

func (Tier) phaseSteps(dst []float32, x []complex64) {
	phaseStepsGo(dst, x)
}

func (Tier) power(dst []float32, x []complex64, dcRe, dcIm float32) {
	powerGo(dst, x, dcRe, dcIm)
}

func (Tier) magnitude(dst []float32, x []complex64) {
	magnitudeGo(dst, x)
}

func (Tier) sum(x []float32) float32 {
	return sumGo(x)
}

func (Tier) dot(x, y []float32) float32 {
	return dotGo(x, y)
}

func (Tier) correlate(x, y []float32) (re, im float32) {
	return correlateGo(x, y)
}
