package table

import (
	"fmt"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/internal/words"
)

// Table is a set of fingerprints, one a row, in the file's order.
type Table struct {
	Name    string
	Columns []string
	Values  compute.Matrix[float64] // NaN is a missing value
	// Labels names each row's device, with "" for none. It is nil if the table
	// has no label column.
	Labels []string
	// Sessions names the groups of rows that a split must keep together: by the
	// session column, or else by the recording or file column. It is nil if the
	// table has none of them.
	Sessions []string
}

// Options says how to read a table. The zero value suits most.
type Options struct {
	// Label is the column that names the device; by default, label or device.
	Label string
	// Columns are the features to read, in this order, as a model names them. By
	// default they are all the columns that hold numbers.
	Columns []string
	// Warn, if set, is told once of each thing that is left out.
	Warn func(string)
}

// Select returns the table with just these columns, in this order.
func (t *Table) Select(columns []string) (*Table, error) {
	h := newHeader(t.Columns)
	places, err := h.pick(columns)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Name, err)
	}
	selected := *t
	selected.Columns = columns
	selected.Values = compute.NewMatrix[float64](t.Values.Rows, len(columns))
	for i := range t.Values.Rows {
		from, to := t.Values.Row(i), selected.Values.Row(i)
		for j, place := range places {
			to[j] = from[place]
		}
	}
	return &selected, nil
}

// Take returns a table of these rows, in this order.
func (t *Table) Take(rows []int) *Table {
	take := func(texts []string) (taken []string) {
		if texts != nil {
			taken = make([]string, len(rows))
			for i, row := range rows {
				taken[i] = texts[row]
			}
		}
		return taken
	}
	return &Table{Name: t.Name, Columns: t.Columns, Values: t.Values.Take(rows), Labels: take(t.Labels), Sessions: take(t.Sessions)}
}

// Join returns the rows of one or more tables, under the columns that they all
// have. Beside tables that have sessions, one that has none is one session.
func Join(tables []*Table, warn func(string)) (*Table, error) {
	if len(tables) == 1 {
		return tables[0], nil
	}
	shared, others := sharedColumns(tables)
	joined := &Table{Name: tables[0].Name + " and others", Columns: shared, Values: compute.Matrix[float64]{Cols: len(shared)}}
	if len(shared) == 0 {
		return nil, fmt.Errorf("%s: the tables have no feature in common; give their columns the same names", joined.Name)
	}
	if others != nil && warn != nil {
		warn(fmt.Sprintf("left out columns that not every table has: %s", words.List(others)))
	}
	labelled := slices.ContainsFunc(tables, func(t *Table) bool { return t.Labels != nil })
	grouped := slices.ContainsFunc(tables, func(t *Table) bool { return t.Sessions != nil })
	for _, t := range tables {
		part, err := t.Select(shared)
		if err != nil {
			return nil, err
		}
		joined.Values.Data = append(joined.Values.Data, part.Values.Data...)
		joined.Values.Rows += part.Values.Rows
		if labelled {
			joined.Labels = append(joined.Labels, orRepeat(t.Labels, "", t.Values.Rows)...)
		}
		if grouped {
			joined.Sessions = append(joined.Sessions, orRepeat(t.Sessions, t.Name, t.Values.Rows)...)
		}
	}
	return joined, nil
}

func orRepeat(texts []string, filler string, n int) []string {
	if texts != nil {
		return texts
	}
	return slices.Repeat([]string{filler}, n)
}

func sharedColumns(tables []*Table) (shared, others []string) {
	all := newHeader(nil)
	for _, t := range tables {
		for _, name := range t.Columns {
			all.add(name)
		}
	}
	for i, name := range all.names {
		switch uses := all.byKey[key(name)]; {
		case uses[0] != i:
		case len(uses) == len(tables):
			shared = append(shared, name)
		default:
			others = append(others, name)
		}
	}
	return shared, others
}
