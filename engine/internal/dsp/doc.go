// Package dsp holds the filters, spectra and statistics that the engine's
// packages share. Frequencies are in radians per sample.
package dsp
