// Package compute is the one place that picks a back end, spreads work over
// threads and searches stored vectors. Results never depend on the number of
// threads.
//
// An [Index] and a [HistogramIndex] share one exact search. It scores all rows
// in int16 with a bound on the error, and measures in float64 only those that the
// bound cannot rule out, so its answers are those of a brute force on every back end.
package compute
