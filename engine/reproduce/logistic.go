package reproduce

import (
	"context"
	"fmt"
	"math"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/report"
	"github.com/rfprint/rfprint/engine/simulate"
)

// arcsineMass integrates the density of equation 2 over some bins. The density
// at a bin's middle would miss much of the mass at either end.
func arcsineMass(fromBin, toBin int) float64 {
	below := func(bin int) float64 { return 2 / math.Pi * math.Asin(math.Sqrt(float64(bin)/bins)) }
	return below(toBin) - below(fromBin)
}

func logistic(_ context.Context, m *compute.Machine, seed uint64) (Result, error) {
	counts, err := naturalMeasure(m, simulate.Logistic(orbitLength, seed))
	if err != nil {
		return Result{}, err
	}
	table := Table{
		Name: "density", Title: "Equation 2: the share of an orbit in each interval",
		Note: "The paper's figure is the integral of its density.", Heading: "Interval", Columns: columns(4, "Share"),
	}
	edges := []int{0, 1, 10, 30, 50, 70, 90, 99, bins}
	for i, to := range edges[1:] {
		from, count := edges[i], uint32(0)
		for _, c := range counts[from:to] {
			count += c
		}
		table.add(fmt.Sprintf("%.2f to %.2f", float64(from)/bins, float64(to)/bins), Cell{float64(count) / orbitLength, arcsineMass(from, to)})
	}
	exact := report.Histogram{Name: "Equation 2"}
	for bin := range bins {
		exact.Counts = append(exact.Counts, arcsineMass(bin, bin+1))
	}
	return Result{
		Basis:  "Computed as printed: 20,000 values of the logistic map with r = 4, in 100 bins. Nothing is fitted.",
		Tables: []Table{table},
		Plots:  []report.Block{measurePlot("The natural measure of one orbit", "x", histogram("Orbit", counts), exact)},
	}, nil
}
