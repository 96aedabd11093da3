package kernels

import "math"

// angleGrid is the unit of Polar's angles. Its multiples add exactly up to 8.
const angleGrid = 0x1p-21

// polarAhead is how many bytes ahead the assembly of Polar fetches.
const polarAhead = 8192

// Polar sets magnitudes[i] to |x[i]|, in the range of Magnitude, and steps[i] to within 1.5e-6 of
// PhaseStep64(x[i-1], x[i]), where x[-1] is before. The steps are exact
// differences of angles, so their errors do not build up in their sum.
func (t Tier) Polar(magnitudes, steps []float32, x []complex64, before complex64, s *Scratch) {
	magnitudes, steps = first(magnitudes, len(x)), first(steps, len(x))
	angles := s.angles[maxLanes-1:] // the angle of before, and then aligned vectors
	for start := 0; start < len(x); start += Chunk {
		part := run(x, start, Chunk)
		t.polar(magnitudes[start:], angles[1:], part)
		if angles[0] = angles[1]; before != part[0] {
			angles[0] = quickAngle(before)
		}
		doubts := t.wrapSteps(run(steps, start, Chunk), s.doubts[:], angles)
		eachDoubt(s.doubts[:doubts], func(i int) {
			from := before
			if i > 0 {
				from = part[i-1]
			}
			steps[start+i] = float32(PhaseStep64(from, part[i]))
		})
		before = part[len(part)-1]
	}
}

// PhaseStep64 returns the angle of to·conj(from) in float64. Beside a zero sample
// that is 0 or ±π, by the signs of the zeros, as in NumPy.
func PhaseStep64(from, to complex64) float64 {
	a, b := float64(real(from)), float64(imag(from))
	c, d := float64(real(to)), float64(imag(to))
	return math.Atan2(d*a-c*b, c*a+d*b)
}

func polarGo(magnitudes, angles []float32, x []complex64) {
	magnitudeGo(magnitudes, x)
	for i, v := range x {
		angles[i] = quickAngle(v)
	}
}

// quickAngle measures from the nearest diagonal, which spares it the octants of
// angle. Passing through 4 rounds it to angleGrid. The angle of zero is NaN.
func quickAngle(v complex64) float32 {
	across, up := abs32(real(v)), abs32(imag(v))
	q := (up - across) / (up + across)
	fromAxis := arctangent(q) - math.Pi/4
	return timesSign(float32(timesSign(fromAxis, real(v))+(math.Pi/2+4))-4, imag(v))
}

// wrapStepsGo writes the differences of angles, from -π to π. It lists those that
// are NaN, or so near ±π that rounding could have changed their sign.
func wrapStepsGo(steps []float32, doubts []uint32, angles []float32) int {
	doubts = doubts[:0]
	for i := range steps {
		step := angles[i+1] - angles[i]
		switch {
		case step > math.Pi:
			step -= 2 * math.Pi
		case step < -math.Pi:
			step += 2 * math.Pi
		}
		if math.Float32bits(step)&^signBit > math.Float32bits(math.Pi-1e-5) {
			doubts = appendDoubt(doubts, i)
		}
		steps[i] = step
	}
	return len(doubts)
}
