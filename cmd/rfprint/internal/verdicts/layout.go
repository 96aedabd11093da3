package verdicts

import (
	"time"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/engine/model"
)

// Score is the column of a calibrated distance.
var Score = output.Column{Name: "score", Kind: output.Float, Decimals: 2}

// Layout says which columns a verdict has.
type Layout struct {
	// Clock, if set, is the form in which each row gives the time of its writing.
	Clock string
	// Samples places a burst by its start and length, and Rows by its row in a table.
	Samples, Rows bool
	// Pooled says that a verdict may stand for several bursts.
	Pooled bool
	// Claim is the device that verdicts accept or reject. Without one they name the sender.
	Claim string
}

// For returns the layout for a query's verdicts, some of which may be on tables.
func For(m *model.Model, q model.Query, claim string, tables bool) Layout {
	return Layout{Samples: claim == "" || !q.PerFile, Rows: tables && !q.PerFile, Pooled: q.PerFile || m.Pool() > 1, Claim: claim}
}

// Columns lists what Write writes.
func (l Layout) Columns() []output.Column {
	columns := make([]output.Column, 0, 10)
	count := func(name string) output.Column { return output.Column{Name: name, Kind: output.Int} }
	if l.Clock != "" {
		columns = append(columns, output.Column{Name: "time"})
	}
	if columns = append(columns, output.Column{Name: "file"}); l.Samples {
		columns = append(columns, count("start"), count("length"))
	}
	if l.Rows {
		columns = append(columns, count("row"))
	}
	if l.Claim != "" {
		return append(columns, output.Column{Name: "claim"}, output.Column{Name: "accepted", Kind: output.Bool}, Score, count("bursts"), count("rejected_bursts"))
	}
	if columns = append(columns, output.Column{Name: "device", Null: "unknown"}, output.Column{Name: "nearest"}, Score); l.Pooled {
		columns = append(columns, count("bursts"))
	}
	return columns
}

// Write writes a verdict as one row.
func (l Layout) Write(w *output.Writer, v model.Verdict) error {
	if l.Clock != "" {
		w.Text(time.Now().Format(l.Clock))
	}
	if w.Text(v.File); l.Samples {
		w.IntOrNull(v.Start, v.Length > 0)
		w.IntOrNull(v.Length, v.Length > 0)
	}
	if l.Rows {
		w.IntOrNull(v.Row, v.Row >= 0)
	}
	if l.Claim != "" {
		w.Text(l.Claim)
		w.Bool(v.Accepted())
		w.Float(v.Score)
		w.Int(int64(v.Bursts))
		w.Int(int64(v.Rejected))
		return w.EndRow()
	}
	w.TextOrNull(v.Device)
	w.TextOrNull(v.Nearest)
	if w.Float(v.Score); l.Pooled {
		w.Int(int64(v.Bursts))
	}
	return w.EndRow()
}
