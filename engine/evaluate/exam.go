package evaluate

import (
	"context"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/lists"
)

// question is a labelled burst or row that a model is asked about.
type question struct {
	device    string
	session   string
	recording int // the file or a table's session; noRecording for rows that name none
	trial     int // questions of one trial are not independent
	missed    bool
	fault     error // why it has no fingerprint
	shortPool bool  // its pool was not filled
	noisier   bool  // than the SNR that it was to be brought down to
}

const noRecording = -1

// exam is held-out data as one model sees it, with a fingerprint for each
// question. That of a burst that was missed or not measured is all NaN.
type exam struct {
	questions []question
	x         compute.Matrix[float64]
}

func newExam(ctx context.Context, m *compute.Machine, front *model.Front, set dataset.Set, added *noise) (*exam, error) {
	if set.Table != nil {
		return tableExam(set.Table), nil
	}
	return recordedExam(ctx, m, front, set.Recordings, added)
}

func tableExam(t *table.Table) *exam {
	e, trials := &exam{x: compute.Matrix[float64]{Cols: t.Values.Cols}}, lists.Numbering[origin]{}
	for row, device := range t.Labels {
		if device == "" {
			continue
		}
		q := question{device: device, recording: noRecording}
		if t.Sessions == nil {
			q.trial = row
		} else {
			q.trial = trials.Of(originOf(t.Sessions[row], row))
			q.recording, q.session = q.trial, t.Sessions[row]
		}
		e.questions = append(e.questions, q)
		e.x.Append(t.Values.Row(row))
	}
	return e
}

// shares lists the questions of each device in each recording.
func (e *exam) shares() (shares [][]int) {
	type share struct {
		device    string
		recording int
	}
	numbers := lists.Numbering[share]{}
	for i, q := range e.questions {
		n := numbers.Of(share{q.device, q.recording})
		if n == len(shares) {
			shares = append(shares, nil)
		}
		shares[n] = append(shares[n], i)
	}
	return shares
}

// pooled returns a copy in which each measured burst has the summed counts of its
// run of consecutive ones from the same device and recording.
func (e *exam) pooled(size int) *exam {
	p := &exam{slices.Clone(e.questions), e.x}
	if p.x.Data = slices.Clone(e.x.Data); size == 1 {
		return p
	}
	for _, share := range e.shares() {
		for run, sum := range dsp.Pools(where(share, func(i int) bool { return dsp.IsMeasured(e.x.Row(i)) }), size, e.x.Row) {
			for _, i := range run {
				copy(p.x.Row(i), sum)
				p.questions[i].trial, p.questions[i].shortPool = p.questions[run[0]].trial, len(run) < size
			}
		}
	}
	return p
}
