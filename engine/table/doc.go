// Package table reads tables of features, one row a burst: CSV and TSV as
// spreadsheets save them, and JSON Lines.
//
// [Read] loads a table for training and decides which columns are features.
// [NewReader] streams the columns that a model names, in flat memory. [Sheet], which
// both stand on, gives the cells of any table as text.
//
// Columns match by name, whatever their order, letter case or word separator.
// Values are float64, and NaN is a missing value. Labels stay text.
package table

// Limits on a table. Past one, reading stops with an error.
const (
	// maxColumns is the most columns in a table.
	maxColumns = 1 << 16
	// maxRowBytes is the longest row.
	maxRowBytes = 8 << 20
	// MaxCells is the most cells that Read holds. A Reader has no such limit.
	MaxCells = 1 << 29
)
