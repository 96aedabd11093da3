package evaluate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rfprint/rfprint/engine/metrics"
	"github.com/rfprint/rfprint/engine/report"
	"github.com/rfprint/rfprint/internal/lists"
)

// A terminal has room for so many columns of a confusion matrix, and rows of devices and features.
const (
	confusionColumns = 12
	listedDevices    = 40
	listedFeatures   = 8
)

// Tables returns the result as text: the methods side by side, then each one's details.
func (r *Result) Tables() []report.Table {
	tables := []report.Table{r.accuracyTable(), r.verificationTable(), r.sweepTable(), r.noiseTable()}
	for _, m := range r.Methods {
		tables = append(tables, r.worstDevicesTable(m), r.strangerTable(m), r.confusionTable(m), r.relevanceTable(m))
	}
	return where(tables, hasFigures)
}

func hasFigures(t report.Table) bool { return len(t.Rows) > 0 && len(t.Head) > t.Labels }

// withoutBlanks drops the columns in which nothing was measured.
func withoutBlanks(t report.Table) report.Table {
	for j := len(t.Head) - 1; j >= t.Labels; j-- {
		if slices.ContainsFunc(t.Rows, func(row []string) bool { return row[j] != blank }) {
			continue
		}
		t.Head = slices.Delete(t.Head, j, j+1)
		t.Rows = lists.Map(t.Rows, func(row []string) []string { return slices.Delete(row, j, j+1) })
	}
	return t
}

// titled names the method in a title, if there are several.
func (r *Result) titled(title string, m Method) string {
	if len(r.Methods) > 1 {
		return title + ": " + m.Name
	}
	return title
}

func (r *Result) accuracyTable() report.Table {
	burst, recording := r.units()
	t := report.Table{
		Title: "Accuracy", Labels: 1,
		Head: []string{"method", burst + "s named", "accepted", recording + "s named", "accepted", "lead over " + r.Baseline},
		Caption: "Named: the nearest device was the sender. Accepted: it was also within the limit. " +
			"Each device weighs the same, and brackets hold 95% intervals.",
	}
	if r.Baseline != "" {
		t.Caption += fmt.Sprintf(" The lead is in points, on the same %ss.", burst)
	}
	for _, m := range r.Methods {
		lead := blank
		if c := m.Against; c != nil && m.Bursts.Named.Items > 0 {
			lead = leadText(c)
		}
		t.Rows = append(t.Rows, []string{m.Name, rateText(m.Bursts.Named), rateText(m.Bursts.Accepted), rateText(m.Recordings.Named), rateText(m.Recordings.Accepted), lead})
	}
	return withoutBlanks(t)
}

func (r *Result) verificationTable() report.Table {
	t := report.Table{
		Title: "Verification", Labels: 1,
		Head: []string{"method", "%Aut", "mean AUC", "mean EER", "left-out refused", "strangers refused"},
	}
	for _, m := range r.Methods {
		row := []string{m.Name, blank, blank, blank, rateText(m.Refused), rateText(m.StrangersRefused)}
		if v := m.Verification; v.Devices > 0 {
			row[1], row[2], row[3] = percent(v.Authenticated), fmt.Sprintf("%.4f", v.MeanAUC), percent(v.MeanEqualErrorRate)
		}
		t.Rows = append(t.Rows, row)
	}
	if r.Methods[0].Verification.Devices > 0 {
		t.Caption = r.verificationText()
	}
	if r.Methods[0].Refused.Items > 0 {
		t.Caption = strings.TrimSpace(t.Caption + " Left-out refused: called unknown by a model trained without the device.")
	}
	return withoutBlanks(t)
}

func (r *Result) sweepTable() report.Table {
	const undefined = "undefined"
	t := report.Table{
		Title: "Over all SNRs", Labels: 1, Head: []string{"method", "SNR for 90%", "AUCC", "gain", "RAP"},
		Caption: "AUCC is the area under accuracy against SNR, in dB.",
	}
	if r.Baseline != "" {
		t.Caption += fmt.Sprintf(" Gain is how much less SNR than %s a method needs for 90%%, if both rise through that. RAP is the ratio of their areas.", r.Baseline)
	}
	for _, m := range where(r.Methods, func(m Method) bool { return len(m.Noise) > 1 }) {
		sweep := m.Sweep()
		row := []string{m.Name, reachText(sweep), figureText("%.2f", sweep.AUCC(), undefined), blank, blank}
		if c := m.Against; c != nil {
			row[3], row[4] = figureText("%+.1f dB", c.GainDB, undefined), figureText("%.3f", c.RAP, undefined)
		}
		t.Rows = append(t.Rows, row)
	}
	return withoutBlanks(t)
}

func (r *Result) noiseTable() report.Table {
	t := report.Table{Title: "Named right at each SNR", Labels: 1, Caption: r.noiseText()}
	t.Head = slices.Concat([]string{"SNR"}, lists.Map(r.Methods, func(m Method) string { return m.Name }), []string{"already noisier"})
	for i, point := range r.Methods[0].Noise {
		noisier := blank
		if point.Noisier > 0 {
			noisier = percent(point.Noisier)
		}
		named := lists.Map(r.Methods, func(m Method) string { return rateText(m.Noise[i].Named) })
		t.Rows = append(t.Rows, slices.Concat([]string{fmt.Sprintf("%g dB", point.SNRdB)}, named, []string{noisier}))
	}
	if t = withoutBlanks(t); len(t.Head) > 1+len(r.Methods) {
		t.Caption += " A burst that is already noisier is tested as it is."
	}
	return t
}

func (r *Result) deviceTable(m Method) report.Table {
	if m.Bursts.Named.Items == 0 {
		return report.Table{}
	}
	burst, recording := r.units()
	t := report.Table{
		Title: r.titled("Each device", m), Labels: 1,
		Head: []string{"device", burst + "s", "missed", "unmeasured", "named", "accepted", recording + "s named", "AUC", "EER", "left-out refused"},
	}
	if m.Choices != nil {
		t.Caption = "Trained as " + m.chosenText() + "."
	}
	if m.Missed+m.Unmeasured > 0 {
		t.Caption += fmt.Sprintf(" A %s that was missed or not measured counts as wrong.", burst) + faultsText(m.Faults)
	}
	count := func(n, inAll int) string {
		if inAll == 0 {
			return blank
		}
		return strconv.Itoa(n)
	}
	share := func(r metrics.Rate) string {
		if r.Items == 0 {
			return blank
		}
		return percent(r.Value)
	}
	for i, d := range m.Devices {
		recordings := blank
		if named := d.Recordings.Named; named.Items > 0 {
			recordings = fmt.Sprintf("%.0f of %d", named.Value*float64(named.Items), named.Items)
		}
		t.Rows = append(t.Rows, []string{
			r.Devices[i], strconv.Itoa(d.Bursts.Named.Items), count(d.Missed, m.Missed), count(d.Unmeasured, m.Unmeasured),
			rateText(d.Bursts.Named), share(d.Bursts.Accepted), recordings,
			figureText("%.3f", d.ROC.AUC(), blank), percent(d.ROC.EqualErrorRate()), share(d.Refused),
		})
	}
	return withoutBlanks(t)
}

func (r *Result) worstDevicesTable(m Method) report.Table {
	t := r.deviceTable(m)
	if len(t.Rows) <= listedDevices {
		return t
	}
	worst := descending(lists.Map(m.Devices, func(d Device) float64 { return -d.Bursts.Named.Value }))[:listedDevices]
	t.Caption += fmt.Sprintf(" These are the %d of %d devices that are named least well.", listedDevices, len(t.Rows))
	t.Rows = lists.Map(worst, func(d int) []string { return t.Rows[d] })
	return t
}

func (r *Result) strangerTable(m Method) report.Table {
	burst, _ := r.units()
	t := report.Table{Title: r.titled("Each stranger", m), Labels: 1, Head: []string{"stranger", burst + "s", "refused"}}
	if !r.Table {
		t.Caption = "A stranger's burst that the detector missed is not counted."
	}
	for i, rate := range m.Strangers {
		t.Rows = append(t.Rows, []string{r.Strangers[i], strconv.Itoa(rate.Items), rateText(rate)})
	}
	return t
}

func (r *Result) confusionTable(m Method) report.Table {
	if len(r.Devices) == 1 || m.Bursts.Named.Items == 0 {
		return report.Table{}
	}
	if len(r.Devices) > confusionColumns {
		return r.mistakeTable(m)
	}
	t := report.Table{Title: r.titled("Confusion", m), Labels: 1, Head: append([]string{"sender \\ nearest"}, r.Devices...)}
	if m.Missed+m.Unmeasured > 0 {
		t.Head = append(t.Head, "none")
	}
	for d, counts := range m.Confusion {
		t.Rows = append(t.Rows, append([]string{r.Devices[d]}, lists.Map(counts[:len(t.Head)-1], strconv.Itoa)...))
	}
	return t
}

func (r *Result) mistakeTable(m Method) report.Table {
	type mistake struct{ sender, nearest, count int }
	var mistakes []mistake
	for sender, counts := range m.Confusion {
		for nearest, count := range counts[:len(r.Devices)] {
			if count > 0 && nearest != sender {
				mistakes = append(mistakes, mistake{sender, nearest, count})
			}
		}
	}
	slices.SortStableFunc(mistakes, func(a, b mistake) int { return b.count - a.count })
	burst, _ := r.units()
	return report.Table{
		Title: r.titled("Commonest confusions", m), Labels: 2, Head: []string{"sender", "nearest", burst + "s"},
		Rows: lists.Map(mistakes[:min(len(mistakes), confusionColumns)], func(x mistake) []string {
			return []string{r.Devices[x.sender], r.Devices[x.nearest], strconv.Itoa(x.count)}
		}),
	}
}

func (r *Result) relevanceTable(m Method) report.Table {
	if len(r.Devices) == 1 {
		return report.Table{}
	}
	t := report.Table{Title: r.titled("Relevance", m), Labels: 1, Head: []string{"feature", "share"}}
	order := descending(m.Relevances)
	for _, j := range order[:min(len(order), listedFeatures)] {
		t.Rows = append(t.Rows, []string{m.Features[j], percent(m.Relevances[j])})
	}
	if len(order) > listedFeatures {
		t.Caption = fmt.Sprintf("The first %d of %d features.", listedFeatures, len(order))
	}
	return t
}
