package classify

import "cmp"

// recipe is every setting of one LVQ training.
type recipe struct {
	distance                Distance
	perClass, epochs, batch int
	prototypeRate           float64 // ε
	relevanceRate           float64 // ξ
	steepness               float64 // β, of the sigmoid
	conscience              float64 // γ
	frequencyRate           float64 // ρ, at which a prototype's share of wins follows its wins
	improved                bool    // conditional updates, and no idle prototypes
	nominal, squared        bool
	seed                    uint64
}

func newRecipe(o Options, classes int) recipe {
	r := recipe{
		distance: o.Distance, perClass: cmp.Or(o.Prototypes, 10), epochs: cmp.Or(o.Epochs, 30), batch: cmp.Or(o.Batch, 1),
		prototypeRate: 0.005, relevanceRate: 0.005, steepness: 8, conscience: 2, frequencyRate: 0.01,
		improved: o.Method == GRLVQI, nominal: o.Nominal, squared: o.SquaredCost, seed: o.Seed,
	}
	if o.Batch == 0 && classes*r.perClass >= manyPrototypes {
		r.batch = largeBatch
	}
	if o.Nominal {
		r.prototypeRate, r.steepness, r.frequencyRate = 0.025, 1, 0.35
	}
	if !r.improved {
		r.conscience = 0
	}
	if o.Method == GLVQ {
		r.relevanceRate = 0
	}
	if classes == 1 { // with no rival there is no cost to descend
		r.epochs = -1
	}
	return r
}
