package dsp

import (
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"
)

// Orthonormalize replaces rows by orthonormal ones, of which the first k span at
// least what the first k did. There may be no more rows than columns.
//
// It stands in for an SVD, which would add 60 kB to the browser's module.
func Orthonormalize(rows *mat.Dense) {
	a := rows.RawMatrix()
	reflectors, work := make([]float64, a.Rows), make([]float64, a.Rows)
	gonum.Implementation{}.Dgelq2(a.Rows, a.Cols, a.Data, a.Stride, reflectors, work)
	gonum.Implementation{}.Dorgl2(a.Rows, a.Cols, a.Rows, a.Data, a.Stride, reflectors, work)
}

// LeadingAxes returns the eigenvectors of a covariance's largest eigenvalues, one
// a row, by orthogonal iteration. Axes of nearly equal variance may stay mixed.
func LeadingAxes(covariance mat.Symmetric, count int) *mat.Dense {
	axes := mat.NewDense(count, covariance.SymmetricDim(), nil)
	axes.Apply(func(i, j int, _ float64) float64 { return 1 / float64(1+i+j) }, axes)
	for range 200 {
		axes.Mul(axes, covariance)
		Orthonormalize(axes)
	}
	return axes
}
