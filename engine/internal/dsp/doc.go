// Package dsp holds the filters, spectra and order statistics that burst
// detection and fingerprints share. Frequencies are in radians per sample.
package dsp
