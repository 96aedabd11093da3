package metrics

import (
	"math"
	"slices"
	"testing"
)

func TestLeadOverIndependentItemsIsAgrestiAndMins(t *testing.T) {
	const n, won, lost = 100, 12, 3
	v := Verdicts{Classes: 1, Truth: make([]int, n), Named: make([]int, n)}
	rival := make([]int, n)
	copy(rival, slices.Repeat([]int{Unknown}, won))
	copy(v.Named[won:], slices.Repeat([]int{Unknown}, lost))
	const b, c, total = won + 0.5, lost + 0.5, n + 2
	reach := z95 * math.Sqrt(b+c-(b-c)*(b-c)/total) / total
	low, high := v.LeadOver(rival)
	if math.Abs(low-((b-c)/total-reach)) > 1e-12 || math.Abs(high-((b-c)/total+reach)) > 1e-12 {
		t.Errorf("got %g to %g, want %g ± %g", low, high, (b-c)/total, reach)
	}
	v.Group = make([]int, n)
	for i := range v.Group {
		v.Group[i] = i / 10
	}
	if wideLow, wideHigh := v.LeadOver(rival); wideHigh-wideLow < 2*(high-low) {
		t.Errorf("wins that come in one recording give %g to %g, hardly wider", wideLow, wideHigh)
	}
}
