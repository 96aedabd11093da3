package metrics

import "math"

// LeadOver returns the 95% interval of how far the balanced accuracy exceeds
// that of a rival, who named the same items. It is Agresti and Min's interval
// for matched pairs, with groups as the trials.
func (v Verdicts) LeadOver(rival []int) (low, high float64) {
	sizes := make([]float64, v.Classes)
	for _, c := range v.Truth {
		sizes[c]++
	}
	var own, others tally
	for i, c := range v.Truth {
		own.add(groupOf(v.Group, i), 1/sizes[c], v.Named[i] == c)
		others.add(groupOf(v.Group, i), 1/sizes[c], rival[i] == c)
	}
	if own.items == 0 {
		return -1, 1
	}
	var weight, squares, lead float64
	for i, g := range own.groups {
		weight, squares, lead = weight+g.weight, squares+g.weight*g.weight, lead+g.hits-others.groups[i].hits
	}
	// Half a typical group joins each of the four outcomes of a pair.
	typical := squares / weight
	total := weight + 2*typical
	centre := lead / total
	scatter := typical * typical * (1 + 2*centre*centre)
	for i, g := range own.groups {
		residual := g.hits - others.groups[i].hits - centre*g.weight
		scatter += residual * residual
	}
	reach := z95 * math.Sqrt(scatter) / total
	return max(-1, min(lead/weight, centre-reach)), min(1, max(lead/weight, centre+reach))
}
