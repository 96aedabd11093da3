// Package lists has the few operations on slices that package slices lacks.
package lists
