// Package evaluate measures how well models name radios that they were not
// trained on the recordings of.
//
// [Run] splits labelled data by session or recording, and trains a whole model on
// each training side, so that the detector, the region, the choice of features
// and method, and the limit for unknown never see what they are tested on. A burst
// that was missed or could not be measured counts as wrong. Where a split cannot
// keep a recording whole, the [Result] says so.
//
// A Result can be read as tables, as one list of figures, or as a page of plots.
// The same data and options give the same Result on any number of threads.
package evaluate
