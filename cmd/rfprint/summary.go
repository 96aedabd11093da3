package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
)

// briefDevices is how many devices a summary lists after training.
const briefDevices = 20

// describeModel tells what training found: in prose with a table of at most
// mostDevices, as one JSON object, or as CSV of the devices.
func (a *app) describeModel(path string, m *engine.Model, mostDevices int) error {
	s := m.Summary()
	switch a.format {
	case output.JSON:
		return json.NewEncoder(a.stdout()).Encode(struct {
			File string `json:"file"`
			Type string `json:"type"`
			model.Summary
			Columns []string     `json:"columns"`
			Front   *model.Front `json:"front"`
		}{path, "model", s, m.Columns(), m.Front()})
	case output.CSV:
		for _, caution := range s.Cautions {
			a.warn(caution)
		}
		return a.printDevices(s.Devices)
	}
	bursts := 0
	for _, d := range s.Devices {
		bursts += d.Bursts
	}
	size := fmt.Sprintf("%s: %s, from %s", path, counted(len(s.Devices), "device"), counted(bursts, itemOf(m)))
	if err := a.tell(paragraph("Model", size) + findings(m) + "\n"); err != nil {
		return err
	}
	var closing string
	if len(s.Devices) > mostDevices {
		closing = fmt.Sprintf("These are the %d devices named least well; rfprint inspect lists all %d.\n", mostDevices, len(s.Devices))
		s.Devices = slices.SortedStableFunc(slices.Values(s.Devices), func(a, b model.DeviceSummary) int {
			return cmp.Compare(a.Named.Value, b.Named.Value)
		})[:mostDevices]
	}
	if err := a.printDevices(s.Devices); err != nil {
		return err
	}
	if len(s.Cautions) > 0 {
		closing += "\n"
	}
	for _, caution := range s.Cautions {
		closing += paragraph("Caution", caution)
	}
	return a.tell(closing)
}

func itemOf(m *engine.Model) string {
	if m.Front() == nil {
		return "row"
	}
	return "burst"
}

func findings(m *engine.Model) (text string) {
	s, item := m.Summary(), itemOf(m)
	if front := m.Front(); front != nil {
		text += paragraph("Signal", signalOf(front))
	}
	text += paragraph("Method", methodOf(m))
	if len(s.Devices) > 1 && s.Method != model.KLD {
		text += paragraph("Relies on", reliance(m.Columns(), s.Relevances))
	}
	switch {
	case s.Named.Items == 0:
		return text
	case len(s.Devices) == 1:
		return text + paragraph("Held out", fmt.Sprintf("%s of %ss accepted; with one device there is no other to mistake it for", percent(s.Accepted.Value), item))
	}
	return text + paragraph("Held out", fmt.Sprintf("%s of %ss named right (95%% interval %s to %s); %s named and accepted",
		percent(s.Named.Value), item, percent(s.Named.Low), percent(s.Named.High), percent(s.Accepted.Value)))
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
		text += ", sampled at " + withPrefix(tuning.RateHz, "S/s")
	}
	if tuning.CenterHz > 0 {
		text += ", around " + withPrefix(tuning.CenterHz, "Hz")
	}
	return text
}

func threeDigits(x float64) float64 {
	step := math.Pow(10, math.Floor(math.Log10(x))-2)
	return step * math.Round(x/step)
}

func methodOf(m *engine.Model) string {
	s := m.Summary()
	text := string(s.Method)
	if s.Distance == "cosine" {
		text += " (cosine)"
	}
	if front := m.Front(); front == nil {
		text += " on " + counted(len(m.Columns()), "column")
	} else {
		text += fmt.Sprintf(" on %s (%s)", strings.ReplaceAll(s.Features, ",", " and "), counted(len(m.Columns()), "feature"))
		if front.Plan.UsesRegion() {
			text += ", over " + regionOf(&front.Plan)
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

func regionOf(p *fingerprint.Plan) string {
	switch p.Region.Kind {
	case fingerprint.Shared:
		return fmt.Sprintf("the first %d samples, which all devices share", p.RegionLength())
	case fingerprint.Transient:
		return fmt.Sprintf("the %d samples of the turn-on", p.RegionLength())
	case fingerprint.Whole:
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
				parts = append(parts, fmt.Sprintf("%s %s", counted(len(order)-len(parts), "other"), percent(rest)))
			}
			break
		}
		parts, rest = append(parts, fmt.Sprintf("%s %.0f%%", names[i], 100*shares[i])), rest-shares[i]
	}
	return strings.Join(parts, ", ")
}

func (a *app) printDevices(devices []model.DeviceSummary) error {
	columns := []output.Column{
		{Name: "device"},
		{Name: "recordings", Kind: output.Int},
		{Name: "bursts", Kind: output.Int},
		{Name: "left_out", Kind: output.Int},
		{Name: "named", Kind: output.Float, Decimals: 2},
	}
	tuned := slices.ContainsFunc(devices, func(d model.DeviceSummary) bool { return d.ToleranceHz > 0 })
	if tuned {
		columns = append(columns, output.Column{Name: "carrier_hz", Kind: output.Int}, output.Column{Name: "tolerance_hz", Kind: output.Int})
	}
	w := a.print(columns...)
	defer w.Discard()
	for _, d := range devices {
		w.Text(d.Name)
		w.Int(int64(d.Recordings))
		w.Int(int64(d.Bursts))
		w.Int(int64(d.LeftOut))
		if d.Named.Items == 0 {
			w.Null()
		} else {
			w.Float(d.Named.Value)
		}
		if tuned {
			w.Int(int64(math.Round(d.CarrierHz)))
			w.Int(int64(math.Round(d.ToleranceHz)))
		}
		if err := w.EndRow(); err != nil {
			return err
		}
	}
	return w.Close()
}
