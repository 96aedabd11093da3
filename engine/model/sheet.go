package model

import (
	"math"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels/cuda"
)

// sheet is some bursts or rows on their way to verdicts.
type sheet struct {
	Fingerprints
	pooled    []int // how many bursts each stands for, if any were pooled
	nearest   []Match
	scores    []float64 // of the claim, or else of the nearest
	distances compute.Matrix[float64]
}

// pool adds a burst to the last row while that stands for fewer than size.
func (s *sheet) pool(place Place, row []float64, size int) {
	last := s.X.Rows - 1
	if last < 0 || s.pooled[last] == size {
		s.Places, s.pooled = append(s.Places, place), append(s.pooled, 1)
		s.X.Append(row)
		return
	}
	dsp.AddCounts(s.X.Row(last), row)
	s.Places[last].Length = place.Start + place.Length - s.Places[last].Start
	s.pooled[last]++
}

func (s *sheet) reset() {
	s.Fingerprints.reset()
	s.pooled = s.pooled[:0]
}

// standsAlone reports whether a burst can be judged without those around it.
func (h *hearing) standsAlone() bool { return h.pool == 1 && h.receiver == nil }

// isLive reports whether someone waits for each of an input's verdicts.
func (h *hearing) isLive(input int) bool { return !h.PerFile && h.inputs[input].Source.IsStream() }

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
	if err := h.rate(h.machine, &h.held, nil); err != nil {
		return err
	}
	return h.deliver(input, &h.held)
}

// chainedSearch returns what a GPU can go straight on to from a batch's fingerprints.
// Pooling and a reference change them first.
func (h *hearing) chainedSearch() cuda.Search {
	if !cuda.Built || !h.standsAlone() {
		return cuda.Search{}
	}
	return h.judge.classifier.(classify.Chained).SearchOnGPU()
}

// rate scores a sheet's fingerprints, given what chainedSearch found, if it ran.
func (h *hearing) rate(machine *compute.Machine, s *sheet, found []cuda.Neighbour) (err error) {
	dsp.Resize(&s.nearest, s.X.Rows)
	s.scores = s.scores[:0]
	if h.Search != nil && found == nil {
		err = h.Search(h.ctx, machine, s.nearest, s.X)
	} else {
		err = h.match(h.ctx, machine, s.nearest, s.X, found)
	}
	if err != nil {
		return err
	}
	for i, match := range s.nearest {
		if h.claim >= 0 && match.Device >= 0 && match.Device != h.claim {
			s.distances = compute.Matrix[float64]{Rows: 1, Cols: len(h.devices), Data: dsp.Resize(&s.distances.Data, len(h.devices))}
			if err := h.Distances(h.ctx, machine, s.distances, s.X.Slice(i, i+1)); err != nil {
				return err
			}
			match.Score = h.Model.claim(s.X.Row(i), h.claim, s.distances.Data[h.claim], match.Device, s.distances.Data[match.Device])
		}
		s.scores = append(s.scores, match.Score)
	}
	return nil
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
