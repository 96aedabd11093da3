package reproduce

import (
	"math"
	"strconv"
)

// Table is our figures beside a paper's.
type Table struct {
	Name        string // short and fixed, for machines
	Title, Note string
	Heading     string // of the rows' names
	Columns     []Column
	Rows        []Row
}

// Column says what a row's cells hold.
type Column struct {
	Name     string
	Decimals int
}

// Row has a cell for each column.
type Row struct {
	Name  string
	Cells []Cell
}

// Cell is one figure. Ours is NaN if it is undefined, and Paper if none is printed.
type Cell struct{ Ours, Paper float64 }

func unprinted(ours float64) Cell { return Cell{ours, math.NaN()} }

func (t *Table) add(name string, cells ...Cell) { t.Rows = append(t.Rows, Row{name, cells}) }

func columns(decimals int, names ...string) []Column {
	all := make([]Column, len(names))
	for i, name := range names {
		all[i] = Column{name, decimals}
	}
	return all
}

// text returns the table for reading, with each cell as "ours (paper)".
func (t Table) text() (head []string, rows [][]string) {
	head = []string{t.Heading}
	for _, column := range t.Columns {
		head = append(head, column.Name)
	}
	for _, row := range t.Rows {
		line := []string{row.Name}
		for i, cell := range row.Cells {
			line = append(line, cell.text(t.Columns[i].Decimals))
		}
		rows = append(rows, line)
	}
	return head, rows
}

func (c Cell) text(decimals int) string {
	text := "undefined"
	if !math.IsNaN(c.Ours) {
		text = strconv.FormatFloat(c.Ours, 'f', decimals, 64)
	}
	if !math.IsNaN(c.Paper) {
		if c.Paper == math.Trunc(c.Paper) {
			decimals = 0 // the paper prints none
		}
		text += " (" + strconv.FormatFloat(c.Paper, 'f', decimals, 64) + ")"
	}
	return text
}
