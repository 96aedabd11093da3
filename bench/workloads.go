package bench

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rfprint/rfprint/engine/compute"
)

// Workload is a job of a fixed shape.
type Workload struct {
	Name string
	Unit string // of the items that its speed counts

	rows    int // of input
	serial  bool
	extra   bool // it runs only when it is named
	onDisk  bool // it needs a folder
	keepIn  string
	prepare func(ctx context.Context, rows int, f folder) (job, error)
}

// task is what is timed.
type task func(context.Context, *compute.Machine) error

// job is a workload with its inputs made.
type job struct {
	items int
	run   task
	keep  func(folder) error // saves the inputs and the last run's answers, if they are not files already
}

func inMemory() []Workload {
	return []Workload{
		histograms(320), histograms(1280), histograms(20_000),
		allPairs("kld", 4096, 4096), leastDivergent("kld-top1", 65_536, 1024), leastDivergent("kld-small", 1_000_000, 4),
		rfdna(16_600), rfdna(1024),
		nearest(200_000, 30), nearest(16_384, 2560),
		training(),
		entropies(3, 320), entropies(5, 1280),
		matches(200_000, 30).onlyByName(),
	}
}

// Workloads returns the in-memory workloads of the given names, or all if there is none.
// A name such as "hist", which no workload has, stands for all that start with it and a dash.
func Workloads(names ...string) ([]Workload, error) { return choose(inMemory(), names) }

func choose(all []Workload, names []string) ([]Workload, error) {
	if len(names) == 0 {
		return slices.DeleteFunc(all, func(w Workload) bool { return w.extra }), nil
	}
	var chosen []Workload
	for _, name := range names {
		if i := slices.IndexFunc(all, func(w Workload) bool { return w.Name == name }); i >= 0 {
			chosen = append(chosen, all[i])
			continue
		}
		family := slices.DeleteFunc(slices.Clone(all), func(w Workload) bool { return !strings.HasPrefix(w.Name, name+"-") })
		if len(family) == 0 {
			return nil, fmt.Errorf("unknown workload %q; use any of %v", name, all)
		}
		chosen = append(chosen, family...)
	}
	return chosen, nil
}

func (w Workload) onlyByName() Workload {
	w.extra = true
	return w
}

// Part returns the workload on one of so many parts of its input, for a slow or small machine.
func (w Workload) Part(parts int) Workload {
	w.rows = max(w.rows/parts, 1)
	return w
}

// Keeping returns the workload that leaves its inputs and answers in a folder of
// its own name under parent, for a peer to read. "" keeps nothing.
func (w Workload) Keeping(parent string) Workload {
	w.keepIn = parent
	return w
}

// String returns the name.
func (w Workload) String() string { return w.Name }
