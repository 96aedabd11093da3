// Package burst turns samples into bursts: it finds transmissions in a
// recording of any length, or takes those that come ready-cut.
//
// A Profile says what to look for, and Learn finds one from recordings, without
// labels. A Cutter then reads each recording once, in flat memory.
//
// The detector looks mostly backward, and ties its blocks to the absolute
// sample index, so a live stream, a file and a part of a file give the same
// bursts, on every back end.
package burst
