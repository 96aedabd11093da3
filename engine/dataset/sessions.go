package dataset

import (
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/lists"
)

// rowSessions are those that an array's file or its labels give: one a row, or one for all.
type rowSessions struct {
	names     []string
	rowLength int64
}

// SessionAt names the session of the burst that starts at a sample: Session, or else that of its row in an array.
func (r Recording) SessionAt(start int64) string {
	switch names := r.rows.names; {
	case r.Session != "" || len(names) == 0:
		return r.Session
	case len(names) == 1:
		return table.CleanLabel(names[0])
	default:
		return table.CleanLabel(names[start/r.rows.rowLength])
	}
}

// HasSessions reports whether SessionAt can name any.
func (r Recording) HasSessions() bool { return r.Session != "" || len(r.rows.names) > 0 }

// partBySession makes a recording of each session that an array's rows name, as a manifest would.
func partBySession(recordings []Recording) (all []Recording) {
	for _, r := range recordings {
		if len(r.rows.names) < 2 {
			r.Session = r.SessionAt(0)
		}
		if r.Session != "" || len(r.rows.names) < 2 || len(r.Marks) > 0 {
			all = append(all, r)
		} else {
			all = append(all, r.partRows()...)
		}
	}
	return all
}

// unpackParted spares a compressed file a pass for each of its many parts.
func unpackParted(recordings []Recording) {
	const mostPasses = 4
	places := map[string][]int{}
	for i, r := range recordings {
		places[r.Source.Name] = append(places[r.Source.Name], i)
	}
	for _, parts := range places {
		if len(parts) > mostPasses {
			source := recordings[parts[0]].Source.Unpacked()
			for _, i := range parts {
				recordings[i].Source = source
			}
		}
	}
}

func (r Recording) partRows() (parts []Recording) {
	spans, places := r.Spans, lists.Numbering[string]{}
	if length := r.rows.rowLength; spans == nil {
		spans = lists.Map(lists.Sequence(len(r.rows.names)), func(row int) Span { return Span{Start: int64(row) * length, Length: length} })
	}
	for _, s := range spans {
		session := r.SessionAt(s.Start)
		place := places.Of(session)
		if place == len(parts) {
			parts = append(parts, Recording{Source: r.Source, Device: r.Device, Session: session})
		}
		parts[place].Spans = append(parts[place].Spans, s)
	}
	return parts
}
