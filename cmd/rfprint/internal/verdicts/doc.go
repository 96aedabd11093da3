// Package verdicts keeps the fronts alike. The command line, a batch and the
// server all write a verdict through one Layout, and know a model by one digest.
package verdicts
