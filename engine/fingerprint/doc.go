// Package fingerprint turns bursts into features.
//
// Traits are physical quantities that do not depend on the bits that a burst
// holds: its carrier, its symbol clock and the like. RF-DNA, histograms and
// permutation entropy describe a region of the waveform, by default the part
// that all devices share, so that they cannot read a device's id.
//
// LearnSignal finds what some bursts have in common. A Plan adds the choice of
// features, and an Extractor applies it to one burst after another. RFDNA,
// Histogram and Entropy also work on their own, on slices and on batches.
//
// Frequencies are in radians per sample, and lengths in samples.
package fingerprint
