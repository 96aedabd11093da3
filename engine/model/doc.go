// Package model holds all that is needed to go from samples to a verdict.
//
// Train learns a Front, which turns recordings into fingerprints, chooses the
// features and the method by cross-validation over recordings, and calibrates a
// score. Identify and Verify then stream recordings or tables through it.
// Enroll changes its devices without the old recordings.
//
// # The score
//
// A classifier names the nearest device. The score then says how far the burst
// is from that device, in the same way for every method: it is the worst of a
// few distances, each over the limit that the device's own held-out bursts stay
// within. Lower is closer, and above 1 the sender is unknown.
//
// A Model never changes, and is safe for concurrent use.
package model
