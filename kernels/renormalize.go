package kernels

import "math"

// Renormalize finishes the divergences of one histogram from several others, once
// their empty bins are filled with the frequency e = 1/(the larger total):
//
//	dst = max(0, sum/(1 + empty·e) + ln((1 + empties·e)/(1 + empty·e)))
//
// The sum comes from smaller where the one histogram has the smaller total, and
// elsewhere from larger.
func (t Tier) Renormalize(dst, larger, smaller, overTotals, empties []float32, overTotal, empty float32) {
	n := len(dst)
	t.renormalize(dst, first(larger, n), first(smaller, n), first(overTotals, n), first(empties, n), overTotal, empty)
}

func renormalizeGo(dst, larger, smaller, overTotals, empties []float32, overTotal, empty float32) {
	for i := range dst {
		sum, fill := larger[i], overTotal
		if overTotals[i] < overTotal {
			sum, fill = smaller[i], overTotals[i]
		}
		mass := 1 + empty*fill
		dst[i] = max(0, sum/mass+float32(math.Log(float64((1+empties[i]*fill)/mass))))
	}
}
