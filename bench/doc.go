// Package bench times the engine on fixed workloads.
//
// A workload makes its seeded inputs and builds its model or library untimed. What
// is timed is one call of the public API on all its inputs, with all the
// preparation that each of them needs.
package bench
