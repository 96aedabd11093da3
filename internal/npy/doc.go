// Package npy reads and writes NumPy's .npy format, versions 1 to 3, as streams.
// It never runs a pickle, and never allocates more than a file really holds.
package npy
