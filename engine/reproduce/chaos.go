package reproduce

import (
	"context"
	"fmt"
	"math"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/report"
	"github.com/rfprint/rfprint/engine/simulate"
)

// chaos is Figures 1 and 2 and Table 1 of the natural-measure paper.
type chaos struct{ pairs int }

var (
	systems     = [...]simulate.System{simulate.Lorenz, simulate.Rossler, simulate.Wien}
	coordinates = [...]string{"x", "y", "z"}
	paperTable1 = [3][3]float64{{0.0049, 0.0446, 0.0889}, {0.0731, 0.0021, 0.1807}, {0.0759, 0.1247, 0.0070}}
)

// measures is one orbit of each system: counts by system, then by coordinate.
type measures [len(systems)][len(coordinates)][]uint32

func (c chaos) run(ctx context.Context, m *compute.Machine, seed uint64) (Result, error) {
	orbits, starts := make([]measures, 2*c.pairs), seeds(seed, 2*c.pairs*len(systems))
	err := m.Each(ctx, len(starts), func(_, i int) (err error) {
		orbit, system := i/len(systems), i%len(systems)
		for coordinate, series := range systems[system].Orbit(orbitLength, starts[i]) {
			if orbits[orbit][system][coordinate], err = naturalMeasure(m, series); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return Result{}, err
	}
	return Result{
		Basis: "Fitted: the paper gives no time step and no base for its logarithm. Steps of 0.04 (Lorenz), 0.1 (Rössler) and " +
			"0.05 (Wien-type) and base 10 were chosen to match Table 1, so the match is no independent check. " +
			"Corrected: Lorenz's first equation is x' = 10(y - x); as printed, it decays to the origin.",
		Tables: chaosTables(orbits),
		Plots:  chaosPlots(orbits[0], orbits[1]),
	}, nil
}

// meanDivergence averages, in base 10, over consecutive pairs of orbits.
func meanDivergence(orbits []measures, from, to, coordinate int) float64 {
	sum := 0.0
	for i := 0; i < len(orbits); i += 2 {
		sum += classify.Divergence(orbits[i][from][coordinate], orbits[i+1][to][coordinate])
	}
	return sum / float64(len(orbits)/2) / math.Ln10
}

func chaosTables(orbits []measures) []Table {
	between := Table{
		Name: "table-1", Title: "Table 1: divergence between the systems' x measures", Heading: "System",
		Note: fmt.Sprintf("D(row || column) in base 10, the mean of %d pairs of orbits.", len(orbits)/2),
	}
	within := Table{
		Name: "figures-1-2", Title: "Figures 1 and 2: divergence between two orbits of one system", Heading: "System",
		Note: "A small value means that the coordinate has a natural measure.", Columns: columns(4, coordinates[:]...),
	}
	for from, system := range systems {
		between.Columns = append(between.Columns, Column{system.String(), 4})
		var cells []Cell
		for to := range systems {
			cells = append(cells, Cell{meanDivergence(orbits, from, to, 0), paperTable1[from][to]})
		}
		between.add(system.String(), cells...)
		within.add(system.String(), cells[from], unprinted(meanDivergence(orbits, from, from, 1)), unprinted(meanDivergence(orbits, from, from, 2)))
	}
	return []Table{between, within}
}

func chaosPlots(first, second measures) []report.Block {
	twoOrbits := func(figure, system, coordinate int) report.Block {
		return measurePlot(fmt.Sprintf("Figure %d: %s, %s", figure, systems[system], coordinates[coordinate]), coordinates[coordinate],
			histogram("One orbit", first[system][coordinate]), histogram("Another", second[system][coordinate]))
	}
	var plots []report.Block
	var all []report.Histogram
	for i, system := range systems {
		plots, all = append(plots, twoOrbits(1, i, 0)), append(all, histogram(system.String(), first[i][0]))
	}
	plots = append(plots, measurePlot("Figure 1: the three systems, x", "x", all...))
	for i := range systems {
		plots = append(plots, twoOrbits(2, i, 1), twoOrbits(2, i, 2))
	}
	return plots
}
