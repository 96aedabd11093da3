package classify

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/kernels"
)

const (
	largestValue = 1e150 // sums of squares stay finite
	// A scaled value is clipped here, so that distances stay finite.
	largestScaled = 1e15
	// A feature is constant if it varies by less than this share of its mean.
	constantShare = 1e-12
	// Scatter within classes counts as at least this share of the total scatter.
	leastScatterShare = 1e-6
)

// scaling centres features and puts them in units of within-class scatter.
type scaling struct {
	centre, scatter []float64 // for each feature; scatter is 0 where it is ignored
	used            []int     // the features that are not ignored
	offset, gain    []float64 // the centre and 1/scatter of each used feature
}

func newScaling(centre, scatter []float64) scaling {
	s := scaling{centre: centre, scatter: scatter}
	for j, sd := range scatter {
		if sd > 0 {
			s.used, s.offset, s.gain = append(s.used, j), append(s.offset, centre[j]), append(s.gain, 1/sd)
		}
	}
	return s
}

// gather returns the used features of x, in the buffer unless all are used.
func (s *scaling) gather(buffer *[]float64, x compute.Matrix[float64]) compute.Matrix[float64] {
	if len(s.used) == x.Cols {
		return x
	}
	return takeColumns(buffer, x, s.used)
}

func takeColumns(buffer *[]float64, x compute.Matrix[float64], columns []int) compute.Matrix[float64] {
	taken := sizedMatrix(buffer, x.Rows, len(columns))
	for i := range x.Rows {
		dst, row := taken.Row(i), x.Row(i)
		for at, j := range columns {
			dst[at] = row[j]
		}
	}
	return taken
}

// apply scales the used features x into z, and counts those that are missing.
func (s *scaling) apply(t kernels.Tier, z, x []float64) (missing int) {
	if t.Standardize(z, x, s.offset, s.gain, largestScaled) {
		return 0
	}
	for i, v := range z {
		if z[i] = min(max(v, -largestScaled), largestScaled); math.IsNaN(v) {
			missing++
		}
	}
	return missing
}

// shares spreads one value for each used feature over all features, to sum to 1.
func (s *scaling) shares(values []float64) []float64 {
	total := floats.Sum(values)
	if total == 0 {
		values, total = uniform(len(values)), 1
	}
	shares := make([]float64, len(s.centre))
	for i, j := range s.used {
		shares[j] = values[i] / total
	}
	return shares
}

// scaledExamples has only the used features, and no missing values.
type scaledExamples struct {
	Examples
	variances []float64 // of each feature over all classes
}

func scaleExamples(t kernels.Tier, e Examples) (scaling, scaledExamples, error) {
	s, variances, err := fitScaling(e)
	if err != nil {
		return scaling{}, scaledExamples{}, err
	}
	width := len(s.used)
	scaled := Examples{X: compute.Matrix[float64]{Cols: width, Data: make([]float64, 0, e.X.Rows*width)}, Classes: e.Classes}
	z, gathered := make([]float64, width), new([]float64)
	for i, class := range e.Y {
		if s.apply(t, z, s.gather(gathered, e.X.Slice(i, i+1)).Data) < width {
			scaled.X.Append(z)
			scaled.Y = append(scaled.Y, class)
		}
	}
	if class := slices.IndexFunc(scaled.members(), func(rows []int) bool { return len(rows) == 0 }); class >= 0 {
		return scaling{}, scaledExamples{}, fmt.Errorf("class %d has no row with a usable value; every class needs one", class)
	}
	means, _ := classMeans(scaled)
	for i, class := range scaled.Y {
		row := scaled.X.Row(i)
		for j, v := range row {
			if math.IsNaN(v) {
				row[j] = means.Row(class)[j]
			}
		}
	}
	return s, scaledExamples{scaled, variances}, nil
}

// fitScaling also returns each used feature's variance after scaling.
func fitScaling(e Examples) (scaling, []float64, error) {
	whole := Examples{X: e.X, Y: make([]int, e.X.Rows), Classes: 1}
	centre, total, present := pooledScatter(whole)
	_, scatter, _ := pooledScatter(e)
	for j := range scatter {
		switch {
		case !(total[j] > constantShare*math.Abs(centre.Data[j])):
			scatter[j] = 0
		case math.IsNaN(scatter[j]): // no class has two values
			scatter[j] = total[j]
		default:
			scatter[j] = max(scatter[j], leastScatterShare*total[j])
		}
	}
	if slices.Max(scatter) == 0 { // nothing varies, so the features keep their own units
		for j := range scatter {
			scatter[j], total[j] = min(present.Data[j], 1), 1
		}
	}
	s := newScaling(centre.Data, scatter)
	if len(s.used) == 0 {
		return scaling{}, nil, errors.New("there is nothing to train on: every value is missing")
	}
	variances := make([]float64, len(s.used))
	for i, j := range s.used {
		variances[i] = (total[j] * s.gain[i]) * (total[j] * s.gain[i])
	}
	return s, variances, nil
}

// pooledScatter returns each feature's standard deviation about its class's
// mean, NaN if no class has two values, between the results of classMeans.
func pooledScatter(e Examples) (means compute.Matrix[float64], scatter []float64, present compute.Matrix[float64]) {
	means, present = classMeans(e)
	scatter = make([]float64, e.X.Cols)
	for i, class := range e.Y {
		mean := means.Row(class)
		for j, v := range e.X.Row(i) {
			if !math.IsNaN(v) {
				scatter[j] += (v - mean[j]) * (v - mean[j])
			}
		}
	}
	for j := range scatter {
		var freedom float64
		for class := range e.Classes {
			freedom += max(0, present.Row(class)[j]-1)
		}
		scatter[j] = math.Sqrt(scatter[j] / freedom)
	}
	return means, scatter, present
}

// classMeans returns, for each class and feature, the mean and the number of the
// values present. A running mean is exact for a constant, however large.
func classMeans(e Examples) (means, present compute.Matrix[float64]) {
	means, present = compute.NewMatrix[float64](e.Classes, e.X.Cols), compute.NewMatrix[float64](e.Classes, e.X.Cols)
	for i, class := range e.Y {
		mean, count := means.Row(class), present.Row(class)
		for j, v := range e.X.Row(i) {
			if !math.IsNaN(v) {
				count[j]++
				mean[j] += (v - mean[j]) / count[j]
			}
		}
	}
	return means, present
}

func uniform(n int) []float64 { return slices.Repeat([]float64{1 / float64(n)}, n) }
