package model

import (
	"errors"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/internal/lists"
)

const (
	// tallyRows is the most fingerprints that a recording's medians are taken over.
	tallyRows = 2048
	// plainStranger is the score from which one burst alone fails a recording's
	// claim. An owner's bursts cross the limit now and then, but not by this much.
	plainStranger = 1.5
)

// tally sums up one recording's bursts in flat memory.
type tally struct {
	Place
	bursts int
	named  map[string]int
	worst  float64
	rows   sieve[[]float64] // the measured fingerprints, or under KLD their sum
	scores sieve[float64]
}

func newTally() tally {
	return tally{named: map[string]int{}, rows: sieve[[]float64]{size: tallyRows}, scores: sieve[float64]{size: tallyRows}}
}

func (t *tally) add(v Verdict, failure error, row []float64, counts bool) {
	if t.bursts == 0 {
		t.Start = v.Start
	}
	t.Length, t.bursts = max(t.Length, v.Start+v.Length-t.Start), t.bursts+v.Bursts
	if t.named[v.Device] += v.Bursts; v.Nearest == "" {
		// A clear burst of another kind counts against a claim. Faint litter does not.
		if errors.Is(failure, fingerprint.ErrOtherSignal) && t.scores.wants() {
			t.scores.keep(maxScore)
		}
		return
	}
	if t.worst = max(t.worst, v.Score); t.scores.wants() {
		t.scores.keep(v.Score)
	}
	if counts && len(t.rows.kept) > 0 {
		dsp.AddCounts(t.rows.kept[0], row)
	} else if t.rows.wants() {
		t.rows.keep(slices.Clone(row))
	}
}

// claimScore is over the limit if half of the bursts are, or a fifth of the measured
// ones and at least two, or any by far.
func (t *tally) claimScore() float64 {
	scores := t.scores.kept
	slices.Sort(scores)
	measured, _ := slices.BinarySearch(scores, maxScore)
	return max(scores[len(scores)/2], scores[max(measured-max((measured+4)/5, 2), 0)], t.worst/plainStranger)
}

// sumUp returns the verdict on a whole recording.
func (h *hearing) sumUp(input int) (Verdict, error) {
	t := &h.tally
	v := Verdict{Input: input, File: h.name(input), Start: t.Start, Length: t.Length, Row: -1, Score: math.NaN(), Bursts: t.bursts, Rejected: t.bursts}
	if len(t.rows.kept) == 0 {
		return v, nil
	}
	x := compute.Matrix[float64]{Rows: len(t.rows.kept), Cols: len(h.columns), Data: slices.Concat(t.rows.kept...)}
	distances := compute.NewMatrix[float64](x.Rows, len(h.devices))
	if err := h.Distances(h.ctx, h.machine, distances, x); err != nil {
		return v, err
	}
	room := make([]float64, x.Rows)
	median := func(of func(row int) float64) float64 {
		for i := range room {
			room[i] = of(i)
		}
		// The lower of two middles, so that as many neighbours' bursts as the device's own do not hide it.
		return dsp.Quantile(room, 0.5-1e-9)
	}
	nearest := least(lists.Map(lists.Sequence(len(h.devices)), func(d int) float64 {
		return median(func(i int) float64 { return distances.Row(i)[d] })
	}))
	if h.claim < 0 {
		h.decide(&v, nearest, median(func(i int) float64 { return h.score(x.Row(i), nearest, distances.Row(i)[nearest]) }))
		v.Rejected -= t.named[v.Nearest]
		return v, nil
	}
	claim := h.devices[h.claim]
	v.Nearest, v.Score = h.devices[nearest], t.claimScore()
	if v.Rejected -= t.named[claim]; v.Score <= 1 {
		v.Device = claim
	}
	return v, nil
}
