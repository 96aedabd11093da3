package kernels

// filterWork is the most products that one call into assembly makes.
const filterWork = 1 << 18

// Filter sets dst[i] to the sum over k of taps[k]·x[i+k·stride], for every i at
// which all taps fall inside x: len(x)-(len(taps)-1)·stride values, if any.
// A stride of 2 filters interleaved I and Q. It is exact.
func (t Tier) Filter(dst, x, taps []float32, stride int) {
	if len(taps) == 0 || stride < 1 {
		panic("kernels: Filter needs a tap and a positive stride")
	}
	dst = first(dst, max(0, len(x)-(len(taps)-1)*stride))
	size := len(dst)
	if size > filterWork || len(taps) > filterWork || int64(size)*int64(len(taps)) > filterWork {
		size = max(1, filterWork/64/len(taps)) * 64
	}
	for i := 0; i < len(dst); i += size {
		t.filter(run(dst, i, size), x[i:], taps, stride)
	}
}

func filterGo(dst, x, taps []float32, stride int) {
	clear(dst)
	for k, tap := range taps {
		for i, v := range x[k*stride:][:len(dst)] {
			dst[i] += float32(tap * v)
		}
	}
}
