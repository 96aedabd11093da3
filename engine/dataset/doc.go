// Package dataset turns what a user passes into recordings whose bursts have
// devices: folders, labelled SigMF and arrays, manifests, rtl_433's output and
// feature tables.
//
// [Load] gathers data to train or evaluate on, and [Inputs] data to score.
// Neither reads samples, only headers and annotations.
package dataset
