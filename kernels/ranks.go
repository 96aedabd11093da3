package kernels

// MaxRanks is the most values that Ranks takes. Its work grows as their square.
const MaxRanks = 256

// Ranks sets dst[i] to the number of values of x that are less than x[i]. With
// no branch to mispredict, it orders a few values faster than a sort. It is exact.
func (t Tier) Ranks(dst []uint32, x []float32) {
	dst, x = first(dst, len(x)), first(x[:min(len(x), MaxRanks)], len(x))
	if len(x) < t.Lanes() {
		t = Go
	}
	t.ranks(dst, x)
}

func ranksGo(dst []uint32, x []float32) {
	for i, own := range x {
		var count uint32
		for _, other := range x {
			if other < own {
				count++
			}
		}
		dst[i] = count
	}
}
