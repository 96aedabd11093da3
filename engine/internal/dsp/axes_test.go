package dsp

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestLeadingAxesAreEigenvectors(t *testing.T) {
	covariance := mat.NewSymDense(4, []float64{1, 0, 0, 0, 0, 5, -3, 1, 0, -3, 4, 1, 0, 1, 1, 3})
	var eigen mat.EigenSym
	var want mat.Dense
	eigen.Factorize(covariance, true)
	eigen.VectorsTo(&want)
	axes := LeadingAxes(covariance, 2)
	for i := range 2 {
		if cosine := mat.Dot(axes.RowView(i), want.ColView(3-i)); math.Abs(cosine) < 1-1e-9 {
			t.Errorf("axis %d has a cosine of %g with its eigenvector", i, cosine)
		}
	}
}

func TestOrthonormalizeTakesDependentRows(t *testing.T) {
	rows := mat.NewDense(3, 4, []float64{1, 2, 3, 4, 2, 4, 6, 8, 0, 0, 0, 0})
	Orthonormalize(rows)
	var products mat.Dense
	if products.Mul(rows, rows.T()); !mat.EqualApprox(&products, mat.NewDiagDense(3, []float64{1, 1, 1}), 1e-12) {
		t.Errorf("the rows' products are %v", products.RawMatrix().Data)
	}
}
