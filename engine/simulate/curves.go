package simulate

import (
	"math"
	"sync"
)

// grid is the times of evenly spaced samples.
type grid struct {
	first, step float64
	n           int
}

func (g grid) at(i int) float64 { return g.first + float64(i)*g.step }

// index returns the first sample at or after t, from 0 to n.
func (g grid) index(t float64) int {
	return int(min(max(math.Ceil((t-g.first)/g.step), 0), float64(g.n)))
}

// curve is an even function, tabulated out to where it vanishes.
type curve []float64

const curveSteps = 512

func tabulate(reach int, f func(u float64) float64) curve {
	c := make(curve, reach*curveSteps+1)
	for i := range c {
		c[i] = f(float64(i) / curveSteps)
	}
	return c
}

func (c curve) at(u float64) float64 {
	position := math.Abs(u) * curveSteps
	i := int(position)
	if i >= len(c)-1 {
		return 0
	}
	return c[i] + (position-float64(i))*(c[i+1]-c[i])
}

// hann is a window that falls from 1 at 0 to 0 at 1.
func hann(u float64) float64 { return 0.5 + 0.5*math.Cos(math.Pi*u) }

// circle holds phasors at even steps of a turn.
type circle [1024]complex128

var unitCircle = sync.OnceValue(func() *circle {
	var c circle
	for i := range c {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(c)))
		c[i] = complex(cos, sin)
	}
	return &c
})

// phasor is exp(2πj turns) to within 5e-8, several times faster than Sincos.
func (c *circle) phasor(turns float64) complex128 {
	const steps = int64(len(c))
	position := turns * float64(steps)
	whole := int64(position)
	rest := (position - float64(whole)) * (2 * math.Pi / float64(steps))
	return c[whole&(steps-1)] * complex(1-0.5*rest*rest, rest)
}

func scale(z complex128, gain float64) complex128 { return complex(real(z)*gain, imag(z)*gain) }

func power(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

func amplitude(dB float64) float64 { return math.Pow(10, dB/20) }
