package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/internal/lists"
)

// normalMAD turns the median size of normal errors into their standard deviation.
const normalMAD = 1.4826

// scatter is how one feature varies, as standard deviations over all devices.
type scatter struct {
	centres []float64 // each device's median
	within  float64   // about a device's centre
	fast    float64   // the part of that which changes from one burst to the next
	stress  float64   // what the stresses or other bits add
	between float64   // of the centres
}

func (l layout) scatterOf(devices [][]example, j int) scatter {
	s := scatter{centres: make([]float64, len(devices))}
	count := 0
	for _, own := range devices {
		count += len(own)
	}
	room := func(int) []float64 { return make([]float64, 0, count) }
	residuals, steps, changes := room(0), room(0), lists.Map(lists.Sequence(len(devices[0][0].copies)-1), room)
	var known []float64
	for d, own := range devices {
		values := column(own, j)
		for i := 1; i < len(values); i++ {
			steps = append(steps, (values[i]-values[i-1])/math.Sqrt2)
		}
		if s.centres[d] = dsp.Median(values); len(values) > 0 {
			known = append(known, s.centres[d])
		}
		if n := float64(len(values)); n > 1 {
			unbias := math.Sqrt(n / (n - 1))
			for _, v := range values {
				residuals = append(residuals, (v-s.centres[d])*unbias)
			}
		}
		for _, e := range own {
			for i := range changes {
				if change := e.copies[1+i][j] - e.values()[j]; !math.IsNaN(change) {
					changes[i] = append(changes[i], change)
				}
			}
		}
	}
	s.within, s.fast = cappedRMS(residuals), typicalSize(steps)
	s.fast = min(s.fast, s.within)
	for _, change := range changes {
		s.stress = math.Hypot(s.stress, typicalSize(change)/math.Sqrt(float64(len(changes))))
	}
	if j < l.traits {
		s.stress = max(s.stress, l.bitEffects[j])
	}
	if len(known) > 1 {
		s.between = stat.StdDev(known, nil)
	}
	for d, centre := range s.centres {
		if math.IsNaN(centre) {
			s.centres[d] = dsp.Quantile(known, 0.5)
		}
	}
	return s
}

// stressed returns the scatter within a device under any reception.
func (s scatter) stressed() float64 { return math.Hypot(s.within, s.stress) }

// typicalSize estimates a standard deviation about zero that no outlier moves. It overwrites x.
func typicalSize(x []float64) float64 {
	for i, v := range x {
		x[i] = math.Abs(v)
	}
	return normalMAD * dsp.Quantile(x, 0.5)
}

// cappedRMS is the root mean square, with no value counted as more than five typical sizes.
func cappedRMS(x []float64) float64 {
	most := 5 * typicalSize(x)
	if most == 0 {
		most = math.Inf(1) // a feature that is mostly one value
	}
	var sum float64
	for _, v := range x {
		sum += min(v, most) * min(v, most)
	}
	return math.Sqrt(sum / float64(max(len(x), 1)))
}

// withoutStrays leaves out the bursts whose traits lie far from their device's
// others: a neighbour's, or one that interference spoiled. A large group of them
// is no accident, and stays.
func withoutStrays(examples []example, devices int, l layout) (kept []example) {
	const far, mostShare = 10, 0.3
	own := byDevice(examples, devices)
	scatters := lists.Map(lists.Sequence(l.traits), func(j int) scatter { return l.scatterOf(own, j) })
	for d := range own {
		usual := slices.DeleteFunc(slices.Clone(own[d]), func(e example) bool {
			for j, s := range scatters {
				if math.Abs(e.values()[j]-s.centres[d]) > far*s.stressed() && s.stressed() > 0 {
					return true
				}
			}
			return false
		})
		if float64(len(usual)) < (1-mostShare)*float64(len(own[d])) {
			usual = own[d]
		}
		kept = append(kept, usual...)
	}
	return kept
}
