package classify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
)

// Method is a way to classify, by the name that --method takes.
type Method string

// The methods.
const (
	GRLVQI Method = "grlvqi" // GRLVQ with a conscience, conditional updates and no idle prototypes
	GRLVQ  Method = "grlvq"  // GLVQ that also learns each feature's relevance
	GLVQ   Method = "glvq"   // prototypes that descend on the relative difference of distances
	MDA    Method = "mda"    // the nearest class mean in Fisher's projection
	KNN    Method = "knn"    // a vote among the nearest training rows
)

// Options chooses a method and its settings. The zero value is GRLVQI with its
// defaults. A method ignores the settings of the others.
type Options struct {
	Method   Method
	Distance Distance // for LVQ and KNN; nil means Euclidean

	Prototypes  int  // for each class; 0 means 10
	Epochs      int  // 0 means 30; below 0, the prototypes stay at their starting point
	Batch       int  // rows in a step; 0 means 1, or 256 from 1,024 prototypes up
	Tune        bool // search for the learning rates first (GRLVQI-SD)
	Nominal     bool // the rates and plain gradient steps usual in the literature
	SquaredCost bool // square both distances in their relative difference
	Seed        uint64

	Neighbours int  // 0 means 4
	PlainMDA   bool // no Ledoit-Wolf shrinkage
}

// Examples is a labelled table. NaN in X is a missing value.
type Examples struct {
	X       compute.Matrix[float64]
	Y       []int // each row's class, from 0
	Classes int
}

// Train fits a classifier. Every class needs a row, and one class is enough.
// The same options and back end give the same classifier on any number of threads.
func Train(ctx context.Context, m *compute.Machine, examples Examples, o Options) (Classifier, error) {
	o.Method = cmp.Or(o.Method, GRLVQI)
	if o.Distance == nil {
		o.Distance = Euclidean{}
	}
	if err := cmp.Or(o.validate(), examples.validate()); err != nil {
		return nil, err
	}
	scaling, scaled, err := scaleExamples(m.Kernels(), examples)
	if err != nil {
		return nil, err
	}
	c := &classifier{
		Settings: Settings{Method: o.Method, Distance: o.Distance.Name(), Classes: examples.Classes, Neighbours: 1},
		distance: o.Distance,
		scaling:  scaling,
	}
	switch o.Method {
	case MDA:
		err = c.fitMDA(m.Kernels(), scaled, o.PlainMDA)
	case KNN:
		c.Neighbours = min(cmp.Or(o.Neighbours, 4), scaled.X.Rows)
		c.setVectors(scaled.X, scaled.Y, uniform(scaled.X.Cols), scaled.variances)
	default:
		err = c.fitLVQ(ctx, m, scaled, o)
	}
	if err != nil {
		return nil, err
	}
	c.buildIndex()
	return c, nil
}

// maxPrototypes is far above any useful number for one class, and a power of two.
const maxPrototypes = 4096

func (o Options) validate() error {
	switch {
	case !o.Method.known():
		return fmt.Errorf("unknown method %q; use grlvqi, grlvq, glvq, mda or knn", o.Method)
	case o.Method == MDA && !isEuclidean(o.Distance):
		return fmt.Errorf("mda cannot use the %s distance; use euclidean, or another method", o.Distance.Name())
	case o.Prototypes < 0 || o.Prototypes > maxPrototypes:
		return fmt.Errorf("cannot keep %d prototypes for each class; give 1 to %d", o.Prototypes, maxPrototypes)
	case o.Batch < 0:
		return fmt.Errorf("cannot train on batches of %d rows; give 1 or more", o.Batch)
	case o.Neighbours < 0:
		return fmt.Errorf("cannot vote among %d neighbours; give 1 or more", o.Neighbours)
	}
	return nil
}

func (m Method) known() bool { return slices.Contains([]Method{GRLVQI, GRLVQ, GLVQ, MDA, KNN}, m) }

func (e Examples) validate() error {
	switch {
	case e.X.Rows == 0 || e.X.Cols == 0:
		return errors.New("there is nothing to train on: the table has no rows or no features")
	case len(e.Y) != e.X.Rows:
		return fmt.Errorf("there are %d labels for %d rows", len(e.Y), e.X.Rows)
	}
	for i, class := range e.Y {
		if class < 0 || class >= e.Classes {
			return fmt.Errorf("row %d has class %d, outside the %d classes", i, class, e.Classes)
		}
		if j := slices.IndexFunc(e.X.Row(i), func(v float64) bool { return math.Abs(v) > largestValue }); j >= 0 {
			return fmt.Errorf("row %d, feature %d is %g, too large to train on; use NaN for a missing value", i, j, e.X.Row(i)[j])
		}
	}
	return nil
}

// members lists the rows of each class.
func (e Examples) members() [][]int {
	members := make([][]int, e.Classes)
	for i, class := range e.Y {
		members[class] = append(members[class], i)
	}
	return members
}

func (e Examples) take(rows []int) Examples {
	y := make([]int, len(rows))
	for i, row := range rows {
		y[i] = e.Y[row]
	}
	return Examples{X: e.X.Take(rows), Y: y, Classes: e.Classes}
}
