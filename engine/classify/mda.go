package classify

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

const (
	// maxMDAFeatures bounds the scatter matrix, whose cost is cubic.
	maxMDAFeatures = 4096
	// leastShrinkage keeps a singular scatter matrix invertible.
	leastShrinkage = 1e-9
)

// projection is Fisher's: along its axes, scatter within classes is 1 and
// uncorrelated.
type projection struct {
	axes  compute.Matrix[float64] // one a row, over the scaled features
	means compute.Matrix[float64] // of each class, before projection
}

func (p *projection) apply(t kernels.Tier, dst, z []float64) { t.Project(dst, z, p.axes.Data) }

// measureWithMissing writes the distance of z from each class, whose own mean stands
// in for each missing value. The values that z has are projected only once.
func (c *classifier) measureWithMissing(t kernels.Tier, w *workspace, distances, z []float64) {
	axes, gaps := c.fisher.axes, w.gaps[:0]
	for j, v := range z {
		if math.IsNaN(v) {
			gaps, z[j] = append(gaps, j), 0
		}
	}
	w.gaps = gaps
	known, query := dsp.Resize(&w.known, axes.Rows), dsp.Resize(&w.projected, axes.Rows)
	c.fisher.apply(t, known, z)
	gapAxes, gapMeans := takeColumns(&w.gapAxes, axes, gaps), takeColumns(&w.gapMeans, c.fisher.means, gaps)
	for class := range distances {
		t.Project(query, gapMeans.Row(class), gapAxes.Data)
		floats.Add(query, known)
		measureEach(t, c.distance, distances[class:], query, c.vectors.Slice(class, class+1), c.weights)
	}
}

func dense(x compute.Matrix[float64]) *mat.Dense { return mat.NewDense(x.Rows, x.Cols, x.Data) }

// fitMDA stores the projected class means, of which the nearest is the likeliest
// under Gaussians with one covariance and equal priors. It overwrites e.X.
func (c *classifier) fitMDA(t kernels.Tier, e scaledExamples, plain bool) error {
	if e.X.Cols > maxMDAFeatures {
		return fmt.Errorf("mda takes at most %d features, not %d; use grlvqi", maxMDAFeatures, e.X.Cols)
	}
	means, counts := classMeans(e.Examples)
	for i, class := range e.Y {
		floats.Sub(e.X.Row(i), means.Row(class))
	}
	// between'·between is the scatter of the class means about their mean, which is 0.
	between := compute.NewMatrix[float64](means.Rows, means.Cols)
	for class := range means.Rows {
		floats.ScaleTo(between.Row(class), math.Sqrt(counts.Row(class)[0]/float64(e.X.Rows)), means.Row(class))
	}
	axes, err := fisherAxes(withinScatter(t, e.X, plain), means)
	if err != nil {
		return err
	}
	c.fisher = &projection{axes: axes, means: means}
	c.vectors, c.weights = compute.NewMatrix[float64](e.Classes, axes.Rows), uniform(axes.Rows)
	for class := range e.Classes {
		c.fisher.apply(t, c.vectors.Row(class), means.Row(class))
		c.labels = append(c.labels, class)
	}
	c.relevances = c.scaling.shares(separations(dense(axes), dense(between)))
	return nil
}

// withinScatter returns the covariance of the residuals, shrunk towards a
// multiple of the identity.
func withinScatter(t kernels.Tier, residuals compute.Matrix[float64], plain bool) *mat.SymDense {
	scatter := covariance(t, residuals)
	target, shrinkage := scatter.Trace()/float64(residuals.Cols), leastShrinkage
	if target < leastScatterShare { // the rows are their classes' means
		target, shrinkage = 1, 1
	} else if !plain {
		shrinkage = max(shrinkage, ledoitWolf(residuals, scatter, target))
	}
	scatter.ScaleSym(1-shrinkage, scatter)
	for j := range residuals.Cols {
		scatter.SetSym(j, j, scatter.At(j, j)+shrinkage*target)
	}
	return scatter
}

// covariance returns x'x over the number of rows. It turns a block of rows into
// columns at a time, which then stay in the cache for all their products.
func covariance(t kernels.Tier, x compute.Matrix[float64]) *mat.SymDense {
	const blockRows = 256
	sums, products, columns := compute.NewMatrix[float64](x.Cols, x.Cols), make([]float64, x.Cols), make([]float64, blockRows*x.Cols)
	for from := 0; from < x.Rows; from += blockRows {
		n := min(blockRows, x.Rows-from)
		for i := range n {
			for j, v := range x.Row(from + i) {
				columns[j*n+i] = v
			}
		}
		for j := range x.Cols {
			t.Project(products[j:], columns[j*n:][:n], columns[j*n:x.Cols*n])
			floats.Add(sums.Row(j)[j:], products[j:])
		}
	}
	floats.Scale(1/float64(x.Rows), sums.Data)
	return mat.NewSymDense(x.Cols, sums.Data)
}

// ledoitWolf returns the shrinkage of Ledoit and Wolf (2004): the estimate's own
// variance over its squared distance from the target.
func ledoitWolf(residuals compute.Matrix[float64], scatter *mat.SymDense, target float64) float64 {
	var fourthPowers float64
	for i := range residuals.Rows {
		squared := floats.Dot(residuals.Row(i), residuals.Row(i))
		fourthPowers += squared * squared
	}
	n, size := float64(residuals.Rows), math.Pow(scatter.Norm(2), 2)
	fromTarget := size - target*target*float64(residuals.Cols)
	if fromTarget <= 0 {
		return 1
	}
	return min(1, (fourthPowers/n-size)/(n*fromTarget))
}

// fisherAxes whitens the scatter within classes, and keeps the directions that
// the class means span. One class spans none, and keeps them all.
func fisherAxes(within *mat.SymDense, means compute.Matrix[float64]) (compute.Matrix[float64], error) {
	var cholesky mat.Cholesky
	var whitening mat.TriDense
	if !cholesky.Factorize(within) || whitening.InverseTri(cholesky.RawU()) != nil {
		return compute.Matrix[float64]{}, errors.New("mda cannot factorise the features' scatter; use grlvqi")
	}
	classes, features := means.Rows, means.Cols
	if classes == 1 || classes > features {
		axes := compute.NewMatrix[float64](features, features)
		dense(axes).Copy(whitening.T())
		return axes, nil
	}
	// Distances are the same along any orthonormal axes of that span.
	directions := compute.NewMatrix[float64](classes-1, features)
	for class := range directions.Rows {
		floats.SubTo(directions.Row(class), means.Row(class), means.Row(classes-1))
	}
	var whitened mat.Dense
	whitened.Mul(dense(directions), &whitening)
	dsp.Orthonormalize(&whitened)
	dense(directions).Mul(&whitened, whitening.T())
	return directions, nil
}

// separations returns each feature's term in Fisher's criterion, the trace of
// within⁻¹·between. A feature that only cancels another's noise may have a
// negative term, which counts by its size.
func separations(axes, between *mat.Dense) []float64 {
	var projected, terms mat.Dense
	projected.Mul(between, axes.T())
	terms.Mul(&projected, axes)
	terms.MulElem(&terms, between)
	_, features := between.Dims()
	sums := make([]float64, features)
	for j := range sums {
		sums[j] = math.Abs(mat.Sum(terms.ColView(j)))
	}
	return sums
}
