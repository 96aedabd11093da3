package evaluate

import (
	"fmt"
	"slices"

	"github.com/rfprint/rfprint/internal/words"
)

// describe says what the folds keep whole.
func (s *split) describe() string {
	unit := "recording"
	switch named := slices.ContainsFunc(s.items, func(it item) bool { return it.session != it.file }); {
	case named && len(s.onBothSides(sessionOf)) < len(s.devices):
		unit = "session"
	case s.set.Table != nil:
		unit = "blocks of consecutive rows"
	case len(s.onBothSides(fileOf)) == len(s.devices):
		unit = "blocks of consecutive bursts"
	}
	return fmt.Sprintf("%d-fold cross-validation by %s", len(s.folds), unit)
}

func fileOf(it item) (origin, int) { return it.file, whole }

func sessionOf(it item) (origin, int) { return it.session, it.device }

// onBothSides lists the devices that are tested where some fold also trains.
func (s *split) onBothSides(place func(item) (origin, int)) []string {
	type key struct {
		origin
		device int
	}
	keyOf := func(i int) (k key) {
		k.origin, k.device = place(s.items[i])
		return k
	}
	found := map[string]bool{}
	for _, fold := range s.folds {
		trained := map[key]bool{}
		for _, i := range fold.Train {
			trained[keyOf(i)] = true
		}
		for _, i := range fold.Test {
			if trained[keyOf(i)] {
				found[s.devices[s.items[i].device]] = true
			}
		}
	}
	return where(s.devices, func(device string) bool { return found[device] })
}

// cautions says where the folds fall short, as read from the folds themselves.
func (s *split) cautions() (cautions []string) {
	files := s.onBothSides(fileOf)
	if files != nil {
		cautions = append(cautions, fmt.Sprintf("No whole recording of %s could be spared, so parts of one recording were trained and tested on, "+
			"and the figures are optimistic. Record again on another day, or name the sessions if there were several.", words.List(files)))
	}
	if sessions := where(s.onBothSides(sessionOf), func(device string) bool { return !slices.Contains(files, device) }); sessions != nil {
		cautions = append(cautions, fmt.Sprintf("No whole session of %s could be spared, so one session was trained and tested on, "+
			"and the figures are optimistic. Record again on another day.", words.List(sessions)))
	}
	return cautions
}
