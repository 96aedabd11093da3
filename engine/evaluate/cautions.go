package evaluate

import (
	"fmt"
	"slices"

	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/internal/words"
)

// modelCautions returns all but those about training's own split, which is not the one that is measured here.
func modelCautions(s model.Summary) (cautions []string) {
	for i, kind := range s.CautionKinds {
		if kind != model.CautionDivided {
			cautions = append(cautions, s.Cautions[i])
		}
	}
	return cautions
}

// failureCautions says where a contender could not be trained.
func failureCautions(rounds []*round, contender int) (cautions []string) {
	failed := where(rounds, func(r *round) bool { return r.failures[contender] != nil })
	for _, kind := range []struct {
		is   func(*round) bool
		text string
	}{
		{func(r *round) bool { return !r.leavesOut && r.added == nil }, "Training failed in %d of the folds, whose bursts count as wrong: %v."},
		{func(r *round) bool { return r.added != nil }, "Training failed in %d of the rounds with noise, whose bursts count as wrong: %v."},
		{func(r *round) bool { return r.leavesOut }, "Training failed in %d of the rounds that leave out a device, which is then not counted: %v."},
	} {
		if own := where(failed, kind.is); own != nil {
			cautions = append(cautions, fmt.Sprintf(kind.text, len(own), own[0].failures[contender]))
		}
	}
	return cautions
}

// poolCautions says when many verdicts rest on fewer bursts than the limit was set for.
func poolCautions(tested []answer, pool int) []string {
	short := len(where(tested, func(a answer) bool { return a.shortPool }))
	if 4*short <= len(tested) {
		return nil
	}
	return []string{fmt.Sprintf("%d of %d bursts were in pools of fewer than %d, since a pool ends with its recording. Lower --pool, or record for longer.", short, len(tested), pool)}
}

// strayCautions says when many labels look wrong. Testing cannot pass over such
// bursts as training does, since that would take the model's word for the truth.
func (s *study) strayCautions(tested int) []string {
	var strays, found int
	for _, d := range s.full[0].Summary().Devices {
		strays, found = strays+d.LeftOut, found+d.LeftOut+d.Bursts
	}
	byFolder := slices.ContainsFunc(s.set.Recordings, func(r dataset.Recording) bool { return len(r.Marks)+len(r.Spans) == 0 })
	if !byFolder || !isEmpty(s.Test) || 20*strays <= tested {
		return nil
	}
	return []string{fmt.Sprintf("Training passed over %d of %d bursts as cut off, of another kind, or far from their device's others. Testing passes over only those %d dB "+
		"under their recording's strongest, which leaves %d. If some are other senders' or noise, bursts seem named less often and refused more often than they are: "+
		"mark the real ones with --labels or a manifest.", strays, found, backgroundDB, tested)}
}

// gatherCautions says once what holds for every method.
func (r *Result) gatherCautions() {
	first := r.Methods[0]
	untested := where(r.Devices, func(device string) bool { return first.Devices[lists.Place(r.Devices, device)].Bursts.Named.Items == 0 })
	if untested != nil {
		r.Cautions = append(r.Cautions, fmt.Sprintf("No burst of %s could be tested, so the figures leave them out.", words.List(untested)))
	}
	shared := where(first.Cautions, func(caution string) bool {
		return !slices.ContainsFunc(r.Methods, func(m Method) bool { return !slices.Contains(m.Cautions, caution) })
	})
	r.Cautions = append(r.Cautions, shared...)
	for i, m := range r.Methods {
		r.Methods[i].Cautions = where(m.Cautions, func(caution string) bool { return !slices.Contains(shared, caution) })
	}
}
