package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/table"
)

// Verdict is the answer for a burst, a table's row or a whole recording.
type Verdict struct {
	// Input is the place of the recording or table among the inputs, and File its name.
	Input int
	File  string
	// Start and Length count the recording's samples. For a whole recording they
	// span its bursts. Both are 0 if it has none, and in a table.
	Start, Length int64
	// Row counts a table's rows from 0. It is -1 for anything else.
	Row int64

	// Device is the sender, or "" if that is unknown. Nearest is "" only if
	// nothing could be measured. Under Verify, Device is the claim or "".
	Device, Nearest string
	// Score is the distance from Nearest, or under Verify from the claim. Lower is
	// closer, 1 is the limit, and NaN says that nothing could be measured.
	Score float64
	// Bursts counts those that the verdict stands for, and Rejected those of
	// them that would not have been given Device's name on their own.
	Bursts, Rejected int
}

// Accepted reports whether the sender is known; under Verify, whether the claim holds.
func (v Verdict) Accepted() bool { return v.Device != "" }

// Query says how to score. The zero value gives a verdict for each burst.
type Query struct {
	// PerFile gives exactly one verdict for each recording or table.
	PerFile bool
	// Reference names an enrolled device that is known to be in every recording.
	// Its carrier shows the receiver's frequency error, which is then cancelled.
	// A stream's burst does not wait for later ones to show it, as a file's does.
	Reference string
	// Failed, if set, is given the error of an input that cannot be read to its
	// end. If it returns nil, the other inputs are still scored.
	Failed func(error) error
	// Search, if set, is called in place of Model.Match, and must do the same. It
	// lets a server join the searches of many calls.
	Search func(ctx context.Context, machine *compute.Machine, dst []Match, x compute.Matrix[float64]) error
	Listener
}

// Identify names the sender of each burst in the inputs, or of each input, in
// order and in flat memory. emit is called on this goroutine, and its error ends the work.
func (m *Model) Identify(ctx context.Context, machine *compute.Machine, inputs []dataset.Input, q Query, emit func(Verdict) error) error {
	return m.hear(ctx, machine, inputs, q, -1, emit)
}

// Verify is Identify for the claim that one device is the sender. A burst passes
// if that device is the nearest and within the limit. A whole recording passes
// if most of its bursts do, faint ones aside, and none is plainly another radio's.
func (m *Model) Verify(ctx context.Context, machine *compute.Machine, inputs []dataset.Input, claim string, q Query, emit func(Verdict) error) error {
	device, err := m.device(claim)
	if err != nil {
		return err
	}
	return m.hear(ctx, machine, inputs, q, device, emit)
}

// sheet is some bursts or rows on their way to verdicts.
type sheet struct {
	Fingerprints
	pooled    []int // how many bursts each stands for, if any were pooled
	nearest   []Match
	scores    []float64 // of the claim, or else of the nearest
	distances compute.Matrix[float64]
}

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

// standsAlone reports whether a burst can be judged without those around it.
func (h *hearing) standsAlone() bool { return h.pool == 1 && h.receiver == nil }

func (h *hearing) scan(first, count int) error {
	if h.front == nil {
		return fmt.Errorf("%s: this is a recording, but the model was trained on a table; pass a table with the columns %s", h.name(first), table.List(h.columns))
	}
	recordings, serial := each(h.inputs[first:][:count], func(in dataset.Input) dataset.Recording { return in.Recording }), h.machine.Serial()
	batchers, keepStored := h.front.batchers(h.machine, recordings)
	scan := burst.Scan[sheet]{
		Settings:   h.front.Bursts,
		Warn:       h.Warn,
		KeepStored: keepStored,
		Add: func(worker int, s *sheet, b *burst.Burst) error {
			s.add(batchers[worker], b)
			return nil
		},
		Close: func(worker int, s *sheet) error {
			if err := s.finish(h.ctx, batchers[worker]); err != nil || !h.standsAlone() {
				return err
			}
			return h.rate(serial, s)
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
		s.Places = slices.Grow(s.Places[:0], s.X.Rows)[:s.X.Rows]
		if h.standsAlone() {
			err = h.rate(h.machine, &s)
		}
		if err == nil {
			err = h.take(input, &s)
		}
		if err != nil {
			return err
		}
	}
}

// rate scores a sheet's fingerprints.
func (h *hearing) rate(machine *compute.Machine, s *sheet) error {
	s.nearest, s.scores = slices.Grow(s.nearest[:0], s.X.Rows)[:s.X.Rows], s.scores[:0]
	search := h.Search
	if search == nil {
		search = h.Match
	}
	if err := search(h.ctx, machine, s.nearest, s.X); err != nil {
		return err
	}
	for i, match := range s.nearest {
		if h.claim >= 0 && match.Device >= 0 && match.Device != h.claim {
			s.distances = compute.Matrix[float64]{Rows: 1, Cols: len(h.devices), Data: slices.Grow(s.distances.Data[:0], len(h.devices))[:len(h.devices)]}
			if err := h.Distances(h.ctx, machine, s.distances, s.X.Slice(i, i+1)); err != nil {
				return err
			}
			match.Score = h.Model.claim(s.X.Row(i), h.claim, s.distances.Data[h.claim], match.Device, s.distances.Data[match.Device])
		}
		s.scores = append(s.scores, match.Score)
	}
	return nil
}

// take passes on a sheet that is rated, and holds one that cannot be yet.
func (h *hearing) take(input int, s *sheet) error {
	if h.standsAlone() {
		return h.deliver(input, s)
	}
	prompt := h.receiver == nil || h.isLive(input)
	for i, place := range s.Places {
		h.held.pool(place, s.X.Row(i), h.pool)
		last := h.held.X.Rows - 1
		if h.held.pooled[last] == h.pool && (prompt && i+h.pool >= len(s.Places) || last+1 >= referenceBursts) {
			if err := h.release(input); err != nil {
				return err
			}
		}
	}
	return nil
}

// isLive reports whether someone waits for each of an input's verdicts.
func (h *hearing) isLive(input int) bool { return !h.PerFile && h.inputs[input].Source.IsStream() }

// pool adds a burst to the last row while that stands for fewer than size.
func (s *sheet) pool(place Place, row []float64, size int) {
	last := s.X.Rows - 1
	if last < 0 || s.pooled[last] == size {
		s.Places, s.pooled = append(s.Places, place), append(s.pooled, 1)
		s.X.Append(row)
		return
	}
	addCounts(s.X.Row(last), row)
	s.Places[last].Length = place.Start + place.Length - s.Places[last].Start
	s.pooled[last]++
}

func (s *sheet) reset() {
	s.Fingerprints.reset()
	s.pooled = s.pooled[:0]
}

func (h *hearing) release(input int) error {
	defer h.held.reset()
	if h.held.X.Rows == 0 {
		return nil
	}
	if h.receiver != nil {
		if err := h.receiver.cancel(h.ctx, h.machine, h.held.X, h.isLive(input)); err != nil {
			return err
		}
	}
	if err := h.rate(h.machine, &h.held); err != nil {
		return err
	}
	return h.deliver(input, &h.held)
}

func (h *hearing) deliver(input int, s *sheet) error {
	for i, place := range s.Places {
		v := Verdict{Input: input, File: h.name(input), Start: place.Start, Length: place.Length, Row: h.row, Bursts: 1}
		if len(s.pooled) > 0 {
			v.Bursts = s.pooled[i]
		}
		if h.row >= 0 {
			h.row += int64(v.Bursts)
		}
		if h.decide(&v, s.nearest[i].Device, s.scores[i]); !v.Accepted() {
			v.Rejected = v.Bursts
		}
		if h.PerFile {
			h.tally.add(v, place.Err, s.X.Row(i), h.method.Method == KLD)
		} else if err := h.emit(v); err != nil {
			return err
		}
	}
	return nil
}

func (h *hearing) decide(v *Verdict, nearest int, score float64) {
	if v.Score = score; nearest < 0 {
		v.Score = math.NaN()
		return
	}
	if v.Nearest = h.devices[nearest]; score <= 1 {
		v.Device = v.Nearest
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
		if h.Failed == nil || h.ctx.Err() != nil {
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
