package simulate

import (
	"math"
	"slices"
	"sync"
)

// message is one burst's symbols as an ideal baseband signal of unit power.
// Its times are in symbols from the first one's start.
type message struct {
	keyed    runs // when the amplifier is on
	modulate func(dst []complex128, times grid)
}

func (p Protocol) message(frame []byte, radio Radio, symbolRateHz float64) message {
	repeated := func() []byte { return slices.Repeat(frame, p.Repeats+1) }
	switch p.Modulation {
	case FSK:
		deviationHz := p.DeviationHz * (1 + radio.DeviationPercent/100)
		return fskMessage(p.levels(frame), deviationHz/symbolRateHz, p.BT*(1+radio.ShapingPercent/100))
	case QPSK:
		return qpskMessage(constellation(repeated(), 1))
	case OFDM:
		return ofdmMessage(constellation(repeated(), subcarriers))
	case Chirp:
		return chirpMessage(repeated(), len(p.Preamble)/chirpBits)
	default:
		pulses := slices.DeleteFunc(p.levels(frame), func(r run) bool { return !r.high })
		return message{pulses, bareCarrier}
	}
}

func bareCarrier(dst []complex128, _ grid) {
	for i := range dst {
		dst[i] = 1
	}
}

const cornerReach = 5

// roundedCorner is what a Gaussian filter of unit deviation adds to max(u, 0).
var roundedCorner = sync.OnceValue(func() curve {
	return tabulate(cornerReach, func(u float64) float64 {
		return math.Exp(-u*u/2)/math.Sqrt(2*math.Pi) - u*math.Erfc(u/math.Sqrt2)/2
	})
})

// fskMessage integrates the frequency exactly, so that edges fall between
// samples: the phase is a line through each run, rounded at each change of tone.
func fskMessage(levels runs, turnsPerSymbol, bt float64) message {
	end := levels[len(levels)-1].to
	sigma := math.Sqrt(math.Ln2) / (2 * math.Pi * bt)
	return message{runs{{0, end, true}}, func(dst []complex128, times grid) {
		clear(dst)
		corner, turns, slope := roundedCorner(), 0.0, 0.0
		for k, r := range levels {
			previous := slope
			if slope = -turnsPerSymbol; r.high {
				slope = turnsPerSymbol
			}
			last := times.index(r.to)
			if k == len(levels)-1 {
				last = times.n // the last tone is held while the power dies away
			}
			for i := times.index(r.from); i < last; i++ {
				dst[i] += complex(turns+slope*(times.at(i)-r.from), 0)
			}
			for i, last := times.index(r.from-cornerReach*sigma), times.index(r.from+cornerReach*sigma); i < last; i++ {
				dst[i] += complex((slope-previous)*sigma*corner.at((times.at(i)-r.from)/sigma), 0)
			}
			turns += slope * (r.to - r.from)
		}
		circle := unitCircle()
		for i, turns := range dst {
			dst[i] = circle.phasor(real(turns))
		}
	}}
}

// constellation maps pairs of bits to QPSK points, padded to a multiple of group.
func constellation(bits []byte, group int) []complex128 {
	points := make([]complex128, (len(bits)+2*group-1)/(2*group)*group)
	level := func(i int) float64 { return (2*float64(bits[i%len(bits)]) - 1) / math.Sqrt2 }
	for i := range points {
		points[i] = complex(level(2*i), level(2*i+1))
	}
	return points
}

const (
	rollOff    = 0.35
	pulseReach = 6
)

var rootRaisedCosine = sync.OnceValue(func() curve {
	return tabulate(pulseReach, func(u float64) float64 {
		u += 1e-7 // steps around the formula's removable poles
		v := 4 * rollOff * u
		return (math.Sin(math.Pi*u*(1-rollOff)) + v*math.Cos(math.Pi*u*(1+rollOff))) / (math.Pi * u * (1 - v*v))
	})
})

func qpskMessage(points []complex128) message {
	return message{runs{{0, float64(len(points)), true}}, func(dst []complex128, times grid) {
		clear(dst)
		pulse := rootRaisedCosine()
		for k, point := range points {
			middle := float64(k) + 0.5
			for i, last := times.index(middle-pulseReach), times.index(middle+pulseReach); i < last; i++ {
				dst[i] += scale(point, pulse.at(times.at(i)-middle))
			}
		}
	}}
}

const (
	subcarriers  = 52
	cyclicPrefix = 0.25
)

func ofdmMessage(points []complex128) message {
	symbols := len(points) / subcarriers
	return message{runs{{0, float64(symbols), true}}, func(dst []complex128, times grid) {
		clear(dst)
		circle := unitCircle()
		for k := range symbols {
			symbol := points[k*subcarriers:][:subcarriers]
			for i, last := times.index(float64(k)), times.index(float64(k+1)); i < last; i++ {
				up := circle.phasor((times.at(i)-float64(k))*(1+cyclicPrefix) - cyclicPrefix)
				down := complex(real(up), -imag(up))
				var above, below complex128 // by Horner's rule, leaving the middle subcarrier empty
				for c := 0; c < subcarriers; c += 2 {
					above, below = (above+symbol[c])*up, (below+symbol[c+1])*down
				}
				dst[i] = scale(above+below, 1/math.Sqrt(subcarriers))
			}
		}
	}}
}

const (
	chirpBits = 7
	chips     = 1 << chirpBits
)

// sweep is one chirp: length symbols long, and shifted by some chips.
type sweep struct{ shift, direction, length float64 }

func chirpMessage(bits []byte, preambleSweeps int) message {
	var sweeps []sweep
	for symbol := range slices.Chunk(bits, chirpBits) {
		shift := 0.0
		for _, bit := range symbol {
			shift = 2*shift + float64(bit)
		}
		sweeps = append(sweeps, sweep{shift, 1, 1})
	}
	end := float64(len(sweeps)) + 2.25
	sweeps = slices.Insert(sweeps, preambleSweeps, sweep{0, -1, 1}, sweep{0, -1, 1}, sweep{0, -1, 0.25})
	return message{runs{{0, end, true}}, func(dst []complex128, times grid) {
		bareCarrier(dst, times)
		circle, from := unitCircle(), 0.0
		for _, s := range sweeps {
			for i, last := times.index(from), times.index(from+s.length); i < last; i++ {
				chip := (times.at(i) - from) * chips
				turns := chip*((chip/2+s.shift)/chips-0.5) - max(0, chip+s.shift-chips)
				dst[i] = circle.phasor(s.direction * turns)
			}
			from += s.length
		}
	}}
}
