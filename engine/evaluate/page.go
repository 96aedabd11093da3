package evaluate

import (
	"fmt"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/metrics"
	"github.com/rfprint/rfprint/engine/report"
	"github.com/rfprint/rfprint/internal/lists"
)

// Page lays the result out as a report. It shows waveforms and fingerprints if Options.Pictures gathered them.
func (r *Result) Page(title string) report.Page {
	page := report.Page{Title: title, Summary: r.Summary()}
	add := func(title string, blocks ...report.Block) {
		blocks = where(blocks, func(b report.Block) bool {
			t, isTable := b.(report.Table)
			return !isTable || hasFigures(t)
		})
		if blocks != nil {
			page.Sections = append(page.Sections, report.Section{Title: title, Blocks: blocks})
		}
	}
	add("Results", r.overview()...)
	if r.Methods[0].Noise != nil {
		add("Noise", r.sweeps(), r.sweepTable(), r.noiseTable())
	}
	for i, m := range r.Methods {
		add(r.titled("Devices", m), r.details(m)...)
		var features []report.Block
		if r.pictures != nil {
			features = r.pictures.spaces[i]
		}
		if len(r.Devices) > 1 {
			features = append([]report.Block{report.Relevances{
				Title: "Relevance", Caption: "Each feature's share in the model that is trained on all the training data.", Features: m.Features, Weights: m.Relevances,
			}}, features...)
		}
		add(r.titled("Features", m), features...)
	}
	if r.pictures != nil {
		add("Signal", r.pictures.signal...)
	}
	add("Method", r.protocol()...)
	return page
}

func warnings(cautions []string) []report.Block {
	return lists.Map(cautions, func(caution string) report.Block { return report.Warning(caution) })
}

func (r *Result) overview() []report.Block {
	if len(r.Methods) == 1 {
		return append([]report.Block{r.headlines(r.Methods[0])}, warnings(r.Cautions)...)
	}
	burst, _ := r.units()
	names := lists.Map(r.Methods, func(m Method) string { return m.Name })
	blocks := []report.Block{report.Rates{
		Title: "Named right", Caption: fmt.Sprintf("Held-out %ss, with 95%% intervals.", burst),
		Names: names, Rates: lists.Map(r.Methods, func(m Method) metrics.Rate { return m.Bursts.Named }),
	}}
	if r.Methods[0].Refused.Items > 0 {
		blocks = append(blocks, report.Rates{
			Title: "Left-out devices refused", Caption: "Called unknown by a model trained without the device.",
			Names: names, Rates: lists.Map(r.Methods, func(m Method) metrics.Rate { return m.Refused }),
		})
	}
	return slices.Concat(blocks, []report.Block{r.accuracyTable(), r.verificationTable()}, warnings(r.Cautions))
}

func (r *Result) headlines(m Method) (headlines report.Headlines) {
	burst, recording := r.units()
	add := func(label string, rate metrics.Rate) {
		if rate.Items > 0 {
			headlines = append(headlines, report.Headline{Label: label, Value: percent(rate.Value), Detail: "95% interval " + interval(rate)})
		}
	}
	add(capital(burst)+"s named right", m.Bursts.Named)
	add("Named and accepted", m.Bursts.Accepted)
	add(capital(recording)+"s named right", m.Recordings.Named)
	add("Left-out devices refused", m.Refused)
	add("Strangers refused", m.StrangersRefused)
	if v := m.Verification; v.Devices > 0 {
		detail := fmt.Sprintf("EER %s, %%Aut %.0f%%", percent(v.MeanEqualErrorRate), 100*v.Authenticated)
		headlines = append(headlines, report.Headline{Label: "Mean AUC", Value: fmt.Sprintf("%.4f", v.MeanAUC), Detail: detail})
	}
	return headlines
}

func (r *Result) sweeps() report.Block {
	return report.Sweeps{
		Title:   "Accuracy against SNR",
		Methods: lists.Map(r.Methods, func(m Method) report.Sweep { return report.Sweep{Name: m.Name, Sweep: m.Sweep()} }),
	}
}

func (r *Result) details(m Method) []report.Block {
	burst, _ := r.units()
	blocks := append(warnings(m.Cautions), r.deviceTable(m))
	if len(r.Devices) > 1 && m.Bursts.Named.Items > 0 {
		confusion := report.Confusion{Title: "Confusion", Devices: r.Devices, Counts: m.Confusion}
		if m.Missed+m.Unmeasured > 0 {
			confusion.Caption = fmt.Sprintf("Here, an unknown %s was missed or not measured.", burst)
		}
		blocks = append(blocks, confusion, report.Rates{
			Title: "Named right", Caption: "With 95% intervals.",
			Names: r.Devices, Rates: lists.Map(m.Devices, func(d Device) metrics.Rate { return d.Bursts.Named }),
		})
	}
	if m.Verification.Devices > 0 {
		rocs := report.ROCs{Title: "Verification"}
		for d, device := range m.Devices {
			rocs.Curves = append(rocs.Curves, report.ROC{Name: r.Devices[d], ROC: device.ROC})
		}
		if m.Verification.Authenticated == 1 {
			rocs.Corner = 2 * metrics.AuthenticFalseAccept
		}
		blocks = append(blocks, rocs)
	}
	return append(blocks, r.scores(m), r.strangerTable(m))
}

// scores shows how far owners and strangers were from the nearest device.
func (r *Result) scores(m Method) report.Block {
	const bins, highest = 30, 3.0
	histogram := func(name string, scores []float64) report.Histogram {
		h := report.Histogram{Name: name, Counts: make([]float64, bins)}
		for _, score := range where(scores, func(score float64) bool { return !math.IsNaN(score) }) {
			h.Counts[min(max(int(math.Ceil(score*bins/highest))-1, 0), bins-1)]++
		}
		return h
	}
	plot := report.Histograms{
		Title: "Scores", X: report.Axis{Title: "Score at the nearest device", Max: highest}, Series: []report.Histogram{histogram("Owners", m.ownerScores)},
		Caption: "Above 1 the sender is unknown. The last bin also holds all higher scores.",
	}
	if len(m.strangerScores) > 0 {
		plot.Series = append(plot.Series, histogram("Devices not trained on", m.strangerScores))
	}
	return plot
}

// protocol says how the figures were made, for a reader who has only the report.
func (r *Result) protocol() []report.Block {
	burst, recording := r.units()
	learned := "the detector, the region, the choice of features and method"
	if r.Table {
		learned = "the scaling, the choice of method"
	}
	return []report.Block{
		report.Text(fmt.Sprintf("Each model learns everything from its own training side: %[3]s, "+
			"and the limit for unknown. A %[1]s is named right if the nearest device is its sender, and accepted if it is also within the limit. "+
			"One that was missed or not measured is wrong. A %[2]s is named from all of a device's %[1]ss in it. Overall rates weigh each device the same.", burst, recording, learned)),
		report.Text("Intervals are Agresti and Coull's at 95%. Bursts that were recorded together are not independent, so a trial is a device's session " +
			"if it was tested in several, and otherwise a recording. Each row of an array or a table that names no session is a trial. " +
			"The intervals hold for more data like this, not for other devices, receivers or weather."),
		report.Text(r.verificationText() + " EER is the rate at which both errors are equal."),
	}
}
