package evaluate

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rfprint/rfprint/engine/metrics"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/internal/words"
)

// blank stands for a figure that was not measured.
const blank = "-"

// percent never rounds a share up to 100%.
func percent(share float64) string {
	switch {
	case math.IsNaN(share):
		return blank
	case share == 1:
		return "100%"
	}
	return fmt.Sprintf("%.1f%%", min(100*share, 99.9))
}

func interval(r metrics.Rate) string {
	return fmt.Sprintf("%.[1]*[2]f–%.[1]*[3]f", decimals(r.Low, r.High), 100*r.Low, 100*r.High)
}

// decimals keeps the ends of a narrow interval apart.
func decimals(low, high float64) int {
	if high-low < 0.05 {
		return 1
	}
	return 0
}

func leadText(c *Comparison) string {
	text := fmt.Sprintf("%+.1f", 100*c.Lead)
	if math.IsNaN(c.Low) {
		return text
	}
	return text + fmt.Sprintf(" (%+.[1]*[2]f to %+.[1]*[3]f)", decimals(c.Low, c.High), 100*c.Low, 100*c.High)
}

func rateText(r metrics.Rate) string {
	if r.Items == 0 {
		return blank
	}
	return percent(r.Value) + " (" + interval(r) + ")"
}

func figureText(format string, x float64, otherwise string) string {
	if math.IsNaN(x) {
		return otherwise
	}
	return fmt.Sprintf(format, x)
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// units returns the words for a burst and a recording.
func (r *Result) units() (burst, recording string) {
	if r.Table {
		return "row", "session"
	}
	return "burst", "recording"
}

// Summary says in a sentence what was tested, and how.
func (r *Result) Summary() string {
	burst, recording := r.units()
	first := r.Methods[0]
	text := words.Counted(first.Bursts.Named.Items, burst) + " of " + words.Counted(len(r.Devices), "device")
	if strangers := words.Counted(first.StrangersRefused.Items, burst) + " of " + words.Counted(len(r.Strangers), "stranger"); r.Strangers != nil {
		if text += " and " + strangers; first.Bursts.Named.Items == 0 {
			text = strangers
		}
	}
	if r.Recordings > 0 {
		text += " in " + words.Counted(r.Recordings, recording)
	}
	return fmt.Sprintf("%s, seed %d: %s.", capital(r.Design), r.Seed, text)
}

// Warnings lists all the cautions, naming the method of each that is not about all of them.
func (r *Result) Warnings() []string {
	warnings := slices.Clone(r.Cautions)
	for _, m := range r.Methods {
		for _, caution := range m.Cautions {
			warnings = append(warnings, m.Name+": "+caution)
		}
	}
	return warnings
}

// chosenText says what the folds trained, such as "grlvqi on traits (4 folds); mda on traits (1 fold)".
func (m Method) chosenText() string {
	var kinds []string
	counts := map[string]int{}
	for _, c := range m.Choices {
		kind := describeChoice(c)
		if counts[kind]++; counts[kind] == 1 {
			kinds = append(kinds, kind)
		}
	}
	if len(kinds) > 1 {
		slices.SortStableFunc(kinds, func(a, b string) int { return counts[b] - counts[a] })
		kinds = lists.Map(kinds, func(kind string) string { return kind + " (" + words.Counted(counts[kind], "fold") + ")" })
	}
	return strings.Join(kinds, "; ")
}

func describeChoice(c model.Candidate) string {
	if c.Features == "" {
		return string(c.Method)
	}
	return string(c.Method) + " on " + strings.ReplaceAll(c.Features, ",", " and ")
}

// faultsText gives the commonest reasons why bursts have no fingerprint.
func faultsText(faults map[string]int) (text string) {
	const listed = 3
	causes := slices.Sorted(maps.Keys(faults))
	slices.SortStableFunc(causes, func(a, b string) int { return faults[b] - faults[a] })
	for _, cause := range causes[:min(len(causes), listed)] {
		text += fmt.Sprintf(" In %d, %s.", faults[cause], cause)
	}
	return text
}

// reachText says at which SNR a sweep reaches the accuracy where gain is measured.
func reachText(s metrics.Sweep) string {
	if slices.Min(s.Accuracy) >= metrics.GainAccuracy {
		return fmt.Sprintf("below %g dB", s.SNRdB[0])
	}
	return figureText("%.1f dB", s.Reaches(metrics.GainAccuracy), "not reached")
}

func (r *Result) noiseText() string {
	text := "White Gaussian noise is added to each burst after it is detected. SNR is the burst's power while it is on, " +
		"over all the noise in the recorded band, the recording's own included. "
	if r.CleanTraining {
		return text + "Training bursts get no noise."
	}
	return text + "Training bursts get the same SNR, so each point has its own models."
}

func (r *Result) verificationText() string {
	burst, _ := r.units()
	score := "the score that verify uses"
	if r.Margin {
		score = "the margin between the claimed device and the nearest other"
	}
	return fmt.Sprintf("Every held-out %s claims to be each device, and is judged by %s. "+
		"%%Aut is the share of devices for which some limit accepts 90%% of true claims and at most 10%% of false ones.", burst, score)
}
