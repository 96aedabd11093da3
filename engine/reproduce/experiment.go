package reproduce

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rfprint/rfprint/engine/compute"
)

// Experiment is one part of a paper.
type Experiment struct {
	Name, Title string
	run         func(context.Context, *compute.Machine, uint64) (Result, error)
}

// Experiments returns the named experiments, or with no name all of them, in the
// papers' order.
func Experiments(names ...string) ([]Experiment, error) {
	all := []Experiment{
		{"logistic", "The logistic map's density", logistic},
		{"chaos", "Natural measures of chaotic systems", chaos{pairs: 1000}.run},
		{"ais", "Naming AIS transmitters by their turn-on", ais{fleets: 25}.run},
		{"timing", "The time for one fingerprint", timing},
		{"zwave", "Classifying and verifying Z-Wave devices", paperZWave().run},
	}
	if len(names) == 0 {
		return all, nil
	}
	var known []string
	for _, e := range all {
		known = append(known, e.Name)
	}
	var chosen []Experiment
	for _, name := range names {
		i := slices.Index(known, strings.ToLower(name))
		if i < 0 {
			return nil, fmt.Errorf("there is no experiment %q; choose from %s", name, strings.Join(known, ", "))
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

// Run carries out the experiment. The seed draws its radios, noise and splits.
func (e Experiment) Run(ctx context.Context, m *compute.Machine, seed uint64) (Result, error) {
	result, err := e.run(ctx, m, seed)
	if err != nil {
		return Result{}, fmt.Errorf("experiment %s: %w", e.Name, err)
	}
	result.Name, result.Title = e.Name, e.Title
	return result, nil
}

// seeds returns n unrelated seeds, so that neighbouring seeds share no draws.
func seeds(seed uint64, n int) []uint64 {
	random, drawn := rand.New(rand.NewPCG(seed, 0)), make([]uint64, n)
	for i := range drawn {
		drawn[i] = random.Uint64()
	}
	return drawn
}
