// Package batch scores many inputs into a folder, so that the work can stop at
// any moment and be shared among processes.
//
// A job is a model, options and inputs, cut into numbered pieces. Its folder is
// all the state that it has:
//
//	job-ID/_record.json         the job and its pieces
//	job-ID/000007.jsonl         piece 7's verdicts; the piece is done once this exists
//	job-ID/_000007.failed.json  why some of its inputs could not be read
//
// Every file appears whole or not at all, and a piece always gives the same
// part, so scoring one twice does no harm. Nothing is locked.
package batch
