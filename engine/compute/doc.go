// Package compute is the one place that picks a back end, spreads work over
// threads and searches stored vectors. Results never depend on the number of
// threads.
package compute
