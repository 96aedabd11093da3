package classify

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/kernels/cuda"
)

// Match is the class nearest to a row. Class is -1, and Distance is NaN, if the
// row has no value at all.
type Match struct {
	Class    int
	Distance float64
}

// Classifier measures how far rows of features lie from each class. It is safe
// for concurrent use.
type Classifier interface {
	// Nearest writes each row's match to dst. Of equal distances the lower class wins.
	Nearest(ctx context.Context, m *compute.Machine, dst []Match, x compute.Matrix[float64]) error
	// Distances fills dst, rows by classes. A row's least is the one that Nearest
	// gives, so under KNN a class that was outvoted is put just beyond the winner.
	Distances(ctx context.Context, m *compute.Machine, dst, x compute.Matrix[float64]) error
	// Relevances returns each feature's share in telling classes apart. They sum to 1.
	Relevances() []float64
	// State returns what Restore needs. It shares memory with the classifier.
	State() State
}

// classifier serves every method: scale a row, project it under MDA, and find
// the nearest stored vectors.
type classifier struct {
	Settings
	distance   Distance
	scaling    scaling
	fisher     *projection             // nil unless the method is MDA
	vectors    compute.Matrix[float64] // prototypes, projected means or training rows, by class
	labels     []int                   // the class of each vector
	weights    []float64               // for each column of vectors
	relevances []float64
	index      *compute.Index // nil under a user's own distance
	onGPU      *cuda.Vectors  // likewise
}

// setVectors stores vectors whose columns are the scaled features.
func (c *classifier) setVectors(vectors compute.Matrix[float64], labels []int, weights, variances []float64) {
	all := Examples{X: vectors, Y: labels, Classes: c.Classes}
	byClass := all.take(slices.Concat(all.members()...))
	c.vectors, c.labels, c.weights = byClass.X, byClass.Y, weights
	// Relevances are reported as for features of unit variance.
	c.relevances = c.scaling.shares(floats.MulTo(make([]float64, len(weights)), weights, variances))
}

func (c *classifier) buildIndex() {
	c.onGPU = c.vectorsForGPU()
	if c.indexScales() {
		c.index = compute.NewScaledIndex(c.vectors, c.weights, c.scaling.offset, c.scaling.gain)
	} else if metric, indexed := metricOf(c.distance); indexed {
		c.index = compute.NewIndex(metric, c.vectors, c.weights)
	}
}

// indexScales reports whether the index takes the features as they come.
func (c *classifier) indexScales() bool { return c.fisher == nil && isEuclidean(c.distance) }

func (c *classifier) Relevances() []float64 { return slices.Clone(c.relevances) }
