// Package classify turns features into distances from classes.
//
// [Train] fits a [Classifier] to a table of features: prototypes by GLVQ, GRLVQ
// or GRLVQI, a Fisher projection (MDA), or the k nearest neighbours. A [Library]
// compares histograms by Kullback-Leibler divergence. All of them end in the
// exact search of package compute, so a trained classifier names the same class
// on every back end.
//
// # Scaling
//
// Each feature is centred in float64 and divided by its scatter within classes,
// so a squared Euclidean distance near 1 is typical of a class's own rows.
// Features that are constant in training are ignored.
//
// # Missing values
//
// NaN is a missing value. Training fills it with its class's mean. In scoring,
// the features that a row has share the relevance of those that it lacks; under
// MDA a missing feature is taken to equal each class's mean.
package classify
