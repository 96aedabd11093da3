package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/engine"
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
	if err := a.tell(paragraph("Model", path+": "+engine.Describe(m).Size) + findings(m) + "\n"); err != nil {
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

func findings(m *engine.Model) (text string) {
	for _, f := range engine.Describe(m).Findings {
		text += paragraph(f.Heading, f.Text)
	}
	return text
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
