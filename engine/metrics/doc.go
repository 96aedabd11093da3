// Package metrics splits labelled items for cross-validation and measures
// verdicts: confusion, accuracy with intervals, ROC, and accuracy against SNR.
//
// An item is a burst or a table's row. Its class, counted from 0, is its device,
// and its group is its recording or session. Items of one group are not
// independent, so a split keeps them together and an interval counts groups.
// Rates are shares from 0 to 1.
package metrics
