package report

import (
	"math"
	"strconv"
	"strings"
)

// Axis is what one direction of a plot measures.
type Axis struct {
	Title    string
	Min, Max float64 // if they are equal, the axis fits the data
	Percent  bool    // the values are shares, and 1 reads as 100%
}

func shares(title string) Axis { return Axis{Title: title, Max: 1, Percent: true} }

// plottable leaves room to subtract any two values.
func plottable(v float64) bool { return math.Abs(v) < 1e300 }

// fit returns the axis around the given values, unless it has a range already.
func (a Axis) fit(values ...[]float64) Axis {
	if a.Min < a.Max && plottable(a.Min) && plottable(a.Max) {
		return a
	}
	a.Min, a.Max = math.Inf(1), math.Inf(-1)
	for _, series := range values {
		for _, v := range series {
			if plottable(v) {
				a.Min, a.Max = min(a.Min, v), max(a.Max, v)
			}
		}
	}
	if a.Min > a.Max {
		a.Min, a.Max = 0, 1
	}
	if a.Max-a.Min <= 1e-13*math.Abs(a.Max)+1e-300 {
		a.Min, a.Max = a.Min-max(1, math.Abs(a.Max)/100), a.Max+max(1, math.Abs(a.Max)/100)
	}
	return a
}

func (a Axis) padded(share float64) Axis {
	margin := share * (a.Max - a.Min)
	a.Min, a.Max = a.Min-margin, a.Max+margin
	return a
}

// at returns how far along the axis v lies, from 0 to 100. Values beyond it go
// to its ends.
func (a Axis) at(v float64) float64 { return 100 * min(max((v-a.Min)/(a.Max-a.Min), 0), 1) }

type tick struct {
	at    float64
	label string
}

// mostTickGaps keeps labels apart at a phone's width.
const mostTickGaps = 6

// ticks returns round values along the axis, and its title. To keep labels
// short, a common offset and a power of ten move to the title.
func (a Axis) ticks() ([]tick, string) {
	unit, suffix := 1.0, ""
	if a.Percent {
		unit, suffix = 0.01, "%"
	}
	low, high := a.Min/unit, a.Max/unit
	step := roundUp((high - low) / mostTickGaps)
	first := math.Ceil(low/step - 1e-9)
	offset, exponent := 0.0, 0
	if math.Abs(first) > 1000 {
		offset = first * step
	}
	if largest := max(math.Abs(low-offset), math.Abs(high-offset)); largest >= 1e5 || step < 1e-3 {
		exponent = 3 * int(math.Floor(math.Log10(largest)/3))
	}
	var ticks []tick
	for k := range mostTickGaps + 1 {
		if v := (first + float64(k)) * step; v <= high+step*1e-6 {
			scale := math.Pow10(exponent)
			ticks = append(ticks, tick{a.at(v * unit), decimal((v-offset)/scale, step/scale) + suffix})
		}
	}
	title := a.Title
	if exponent != 0 {
		title += ", in units of 1e" + strconv.Itoa(exponent)
	}
	if offset != 0 {
		title += ", counted from " + decimal(offset, step)
	}
	return ticks, title
}

// roundUp returns the least of 1, 2 or 5 times a power of ten that reaches v.
func roundUp(v float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(v))))
	for _, digit := range []float64{1, 2, 5} {
		if digit*power >= v*(1-1e-9) {
			return digit * power
		}
	}
	return 10 * power
}

// decimal writes v with just the decimals that tell steps apart.
func decimal(v, step float64) string {
	if math.Abs(v) < step/2 {
		return "0"
	}
	decimals := max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
	return strings.Replace(strconv.FormatFloat(v, 'f', decimals, 64), "-", "−", 1)
}
