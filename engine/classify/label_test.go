package classify

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
)

func TestLabelGivesTheClassesOfNearest(t *testing.T) {
	fit, held := halves(clouds(1, 5, 120, 19, 0.7))
	x := compute.NewMatrix[float32](held.X.Rows, held.X.Cols)
	for i, v := range held.X.Data {
		x.Data[i] = float32(v)
	}
	missing := float32(math.NaN())
	copy(x.Row(0), slices.Repeat([]float32{missing}, x.Cols))
	x.Row(1)[0], x.Row(2)[1], x.Row(3)[1] = missing, float32(math.Inf(-1)), 1e9
	for _, o := range everyKind() {
		o.Epochs = 2
		c := mustTrain(t, nil, fit, o)
		want := lists.Map(matches(t, c, compute.Widen(new([]float64), x)), func(m Match) int { return m.Class })
		for _, tier := range kernels.Available() {
			m, err := compute.New(tier.String(), 2)
			got := make([]int, x.Rows)
			if err = errors.Join(err, Label(t.Context(), m, c, got, x)); err != nil || !slices.Equal(got, want) {
				t.Errorf("%+v on %v: the classes start %v (%v), want %v", o, tier, got[:7], err, want[:7])
			}
		}
		if Label(t.Context(), nil, c, nil, x) == nil || Label(t.Context(), nil, c, want, compute.NewMatrix[float32](2, 3)) == nil {
			t.Errorf("%+v: too little room, or too few features, gave no error", o)
		}
	}
}
