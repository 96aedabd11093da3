package simulate

// System is one of the chaotic flows of "Specific Emitter Identification Based
// on the Natural Measure", equations 6 to 8.
type System int

// The systems.
const (
	Lorenz System = iota
	Rossler
	Wien
)

func (s System) String() string { return [...]string{"Lorenz", "Rössler", "Wien-type"}[s] }

// step returns the time between samples. The paper gives none: these are fitted
// to its Table 1.
func (s System) step() float64 { return [...]float64{0.04, 0.1, 0.05}[s] }

// warmUpSteps lets an orbit reach its attractor.
const warmUpSteps = 2000

type state struct{ x, y, z float64 }

func (a state) plus(h float64, b state) state { return state{a.x + h*b.x, a.y + h*b.y, a.z + h*b.z} }

func (s System) velocity(p state) state {
	switch s {
	case Lorenz:
		// Equation 6 prints x' = -σy - σx, which decays to the origin.
		return state{10 * (p.y - p.x), 28*p.x - p.y - p.x*p.z, p.x*p.y - 8.0/3*p.z}
	case Rossler:
		return state{-p.y - p.z, p.x + 0.15*p.y, 0.2 + p.z*(p.x-10)}
	default:
		drive := 0.0
		if p.y > 1 {
			drive = 5
		}
		return state{-p.x + 2.5*(p.y-p.z), -p.x + 1.5*p.y - 2.5*p.z, drive - p.z}
	}
}

// Orbit returns n samples of the x, y and z coordinates, by classical
// Runge-Kutta from a random start in the unit cube.
func (s System) Orbit(n int, seed uint64) [3][]float64 {
	random, h := newRandom(seed, orbitStream), s.step()
	p := state{random.Float64(), random.Float64(), random.Float64()}
	orbit := [3][]float64{make([]float64, n), make([]float64, n), make([]float64, n)}
	for i := -warmUpSteps; i < n; i++ {
		k1 := s.velocity(p)
		k2 := s.velocity(p.plus(h/2, k1))
		k3 := s.velocity(p.plus(h/2, k2))
		k4 := s.velocity(p.plus(h, k3))
		p = p.plus(h/6, k1.plus(2, k2).plus(2, k3).plus(1, k4))
		if i >= 0 {
			orbit[0][i], orbit[1][i], orbit[2][i] = p.x, p.y, p.z
		}
	}
	return orbit
}

// Logistic returns n values of the logistic map with r = 4 (equation 1), from a
// random start.
func Logistic(n int, seed uint64) []float64 {
	random := newRandom(seed, orbitStream)
	series, x := make([]float64, n), 0.0
	for i := range series {
		// Rounding can land an orbit on a fixed point, which the real map never does.
		for x == 0 || x == 0.75 {
			x = random.Float64()
		}
		x = 4 * x * (1 - x)
		series[i] = x
	}
	return series
}
