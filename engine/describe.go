package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/internal/words"
)

// Description is what training found, in words.
type Description struct {
	// Size is such as "4 devices, from 128 bursts".
	Size     string    `json:"size"`
	Findings []Finding `json:"findings"`
}

// Finding is one line of a Description.
type Finding struct {
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

// Describe tells a model's signal and method, what it relies on, and how it did on held-out data.
func Describe(m *Model) (d Description) {
	add := func(heading, text string) { d.Findings = append(d.Findings, Finding{heading, text}) }
	s, item, bursts := m.Summary(), "row", 0
	if front := m.Front(); front != nil {
		item = "burst"
		add("Signal", signalOf(front))
	}
	for _, device := range s.Devices {
		bursts += device.Bursts
	}
	d.Size = words.Counted(len(s.Devices), "device") + ", from " + words.Counted(bursts, item)
	add("Method", methodOf(m))
	if len(s.Devices) > 1 && s.Method != model.KLD {
		add("Relies on", reliance(m.Columns(), s.Reliance))
	}
	switch {
	case s.Named.Items == 0:
	case len(s.Devices) == 1:
		add("Held out", fmt.Sprintf("%s of %ss accepted; with one device there is no other to mistake it for", words.Percent(s.Accepted.Value), item))
	default:
		add("Held out", fmt.Sprintf("%s of %ss named right (95%% interval %s to %s); %s named and accepted",
			words.Percent(s.Named.Value), item, words.Percent(s.Named.Low), words.Percent(s.Named.High), words.Percent(s.Accepted.Value)))
	}
	return d
}

func signalOf(f *model.Front) string {
	signal, tuning := &f.Plan.Signal, f.Bursts.Tuning
	text := "not two-level (PSK, OFDM, chirps, or few samples a symbol)"
	switch {
	case signal.Keyed() && tuning.RateHz > 0:
		text = fmt.Sprintf("%s at about %.0f symbols a second", strings.ToUpper(string(signal.Kind)), threeDigits(tuning.RateHz/signal.Symbol))
	case signal.Keyed():
		text = fmt.Sprintf("%s at about %.3g samples a symbol", strings.ToUpper(string(signal.Kind)), signal.Symbol)
	}
	if tuning.RateHz > 0 {
		text += ", sampled at " + words.WithPrefix(tuning.RateHz, "S/s")
	}
	if tuning.CenterHz > 0 {
		text += ", around " + words.WithPrefix(tuning.CenterHz, "Hz")
	}
	return text
}

func threeDigits(x float64) float64 {
	step := math.Pow(10, math.Floor(math.Log10(x))-2)
	return step * math.Round(x/step)
}

func methodOf(m *Model) string {
	s := m.Summary()
	text := string(s.Method)
	if s.Distance == "cosine" {
		text += " (cosine)"
	}
	if front := m.Front(); front == nil {
		text += " on " + words.Counted(len(m.Columns()), "column")
	} else {
		text += fmt.Sprintf(" on %s (%s)", strings.ReplaceAll(s.Features, ",", " and "), words.Counted(len(m.Columns()), "feature"))
		if front.Plan.UsesRegion() {
			text += ", over " + DescribeRegion(&front.Plan)
		}
	}
	if m.Pool() > 1 {
		text += fmt.Sprintf(", pooling %d bursts", m.Pool())
	}
	if len(s.Tried) > 1 {
		text += fmt.Sprintf(", chosen from %d tried", len(s.Tried))
	}
	return text
}

// DescribeRegion says which part of a burst a plan's features rest on.
func DescribeRegion(p *fingerprint.Plan) string {
	switch kind := p.Region.Kind; {
	case kind == fingerprint.Shared && p.Signal.Shared > 0:
		return fmt.Sprintf("the first %d samples, which all devices share", p.RegionLength())
	case kind <= fingerprint.Transient:
		return fmt.Sprintf("the %d samples of the turn-on", p.RegionLength())
	case kind == fingerprint.Whole:
		return "whole bursts"
	}
	return "samples " + p.Region.String()
}

// reliance names the few features with the largest shares in telling the devices apart.
func reliance(names []string, shares []float64) string {
	const listed, enough = 4, 0.95
	order := make([]int, len(shares))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(shares[b], shares[a]) })
	var parts []string
	rest := 1.0
	for _, i := range order {
		if len(parts) == listed || rest < 1-enough {
			if rest >= 0.005 {
				parts = append(parts, fmt.Sprintf("%s %s", words.Counted(len(order)-len(parts), "other"), words.Percent(rest)))
			}
			break
		}
		parts, rest = append(parts, fmt.Sprintf("%s %.0f%%", names[i], 100*shares[i])), rest-shares[i]
	}
	return strings.Join(parts, ", ")
}
