// Package output writes the rows that commands produce: to a stream as an
// aligned table, JSON Lines or CSV, and to files as CSV, JSON Lines, Parquet or
// a NumPy array.
//
// Give a [Writer] one value for each column, in order, and then call EndRow.
// Memory stays flat however many rows there are.
package output
