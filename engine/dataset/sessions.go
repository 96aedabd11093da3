package dataset

import (
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/lists"
)

// partBySession makes a recording of each session that an array's rows name, as
// a manifest would. A session from a manifest or a folder outranks theirs.
func partBySession(recordings []Recording) (all []Recording, err error) {
	for _, r := range recordings {
		sessions := r.rowSessions
		switch r.rowSessions = nil; {
		case len(sessions) == 0 || r.Session != "":
			all = append(all, r)
		case len(sessions) == 1:
			r.Session = table.CleanLabel(sessions[0])
			all = append(all, r)
		default:
			info, err := readInfo(r.Source)
			if err != nil {
				return nil, err
			}
			all = append(all, r.partRows(sessions, info.RowLength)...)
		}
	}
	return all, nil
}

func (r Recording) partRows(sessions []string, rowLength int64) (parts []Recording) {
	if len(r.Marks) > 0 {
		return []Recording{r}
	}
	spans, places := r.Spans, lists.Numbering[string]{}
	if spans == nil {
		spans = lists.Map(lists.Sequence(len(sessions)), func(row int) Span { return Span{Start: int64(row) * rowLength, Length: rowLength} })
	}
	for _, s := range spans {
		r.Session, r.Spans = table.CleanLabel(sessions[s.Start/rowLength]), nil
		place := places.Of(r.Session)
		if place == len(parts) {
			parts = append(parts, r)
		}
		parts[place].Spans = append(parts[place].Spans, s)
	}
	return parts
}
