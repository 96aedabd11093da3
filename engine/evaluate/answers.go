package evaluate

import (
	"context"
	"math"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/metrics"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/internal/lists"
)

// answer is what a model made of a burst, or of a device's share of a recording.
type answer struct {
	question
	model.Match
}

var noMatch = model.Match{Device: metrics.Unknown, Score: math.NaN()}

// answers are all that one method said in some rounds.
type answers struct {
	bursts, recordings []answer
	trials             int
	// genuine and impostor hold the scores of the claims to be each device.
	genuine, impostor [][]float64
}

// join adds another round's answers, whose trials are other ones.
func (a *answers) join(b answers) {
	shifted := func(one answer) answer { one.trial += a.trials; return one }
	a.bursts, a.recordings = append(a.bursts, lists.Map(b.bursts, shifted)...), append(a.recordings, lists.Map(b.recordings, shifted)...)
	a.trials += b.trials
	if a.genuine == nil {
		a.genuine, a.impostor = b.genuine, b.impostor
		return
	}
	for d := range b.genuine {
		a.genuine[d], a.impostor[d] = append(a.genuine[d], b.genuine[d]...), append(a.impostor[d], b.impostor[d]...)
	}
}

// sitting is a model at an exam. A nil model, which could not be trained, answers nothing.
type sitting struct {
	machine *compute.Machine
	model   *model.Model
	exam    *exam
	pooled  *exam // what the model is shown of each burst
	answers
}

// sit has a model name each burst.
func sit(ctx context.Context, m *compute.Machine, taught *model.Model, e *exam) (*sitting, error) {
	s := &sitting{machine: m, model: taught, exam: e, pooled: e}
	matches := lists.Map(e.questions, func(question) model.Match { return noMatch })
	if taught != nil {
		s.pooled = e.pooled(taught.Pool())
		if err := taught.Match(ctx, m, matches, s.pooled.x); err != nil {
			return nil, err
		}
	}
	for i, q := range s.pooled.questions {
		s.bursts, s.trials = append(s.bursts, answer{q, matches[i]}), max(s.trials, q.trial+1)
	}
	return s, nil
}

// nameRecordings names each device's share of each recording as a whole.
func (s *sitting) nameRecordings(ctx context.Context) (err error) {
	for _, share := range s.exam.shares() {
		a := answer{s.exam.questions[share[0]], noMatch}
		if a.recording == noRecording {
			continue
		}
		if s.model != nil {
			if a.Match, err = s.model.MatchRecording(ctx, s.machine.Serial(), s.exam.x.Take(share)); err != nil {
				return err
			}
		}
		s.recordings = append(s.recordings, a)
	}
	return nil
}

// claimBatch is how many scores are computed at once.
const claimBatch = 1 << 18

// claim has each burst claim to be every device. It keeps the score of each true
// claim, and an even sample of about as many false ones as it has room for.
func (s *sitting) claim(ctx context.Context, devices []string, margin bool, room int) error {
	s.genuine, s.impostor = make([][]float64, len(devices)), make([][]float64, len(devices))
	x, seen := s.pooled.x, map[string]int{}
	stride, rows := 1+x.Rows*len(devices)/room, max(claimBatch/len(devices), 1)
	for from := 0; from < x.Rows; from += rows {
		scores, err := s.scoreClaims(ctx, x.Slice(from, min(from+rows, x.Rows)), len(devices), margin)
		if err != nil {
			return err
		}
		for i, q := range s.pooled.questions[from:][:scores.Rows] {
			seen[q.device]++
			sampled := !q.missed && (seen[q.device]-1)%stride == 0
			for d, score := range scores.Row(i) {
				if devices[d] == q.device {
					s.genuine[d] = append(s.genuine[d], score)
				} else if sampled {
					s.impostor[d] = append(s.impostor[d], score)
				}
			}
		}
	}
	return nil
}

func (s *sitting) scoreClaims(ctx context.Context, x compute.Matrix[float64], devices int, margin bool) (compute.Matrix[float64], error) {
	scores := compute.NewMatrix[float64](x.Rows, devices)
	switch {
	case s.model == nil:
		for i := range scores.Data {
			scores.Data[i] = math.NaN()
		}
		return scores, nil
	case margin:
		err := s.model.Distances(ctx, s.machine, scores, x)
		return metrics.Margins(scores), err
	}
	return scores, s.model.Claims(ctx, s.machine, scores, x)
}
