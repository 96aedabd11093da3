// Package engine tells which physical radio sent a signal.
//
// [Train] learns a [Model] from labelled recordings, and [Load] reads one that
// was saved. [Identify] names the sender of each burst in a recording, or says
// that it is unknown; [Verify] checks a claim; [Enroll] changes a model's
// devices. [Detect], [Extract] and [Compare] give the steps on the way: bursts,
// fingerprints and the divergences between histograms.
//
// Data comes from paths, through [Open], or from any io.Reader. Identify and
// Verify read once, as the samples arrive, in flat memory. Whatever learns reads
// more than once, so it takes a reader through [Spool].
//
// A nil *Machine is the fastest back end on all cores. The types here are those
// of the packages below, which have the rest: [model.Model.Identify] scores many
// files and tables at once, for example.
package engine
