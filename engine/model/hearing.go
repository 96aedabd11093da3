package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/internal/words"
)

// hearing is one call of Identify or Verify.
type hearing struct {
	*Model
	Query
	ctx     context.Context //nolint:containedctx // it lives for one call
	machine *compute.Machine
	inputs  []dataset.Input
	claim   int // -1 under Identify
	emit    func(Verdict) error

	receiver *receiver // nil without a reference
	held     sheet     // waits for the rest of its pool, or for the reference
	tally    tally
	row      int64 // the next of a table, or -1
}

func (m *Model) hear(ctx context.Context, machine *compute.Machine, inputs []dataset.Input, q Query, claim int, emit func(Verdict) error) (err error) {
	h := hearing{Model: m, Query: q, ctx: ctx, machine: machine, inputs: inputs, claim: claim, emit: emit}
	if h.receiver, err = m.newReceiver(q.Reference, claim); err != nil {
		return err
	}
	h.held.X.Cols = len(m.columns)
	h.begin()
	for first := 0; first < len(inputs) && err == nil; {
		if inputs[first].Table != "" {
			err = h.readTable(first)
			first++
			continue
		}
		count := slices.IndexFunc(inputs[first:], func(in dataset.Input) bool { return in.Table != "" })
		if count < 0 {
			count = len(inputs) - first
		}
		err = h.scan(first, count)
		first += count
	}
	return err
}

func (h *hearing) name(input int) string {
	return cmp.Or(h.inputs[input].Table, h.inputs[input].Source.Name)
}

func (h *hearing) scan(first, count int) error {
	if h.front == nil {
		return fmt.Errorf("%s: this is a recording, but the model was trained on a table; pass a table with the columns %s", h.name(first), words.List(h.columns))
	}
	recordings, serial := lists.Map(h.inputs[first:][:count], func(in dataset.Input) dataset.Recording { return in.Recording }), h.machine.Serial()
	batchers, keepStored := h.front.batchers(h.machine, recordings)
	chained := h.chainedSearch()
	scan := burst.Scan[sheet]{
		Settings:   h.front.Bursts,
		Warn:       h.Warn,
		KeepStored: keepStored,
		Add: func(worker int, s *sheet, b *burst.Burst) error {
			s.add(batchers[worker], b)
			return nil
		},
		Close: func(worker int, s *sheet) error {
			found, err := s.finish(h.ctx, batchers[worker], chained)
			if err != nil || !h.standsAlone() {
				return err
			}
			return h.rate(serial, s, found)
		},
		Emit: func(i int, s *sheet) error {
			defer s.reset()
			return h.take(first+i, s)
		},
		Done: func(i int, err error) error { return h.end(first+i, err) },
	}
	if err := scan.Run(h.ctx, h.machine, recordings); err != nil {
		return err // a batcher may still be in use
	}
	for _, batcher := range batchers {
		batcher.Release()
	}
	return nil
}

func (h *hearing) readTable(input int) error {
	const rows = 4096
	text, err := h.inputs[input].ReadTable()
	if err != nil {
		return h.end(input, err)
	}
	defer text.Close()
	reader, err := table.NewReader(h.name(input), text, h.columns, h.Warn)
	if err != nil {
		return h.end(input, err)
	}
	var s sheet
	for h.row = 0; ; {
		if s.X, err = reader.Read(rows); errors.Is(err, io.EOF) {
			return h.end(input, nil)
		} else if err != nil {
			return h.end(input, err)
		}
		dsp.Resize(&s.Places, s.X.Rows)
		if h.standsAlone() {
			err = h.rate(h.machine, &s, nil)
		}
		if err == nil {
			err = h.take(input, &s)
		}
		if err != nil {
			return err
		}
	}
}

func (h *hearing) begin() {
	h.row, h.tally = -1, newTally()
	h.held.reset()
	if h.receiver != nil {
		h.receiver.forget()
	}
}

// end finishes an input. One that failed gets no verdict as a whole.
func (h *hearing) end(input int, failure error) error {
	defer h.begin()
	h.progress("scoring", input+1, len(h.inputs))
	if err := h.release(input); err != nil {
		return err
	}
	if failure != nil {
		if h.Failed == nil || compute.EndsRun(h.ctx, failure) {
			return failure
		}
		return h.Failed(failure)
	}
	if h.receiver != nil && !h.receiver.found {
		h.warnf("%s: the reference device %q was not heard, so the receiver's error is not cancelled", h.name(input), h.Reference)
	}
	if !h.PerFile {
		return nil
	}
	v, err := h.sumUp(input)
	if err != nil {
		return err
	}
	return h.emit(v)
}
