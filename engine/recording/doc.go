// Package recording turns files and streams into complex samples.
//
// [Find] lists the recordings in a file, an archive or a folder, and
// [Source.Open] reads one in flat memory, whatever its format: raw IQ, SigMF,
// WAV, NumPy, MATLAB or an oscilloscope's text. What a file does not say is
// never guessed: it comes from [Hints], stays unknown, or is an error.
//
// Signed integers are scaled to v/2^(bits-1), unsigned ones to -1..1 around
// their midpoint, and floats are read as stored.
package recording
