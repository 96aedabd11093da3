package metrics

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
)

// ROC is a receiver operating characteristic: the shares of impostors' and of
// genuine claims that are accepted as the limit rises, from (0, 0) to (1, 1).
// It is empty if either side has no score, and its measures are then NaN.
type ROC struct {
	FalseAccept []float64 `json:"false_accept"`
	TrueAccept  []float64 `json:"true_accept"`
}

// NewROC takes scores where lower is closer. NaN counts as the farthest.
func NewROC(genuine, impostor []float64) ROC {
	if len(genuine) == 0 || len(impostor) == 0 {
		return ROC{}
	}
	genuine, impostor = ascending(genuine), ascending(impostor)
	roc := ROC{[]float64{0}, []float64{0}}
	g, i := 0, 0
	mark := func() {
		falseAccept, trueAccept := float64(i)/float64(len(impostor)), float64(g)/float64(len(genuine))
		if last := len(roc.TrueAccept) - 1; falseAccept != roc.FalseAccept[last] || trueAccept != roc.TrueAccept[last] {
			roc.FalseAccept, roc.TrueAccept = append(roc.FalseAccept, falseAccept), append(roc.TrueAccept, trueAccept)
		}
	}
	// Only genuine scores make corners, so a thousand rivals do not lengthen the curve.
	for g < len(genuine) {
		limit := genuine[g]
		for i < len(impostor) && impostor[i] < limit {
			i++
		}
		mark()
		for i < len(impostor) && impostor[i] == limit {
			i++
		}
		for g < len(genuine) && genuine[g] == limit {
			g++
		}
		mark()
	}
	i = len(impostor)
	mark()
	return roc
}

func ascending(scores []float64) []float64 {
	sorted := slices.Clone(scores)
	for i, s := range sorted {
		if math.IsNaN(s) {
			sorted[i] = math.Inf(1)
		}
	}
	slices.Sort(sorted)
	return sorted
}

// AUC returns the area under the curve: the chance that a genuine claim scores
// lower than an impostor's, with ties counting half.
func (r ROC) AUC() float64 {
	if len(r.TrueAccept) == 0 {
		return math.NaN()
	}
	return area(r.FalseAccept, r.TrueAccept)
}

// EqualErrorRate returns the rate at which false accepts equal false rejects,
// interpolating through ties.
func (r ROC) EqualErrorRate() float64 {
	excess := func(k int) float64 { return r.FalseAccept[k] - (1 - r.TrueAccept[k]) }
	for k := 1; k < len(r.TrueAccept); k++ {
		if excess(k) >= 0 {
			return interpolate(0, excess(k-1), excess(k), r.FalseAccept[k-1], r.FalseAccept[k])
		}
	}
	return math.NaN()
}

// TrueAcceptAt returns the most genuine claims that one limit accepts while it
// lets in no more than the given share of impostors.
func (r ROC) TrueAcceptAt(falseAccept float64) float64 {
	best := math.NaN()
	for k := 0; k < len(r.TrueAccept) && r.FalseAccept[k] <= falseAccept; k++ {
		best = r.TrueAccept[k]
	}
	return best
}

// Claims returns each class's ROC when every item claims to be it. Scores has a
// row for each item and a column for each class. An item of class Unknown is an
// impostor to all.
func Claims(scores compute.Matrix[float64], class []int) []ROC {
	curves := make([]ROC, scores.Cols)
	var genuine, impostor []float64
	for claim := range curves {
		genuine, impostor = genuine[:0], impostor[:0]
		for i, c := range class {
			if c == claim {
				genuine = append(genuine, scores.Row(i)[claim])
			} else {
				impostor = append(impostor, scores.Row(i)[claim])
			}
		}
		curves[claim] = NewROC(genuine, impostor)
	}
	return curves
}

// Margins turns each distance d into (d - o)/(d + o), where o is the least of
// the others in its row. That score tells enrolled rivals apart better than d
// does, and strangers worse. With one column it is NaN.
func Margins(distances compute.Matrix[float64]) compute.Matrix[float64] {
	margins := compute.NewMatrix[float64](distances.Rows, distances.Cols)
	for i := range distances.Rows {
		least, second := math.Inf(1), math.Inf(1)
		for _, d := range distances.Row(i) {
			least, second = min(least, d), min(second, max(least, d))
		}
		for c, d := range distances.Row(i) {
			other := least
			if d == least {
				other = second
			}
			if d != other {
				margins.Row(i)[c] = (d - other) / (d + other)
			}
		}
	}
	return margins
}

// A device is authenticated if one limit meets both of these.
const (
	AuthenticTrueAccept  = 0.9
	AuthenticFalseAccept = 0.1
)

// Verification sums up the ROCs of several devices.
type Verification struct {
	Devices int `json:"devices"` // those with a curve; with none, the rest is 0
	// Authenticated is the %Aut of Bihl et al. (2020), as a share of the devices.
	Authenticated      float64 `json:"authenticated"`
	MeanAUC            float64 `json:"mean_auc"`
	MeanEqualErrorRate float64 `json:"mean_equal_error_rate"`
}

// Summarize averages over the curves that are not empty.
func Summarize(curves []ROC) Verification {
	var v Verification
	for _, roc := range curves {
		if len(roc.TrueAccept) == 0 {
			continue
		}
		v.Devices++
		if roc.TrueAcceptAt(AuthenticFalseAccept) >= AuthenticTrueAccept {
			v.Authenticated++
		}
		v.MeanAUC += roc.AUC()
		v.MeanEqualErrorRate += roc.EqualErrorRate()
	}
	n := float64(max(v.Devices, 1))
	return Verification{v.Devices, v.Authenticated / n, v.MeanAUC / n, v.MeanEqualErrorRate / n}
}
