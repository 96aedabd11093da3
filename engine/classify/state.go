package classify

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/compute"
)

// Settings is the part of a State that is not arrays.
type Settings struct {
	Method     Method `json:"method"`
	Distance   string `json:"distance"`
	Classes    int    `json:"classes"`
	Neighbours int    `json:"neighbours"` // vectors that vote: 1 unless the method is KNN
}

// State is a classifier as plain data. With F features, of which U are used, and
// V stored vectors of D columns, its arrays are:
//
//	centre      1×F  subtracted from each feature
//	scatter     1×F  then divides it; 0 where the feature is ignored
//	relevances  1×F  what Relevances returns
//	vectors     V×D  prototypes, projected means or training rows
//	labels      1×V  each vector's class, ascending
//	weights     1×D  each column's weight in the distance
//	axes        D×U  MDA only: the projection; otherwise D = U
//	means       V×U  MDA only: the scaled class means
type State struct {
	Settings
	Arrays map[string]compute.Matrix[float64]
}

func (c *classifier) State() State {
	labels := make([]float64, len(c.labels))
	for i, class := range c.labels {
		labels[i] = float64(class)
	}
	arrays := map[string]compute.Matrix[float64]{
		"centre":     oneRow(c.scaling.centre),
		"scatter":    oneRow(c.scaling.scatter),
		"relevances": oneRow(c.relevances),
		"vectors":    c.vectors,
		"labels":     oneRow(labels),
		"weights":    oneRow(c.weights),
	}
	if c.fisher != nil {
		arrays["axes"], arrays["means"] = c.fisher.axes, c.fisher.means
	}
	return State{c.Settings, arrays}
}

func oneRow(x []float64) compute.Matrix[float64] {
	return compute.Matrix[float64]{Rows: 1, Cols: len(x), Data: x}
}

// Restore returns the classifier that gave a State, after checking every shape
// and value. If it was trained with a Distance of your own, pass that too.
func Restore(s State, own ...Distance) (Classifier, error) {
	distances := slices.Concat(own, []Distance{Euclidean{}, Cosine{}})
	known := slices.IndexFunc(distances, func(d Distance) bool { return d.Name() == s.Distance })
	if known < 0 {
		return nil, fmt.Errorf("the classifier uses the distance %q, which this program does not have", s.Distance)
	}
	c := &classifier{Settings: s.Settings, distance: distances[known]}
	if err := c.restore(&arrayReader{arrays: s.Arrays}); err != nil {
		return nil, fmt.Errorf("the classifier is damaged: %w", err)
	}
	c.buildIndex()
	return c, nil
}

// largestStored is far above any trained value, and keeps distances finite.
const largestStored = 1e30

func (c *classifier) restore(r *arrayReader) error {
	features, vectors := r.arrays["centre"].Cols, r.arrays["vectors"].Rows
	centre, scatter := r.read("centre", 1, features, -largestValue, largestValue), r.read("scatter", 1, features, 0, math.MaxFloat64)
	if r.err != nil {
		return r.err
	}
	c.scaling = newScaling(centre.Data, scatter.Data)
	c.relevances = r.read("relevances", 1, features, 0, 1).Data
	width := len(c.scaling.used)
	if c.Method == MDA {
		c.fisher = &projection{
			axes:  r.read("axes", r.arrays["axes"].Rows, width, -largestStored, largestStored),
			means: r.read("means", vectors, width, -largestStored, largestStored),
		}
		width = c.fisher.axes.Rows
	}
	c.vectors = r.read("vectors", vectors, width, -largestStored, largestStored)
	c.weights = r.read("weights", 1, width, 0, 1).Data
	labels := r.read("labels", 1, vectors, 0, float64(c.Classes-1)).Data
	switch {
	case r.err != nil:
		return r.err
	case !c.Method.known():
		return fmt.Errorf("unknown method %q", c.Method)
	case c.Neighbours < 1 || c.Neighbours > vectors:
		return fmt.Errorf("%d neighbours cannot vote among %d vectors", c.Neighbours, vectors)
	case math.Abs(floats.Sum(c.weights)-1) > 1e-6:
		return errors.New("the weights do not sum to 1")
	case math.IsInf(slices.Max(c.scaling.gain), 0):
		return errors.New("a feature's scatter is too small to divide by")
	}
	return c.restoreLabels(labels)
}

func (c *classifier) restoreLabels(labels []float64) error {
	class := -1
	for _, label := range labels {
		if label == float64(class+1) {
			class++
		}
		if label != float64(class) {
			return errors.New("the labels do not run through the classes in order")
		}
		c.labels = append(c.labels, class)
	}
	if class != c.Classes-1 {
		return fmt.Errorf("only %d of %d classes have a vector", class+1, c.Classes)
	}
	return nil
}

// arrayReader checks arrays, and keeps the first fault.
type arrayReader struct {
	arrays map[string]compute.Matrix[float64]
	err    error
}

func (r *arrayReader) read(name string, rows, cols int, least, most float64) compute.Matrix[float64] {
	a := r.arrays[name]
	switch {
	case r.err != nil:
	case a.Rows < 1 || a.Cols < 1:
		r.err = fmt.Errorf("the array %s is missing or empty", name)
	case a.Rows != rows || a.Cols != cols || len(a.Data)%cols != 0 || len(a.Data)/cols != rows:
		r.err = fmt.Errorf("the array %s is %d by %d with %d values, not %d by %d", name, a.Rows, a.Cols, len(a.Data), rows, cols)
	case slices.ContainsFunc(a.Data, func(v float64) bool { return !(v >= least && v <= most) }):
		r.err = fmt.Errorf("the array %s has a value outside %g to %g", name, least, most)
	}
	if r.err != nil {
		return compute.Matrix[float64]{}
	}
	return a
}
