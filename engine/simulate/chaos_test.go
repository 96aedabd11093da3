package simulate

import (
	"math"
	"slices"
	"testing"
)

func TestLogisticHasTheArcsineLaw(t *testing.T) {
	series := Logistic(20000, 1)
	slices.Sort(series)
	for _, x := range []float64{0.01, 0.2, 0.5, 0.9} {
		below, _ := slices.BinarySearch(series, x)
		near(t, "share below", float64(below)/20000, 2/math.Pi*math.Asin(math.Sqrt(x)), 0.01)
	}
}

func TestOrbitsStayOnTheirAttractors(t *testing.T) {
	for system, wantPeak := range map[System]float64{Lorenz: 18.5, Rossler: 17.3, Wien: 1.85} {
		a, b := system.Orbit(20000, 1), system.Orbit(20000, 2)
		near(t, system.String()+" peak", slices.Max(a[0]), wantPeak, wantPeak/10)
		if a[0][100] == b[0][100] {
			t.Errorf("%v: two seeds give one orbit", system)
		}
	}
}
