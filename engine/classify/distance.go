package classify

import (
	"math"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/kernels"
)

// Distance is what LVQ needs of a distance: GRLVQI-D of Bihl et al. (2020),
// section 4.1. x is a scaled row, w a prototype, and the relevances are at least
// 0 and sum to 1. A feature of relevance 0 must not count. Its methods are called
// concurrently.
type Distance interface {
	// Name identifies the distance in a State.
	Name() string
	// Between returns the distance, which is at least 0.
	Between(x, w, relevances []float64) float64
	// Gradients writes the derivatives of Between by w and by the relevances.
	Gradients(byPrototype, byRelevance, x, w, relevances []float64)
}

// Euclidean is the squared Euclidean distance, Σ λ(x - w)².
type Euclidean struct{}

// Name returns "euclidean".
func (Euclidean) Name() string { return "euclidean" }

// Between returns the distance.
func (Euclidean) Between(x, w, relevances []float64) float64 {
	return compute.Euclidean.Between(fastest(), x, w, relevances)
}

// Gradients writes the derivatives of the distance.
func (Euclidean) Gradients(byPrototype, byRelevance, x, w, relevances []float64) {
	for i, v := range x {
		gap := v - w[i]
		byPrototype[i], byRelevance[i] = -2*relevances[i]*gap, gap*gap
	}
}

// Cosine is 1 minus the relevance-weighted cosine. The paper's prose takes the
// cosine itself as the distance, under which the least similar prototype wins.
type Cosine struct{}

// Name returns "cosine".
func (Cosine) Name() string { return "cosine" }

// Between returns the distance.
func (Cosine) Between(x, w, relevances []float64) float64 {
	return compute.Cosine.Between(fastest(), x, w, relevances)
}

// Gradients writes the derivatives of the distance.
func (Cosine) Gradients(byPrototype, byRelevance, x, w, relevances []float64) {
	xw, xx, ww := compute.WeightedProducts(fastest(), x, w, relevances)
	overNorms := 1 / math.Sqrt(xx*ww)
	cosine := xw * overNorms
	overXX, overWW := cosine/xx, cosine/ww
	for i, v := range x {
		byPrototype[i] = relevances[i] * (w[i]*overWW - v*overNorms)
		byRelevance[i] = (v*v*overXX+w[i]*w[i]*overWW)/2 - v*w[i]*overNorms
	}
}

// fastest serves the methods of a Distance, which take no back end and give the
// same bits on all.
func fastest() kernels.Tier { return (*compute.Machine)(nil).Kernels() }

// measureEach writes to dst the distance from x to each of the vectors.
func measureEach(t kernels.Tier, d Distance, dst, x []float64, vectors compute.Matrix[float64], relevances []float64) {
	if metric, builtIn := metricOf(d); builtIn {
		metric.ToEach(t, dst, x, vectors, relevances)
		return
	}
	for i := range vectors.Rows {
		dst[i] = d.Between(x, vectors.Row(i), relevances)
	}
}

// metricOf returns the metric by which an index can search for d, if there is one.
func metricOf(d Distance) (compute.Metric, bool) {
	switch d.(type) {
	case Euclidean:
		return compute.Euclidean, true
	case Cosine:
		return compute.Cosine, true
	}
	return 0, false
}

func isEuclidean(d Distance) bool {
	_, is := d.(Euclidean)
	return is
}

// stepShape returns the factor that frees d's gradient of the prototype's
// length, and how many times the gap to the row the resulting step spans.
func stepShape(d Distance, w, relevances []float64) (gain, pull float64) {
	if _, is := d.(Cosine); is {
		_, _, ww := compute.WeightedProducts(fastest(), w, w, relevances)
		return ww, 1
	}
	return 1, 2
}
