package server

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/cmd/rfprint/internal/verdicts"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
)

// tally counts a request's verdicts.
type tally struct{ all, accepted int }

// scoring returns the handler of the route identify or verify.
func (s *Server) scoring(route string) http.HandlerFunc {
	accepted := s.metrics.GetOrCreateCounter(`rfprint_verdicts_total{route="` + route + `",accepted="true"}`)
	refused := s.metrics.GetOrCreateCounter(`rfprint_verdicts_total{route="` + route + `",accepted="false"}`)
	return func(w http.ResponseWriter, r *http.Request) {
		began, status := time.Now(), http.StatusOK
		t, err := s.answer(w, r, route == "verify")
		if err != nil {
			status = sendError(w, err)
		} else {
			accepted.Add(t.accepted)
			refused.Add(t.all - t.accepted)
		}
		s.record(r, route, began, t.all, status, err)
	}
}

// answer sends the verdicts, or nothing if it fails.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, verifies bool) (t tally, err error) {
	q, err := parseQuery(r, verifies)
	if err != nil {
		return t, err
	}
	select {
	case s.room.requests <- struct{}{}:
		defer func() { <-s.room.requests }()
	default:
		return t, errBusy
	}
	ctx, cancel := context.WithTimeout(r.Context(), s.Timeout)
	defer cancel()
	body, rows := s.room.hold(s.BodyBytes, "the body is"), s.room.hold(max(s.BodyBytes, 1<<20), "the verdicts are")
	defer body.release()
	defer rows.release()
	if err := body.read(r); err != nil {
		return t, err
	}
	m := s.model.Load()
	if m.gatherer != nil {
		q.Search = m.gatherer.match
	}
	if t, err = s.score(ctx, m.Model.Model, q, body.data.Bytes(), rows); err != nil && ctx.Err() != nil {
		return t, errTooSlow
	} else if err != nil {
		return t, err
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	w.Header().Set("Content-Length", strconv.Itoa(rows.data.Len()))
	w.Header().Set("Rfprint-Model", m.SHA256)
	_, _ = w.Write(rows.data.Bytes()) // only a client that has gone can fail this
	return t, nil
}

// score waits for a thread, and writes a body's verdicts.
func (s *Server) score(ctx context.Context, m *model.Model, q query, body []byte, rows *held) (t tally, err error) {
	select {
	case s.room.threads <- struct{}{}:
		defer func() { <-s.room.threads }()
	case <-ctx.Done():
		return t, ctx.Err()
	}
	in, err := q.input(m, body)
	if err != nil {
		return t, err
	}
	layout := verdicts.For(m, q.Query, q.claim, in.Table != "")
	w := output.New(rows, output.JSON, layout.Columns())
	emit := func(v model.Verdict) error {
		if t.all++; v.Accepted() {
			t.accepted++
		}
		return layout.Write(w, v)
	}
	if inputs, machine := []dataset.Input{in}, s.Machine.Serial(); q.claim == "" {
		err = m.Identify(ctx, machine, inputs, q.Query, emit)
	} else {
		err = m.Verify(ctx, machine, inputs, q.claim, q.Query, emit)
	}
	return t, cmp.Or(err, w.Close())
}
