package model

import (
	"math"

	"github.com/rfprint/rfprint/engine/compute"
)

const (
	// driftMargin is how much further than in training a trait may drift later.
	driftMargin = 2
	// leastClockScatter is what a crystal's rate does between a cold day and a warm one.
	leastClockScatter = 2e-5
	// unseenDrift is the least drift, as a share of a trait's spread over the fleet.
	unseenDrift = 0.06
	// loneDrift is the same for a lone device's carrier, as a share of its band:
	// makers choose oscillators by how much error a channel bears.
	loneDrift = 0.0017
	// fewSittings is the number of recordings a device that shows nothing of drift.
	fewSittings = 2
	// farScatters is where a feature's misfit stops growing as a square, so that
	// one wild value does not outweigh all the others.
	farScatters = 4
)

// profile says how typical a fingerprint is of a device. Unlike a classifier,
// it also looks at what all devices have in common, and allows for drift.
type profile struct {
	centres compute.Matrix[float64] // a row for each device
	gains   []float64               // one over each feature's scatter; 0 where it has none
	weights []float64               // 0 for the carrier, which is judged alone
}

func newProfile(scatters []scatter, l layout, sittings int) profile {
	devices := len(scatters[0].centres)
	p := profile{compute.NewMatrix[float64](devices, l.width), make([]float64, l.width), make([]float64, l.width)}
	for j, s := range scatters {
		sd := s.stressed()
		switch {
		case j < l.traits:
			sd = s.drifting(l.keyed, sittings)
			if j == clockColumn && l.keyed {
				sd = max(sd, leastClockScatter)
			} else if j == carrierColumn && devices == 1 {
				sd = max(sd, loneDrift*l.band)
			} else if j == carrierColumn && devices > 2 {
				// The fleet shows where strangers lie, so the room for drift stops short of them.
				sd = min(sd, max(s.stressed(), unseenDrift*s.between))
			}
		case s.within == 0: // one burst a device, or a constant
			sd = max(sd, unseenDrift*s.between)
		}
		for d, centre := range s.centres {
			p.centres.Row(d)[j] = centre
		}
		if sd > 1e-12*math.Abs(s.centres[0]) && sd > 1e-150 {
			// A feature that parts the enrolled devices is likely to part a stranger too.
			apart := s.between * s.between / (s.between*s.between + sd*sd)
			p.gains[j], p.weights[j] = 1/sd, apart+min(0.1, 3/float64(l.width))
		}
	}
	if l.traits > 0 {
		p.weights[carrierColumn] = 0
	}
	return p
}

// drifting returns a trait's scatter on days that training did not see.
func (s scatter) drifting(keyed bool, sittings int) float64 {
	noise := s.fast
	if keyed {
		// A whole burst is measured so finely that what noise cannot explain is the radio's own wander.
		noise = min(noise, s.stress)
	}
	sd := math.Sqrt(noise*noise + driftMargin*driftMargin*(s.within*s.within-noise*noise) + s.stress*s.stress)
	// Parts that leave the factory far apart also move far with the weather.
	unseen := unseenDrift * s.between
	switch {
	case sittings > fewSittings:
		return max(sd, min(unseen, 4*s.within))
	case keyed:
		return max(sd, unseen, 3*s.stressed())
	}
	return max(sd, unseen)
}

// carrier returns how many scatters a fingerprint's carrier is from a device's.
func (p *profile) carrier(x []float64, device int) float64 {
	if math.IsNaN(x[carrierColumn]) {
		return math.Inf(1)
	}
	return math.Abs(math.Remainder(x[carrierColumn]-p.centres.Row(device)[carrierColumn], 2*math.Pi)) * p.gains[carrierColumn]
}

// misfit returns the root mean square of some columns' distances, in scatters.
func (p *profile) misfit(row []float64, device, from, to int) float64 {
	var sum, weights float64
	x := row[from:to]
	centres, gains, shares := p.centres.Row(device)[from:][:len(x)], p.gains[from:][:len(x)], p.weights[from:][:len(x)]
	for j, v := range x {
		z, weight := (v-centres[j])*gains[j], shares[j]
		if z*z <= farScatters*farScatters {
			sum, weights = sum+weight*z*z, weights+weight
		} else if !math.IsNaN(z) {
			sum, weights = sum+weight*farScatters*(2*min(math.Abs(z), 1e15)-farScatters), weights+weight
		}
	}
	return math.Sqrt(sum / max(weights, 1e-300))
}

// normalMisfit returns the misfit that normal errors exceed once in 200 times,
// by Wilson and Hilferty's approximation.
func (p *profile) normalMisfit(from, to int) float64 {
	var sum, squares float64
	for _, weight := range p.weights[from:to] {
		sum, squares = sum+weight, squares+weight*weight
	}
	if sum == 0 {
		return 1
	}
	spread := 2 * squares / (9 * sum * sum)
	return math.Pow(1-spread+2.58*math.Sqrt(spread), 1.5)
}
