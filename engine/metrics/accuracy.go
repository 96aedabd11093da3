package metrics

import "math"

// Unknown is the verdict that names no class. It counts as wrong.
const Unknown = -1

// Verdicts is what a classifier said of some items, beside the truth.
type Verdicts struct {
	Classes int
	Truth   []int
	Named   []int // a class, or Unknown
	Group   []int // any ids; nil if the items are independent
}

// Confusion counts the verdicts, with a row for each true class and a column for
// each named one. A last column counts Unknown.
func (v Verdicts) Confusion() [][]int {
	counts := make([][]int, v.Classes)
	for c := range counts {
		counts[c] = make([]int, v.Classes+1)
	}
	for i, named := range v.Named {
		if named == Unknown {
			named = v.Classes
		}
		counts[v.Truth[i]][named]++
	}
	return counts
}

// Rate is a share with its 95% interval. With no items it is 0, from 0 to 1.
//
// The interval is Agresti and Coull's with groups as the trials, so it equals
// theirs for independent items, and a thousand bursts of two recordings leave it
// wide.
type Rate struct {
	Value  float64 `json:"value"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Items  int     `json:"items"`
	Groups int     `json:"groups"`
}

// PerClass returns the share of each class's items that were named right.
func (v Verdicts) PerClass() []Rate {
	tallies := make([]tally, v.Classes)
	for i, c := range v.Truth {
		tallies[c].add(groupOf(v.Group, i), 1, v.Named[i] == c)
	}
	rates := make([]Rate, v.Classes)
	for c := range rates {
		rates[c] = tallies[c].rate()
	}
	return rates
}

// Balanced returns the mean accuracy of the classes that have items, which is
// the %C of Bihl et al. (2020).
func (v Verdicts) Balanced() Rate {
	sizes := make([]float64, v.Classes)
	for _, c := range v.Truth {
		sizes[c]++
	}
	var t tally
	for i, c := range v.Truth {
		t.add(groupOf(v.Group, i), 1/sizes[c], v.Named[i] == c)
	}
	return t.rate()
}

func groupOf(group []int, i int) int {
	if group == nil {
		return i
	}
	return group[i]
}

// tally sums weighted hits by group, in order of first use so that rounding repeats.
type tally struct {
	place  map[int]int
	groups []struct{ weight, hits float64 }
	items  int
}

func (t *tally) add(group int, weight float64, hit bool) {
	if t.place == nil {
		t.place = map[int]int{}
	}
	g, seen := t.place[group]
	if !seen {
		g = len(t.groups)
		t.place[group] = g
		t.groups = append(t.groups, struct{ weight, hits float64 }{})
	}
	t.items++
	t.groups[g].weight += weight
	if hit {
		t.groups[g].hits += weight
	}
}

// z95 is the normal quantile of a two-sided 95% interval.
const z95 = 1.959963984540054

// rate adds z²/2 typical groups that are all hits and as many that are all
// misses, then takes the cluster-robust variance of the ratio.
func (t *tally) rate() Rate {
	if t.items == 0 {
		return Rate{High: 1}
	}
	var weight, squares, hits float64
	for _, g := range t.groups {
		weight, squares, hits = weight+g.weight, squares+g.weight*g.weight, hits+g.hits
	}
	const added = z95 * z95 / 2
	typical := squares / weight
	total := weight + 2*added*typical
	centre := (hits + added*typical) / total
	scatter := added * typical * typical * (centre*centre + (1-centre)*(1-centre))
	for _, g := range t.groups {
		residual := g.hits - centre*g.weight
		scatter += residual * residual
	}
	value, reach := hits/weight, z95*math.Sqrt(scatter)/total
	return Rate{value, max(0, min(value, centre-reach)), min(1, max(value, centre+reach)), t.items, len(t.groups)}
}
