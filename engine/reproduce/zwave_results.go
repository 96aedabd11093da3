package reproduce

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/metrics"
	"github.com/rfprint/rfprint/engine/report"
)

func (z zWave) accuracyTable(outcomes []outcome) Table {
	table := Table{
		Name: "figure-4", Title: "Figure 4: percent named right", Heading: "SNR (dB)",
		Note: fmt.Sprintf("One model for each SNR, tested on %d preambles. Chance is 33.", zWaveDevices*z.bursts/2),
	}
	for _, method := range z.methods {
		table.Columns = append(table.Columns, Column{method.name, 1})
	}
	for k, snrDB := range z.snrsDB {
		var cells []Cell
		for _, o := range outcomes {
			cells = append(cells, unprinted(100*o.sweep.Accuracy[k]))
		}
		table.add(fmt.Sprint(snrDB), cells...)
	}
	return table
}

func (z zWave) gainTable(outcomes []outcome) Table {
	table := Table{
		Name: "table-3-classification", Title: "Table 3: classification, against MDA", Heading: "Method",
		Note: "The paper's figures are those in its text, which gives the cosine's gain as over 6 dB. A gain is undefined if " +
			"either curve does not rise through 90%. AUCC is the area under the curve, and RAP its ratio to MDA's.",
		Columns: []Column{{"SNR at 90% (dB)", 1}, {"Gain (dB)", 2}, {"AUCC", 2}, {"RAP", 3}},
	}
	baseline := outcomes[0].sweep
	for i, method := range z.methods {
		sweep := outcomes[i].sweep
		table.add(method.name,
			Cell{sweep.Reaches(metrics.GainAccuracy), method.paperReachesDB}, Cell{sweep.GainDB(baseline), method.paperGainDB},
			unprinted(sweep.AUCC()), unprinted(sweep.RAP(baseline)))
	}
	return table
}

// matchedSNR returns the index of the SNR that is as hard for our fleet as 20 dB
// was for the paper's: where GRLVQI names nearest to 90%.
func matchedSNR(outcomes []outcome) int {
	accuracy := outcomes[1].sweep.Accuracy
	return slices.Index(accuracy, slices.MinFunc(accuracy, func(a, b float64) int {
		return cmp.Compare(math.Abs(a-metrics.GainAccuracy), math.Abs(b-metrics.GainAccuracy))
	}))
}

func (z zWave) verificationTable(outcomes []outcome) Table {
	papers, matched := slices.Index(z.snrsDB, verificationSNRdB), matchedSNR(outcomes)
	table := Table{
		Name: "table-3-verification", Title: "Table 3: verification", Heading: "Method",
		Note: fmt.Sprintf("The paper verifies at 20 dB because its GRLVQI names 90%% there. Ours comes nearest to that at %g dB, the matched SNR. "+
			"%%Aut is the share of devices that accept 90%% of owners and at most 10%% of impostors.", z.snrsDB[matched]),
		Columns: []Column{{"%Aut, 20 dB", 0}, {"Mean AUC, 20 dB", 3}, {"%Aut, matched", 0}, {"Mean AUC, matched", 3}},
	}
	for i, method := range z.methods {
		var cells []Cell
		for _, k := range []int{papers, matched} {
			summary := metrics.Summarize(outcomes[i].claims[k])
			cells = append(cells, Cell{100 * summary.Authenticated, method.paperAuthenticated}, unprinted(summary.MeanAUC))
		}
		table.add(method.name, cells...)
	}
	return table
}

func (z zWave) plots(outcomes []outcome) []report.Block {
	theirs := report.Sweeps{Title: "Figure 4: the paper's four classifiers"}
	ours := report.Sweeps{Title: "The same test with rfprint's default settings"}
	var claims []report.Block
	matched := matchedSNR(outcomes)
	for i, method := range z.methods {
		sweep := report.Sweep{Name: method.name, Sweep: outcomes[i].sweep}
		if !method.inPaper {
			ours.Methods = append(ours.Methods, sweep)
			continue
		}
		theirs.Methods = append(theirs.Methods, sweep)
		plot := report.ROCs{Title: fmt.Sprintf("Figure 5: %s at %g dB", method.name, z.snrsDB[matched]), Corner: 0.4}
		for device, roc := range outcomes[i].claims[matched] {
			plot.Curves = append(plot.Curves, report.ROC{Name: fmt.Sprint("Device ", device+1), ROC: roc})
		}
		claims = append(claims, plot)
	}
	return append([]report.Block{theirs, ours}, claims...)
}
