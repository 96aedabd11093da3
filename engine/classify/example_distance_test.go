package classify_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"testing"

	"github.com/rfprint/rfprint/engine/classify"
)

// Cauchy is Σ λ·ln(1 + (x - w)²), under which one wild feature counts for little.
type Cauchy struct{}

func (Cauchy) Name() string { return "cauchy" }

func (Cauchy) Between(x, w, relevances []float64) (sum float64) {
	for i := range x {
		sum += relevances[i] * math.Log1p((x[i]-w[i])*(x[i]-w[i]))
	}
	return sum
}

func (Cauchy) Gradients(byPrototype, byRelevance, x, w, relevances []float64) {
	for i := range x {
		gap := x[i] - w[i]
		byPrototype[i] = -2 * relevances[i] * gap / (1 + gap*gap)
		byRelevance[i] = math.Log1p(gap * gap)
	}
}

// A distance of your own trains like the two built in. Restore must be given it.
func ExampleDistance() {
	ctx := context.Background()
	trained, err := classify.Train(ctx, nil, radios, classify.Options{Distance: Cauchy{}})
	if err != nil {
		log.Fatal(err)
	}
	_, err = classify.Restore(trained.State())
	fmt.Println(err)

	restored, err := classify.Restore(trained.State(), Cauchy{})
	if err != nil {
		log.Fatal(err)
	}
	matches := make([]classify.Match, radios.X.Rows)
	if err := restored.Nearest(ctx, nil, matches, radios.X); err != nil {
		log.Fatal(err)
	}
	fmt.Println(matches[0].Class, matches[5].Class)
	// Output:
	// the classifier uses the distance "cauchy", which this program does not have
	// 0 1
}

func TestTheExampleDistanceHasTheRightGradients(t *testing.T) { classify.CheckGradients(t, Cauchy{}) }
