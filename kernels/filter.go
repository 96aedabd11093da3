package kernels

// filterWork is the most products that one call into assembly makes.
const filterWork = 1 << 20

// Filter sets dst[i] to the sum over k of taps[k]·x[i+k·stride], for every i at
// which all taps fall inside x: len(x)-(len(taps)-1)·stride values, if any.
// A stride of 2 filters interleaved I and Q. It is exact.
func (t Tier) Filter(dst, x, taps []float32, stride int) {
	if len(taps) == 0 || stride < 1 {
		panic("kernels: Filter needs a tap and a positive stride")
	}
	dst = first(dst, max(0, len(x)-(len(taps)-1)*stride))
	eachFilterRun(t, len(dst), len(taps), func(t Tier, from, to int) { t.filter(dst[from:to], x[from:], taps, stride) })
}

// Halve is Filter on complex samples that keeps every second result: dst[i] is
// the sum over k of taps[k]·x[2i+k], for every i at which all taps fall inside
// x: (len(x)-len(taps))/2+1 values, if any. It is exact.
func (t Tier) Halve(dst, x []complex64, taps []float32) {
	if len(taps) == 0 {
		panic("kernels: Halve needs a tap")
	}
	n := max(0, len(x)-len(taps)+2) / 2
	out, in := Floats(first(dst, n)), Floats(x)
	// Vectors read taps in pairs, and so one sample past an odd number of them.
	paired := 2 * (max(0, len(x)-len(taps)-len(taps)%2+2) / 2)
	eachFilterRun(t, paired, len(taps), func(t Tier, from, to int) { t.halve(out[from:to], in[2*from:], taps) })
	if paired < len(out) {
		halveGo(out[paired:], in[2*paired:], taps)
	}
}

// eachFilterRun cuts n results into runs that are short enough for assembly. Each
// fills a vector, if need be by stepping back; fewer results are left to plain Go.
func eachFilterRun(t Tier, n, taps int, do func(t Tier, from, to int)) {
	t = t.orGo(n)
	size := n
	if int64(n)*int64(taps) > filterWork {
		size = max(1, filterWork/128/taps) * 128
	}
	for from := 0; from < n; from += size {
		to := min(n, from+size)
		do(t, max(0, min(from, to-t.Lanes())), to)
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

// halveGo takes interleaved I and Q. It sums the even and the odd taps apart.
func halveGo(dst, x, taps []float32) {
	for i := 0; i < len(dst); i += 2 {
		var re, im [2]float32
		for k, tap := range taps {
			re[k%2] += float32(tap * x[2*(i+k)])
			im[k%2] += float32(tap * x[2*(i+k)+1])
		}
		dst[i], dst[i+1] = re[0]+re[1], im[0]+im[1]
	}
}
