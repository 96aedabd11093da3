package simulate

import (
	"math/rand/v2"
	"slices"
)

const hdlcFlag = "01111110"

// frame returns the bits of one frame, as 0 and 1.
func (p Protocol) frame(id uint64, random *rand.Rand) []byte {
	bits := appendBits(make([]byte, 0, len(p.Preamble)+p.IDBits+p.DataBits), p.Preamble)
	for i := p.IDBits - 1; i >= 0; i-- {
		bits = append(bits, byte(id>>i&1))
	}
	for range p.DataBits {
		bits = append(bits, byte(random.Uint64()&1))
	}
	return bits
}

func appendBits(bits []byte, text string) []byte {
	for _, digit := range []byte(text) {
		bits = append(bits, digit-'0')
	}
	return bits
}

// run is a stretch at one level, timed in symbols from the first one's start.
type run struct {
	from, to float64
	high     bool
}

type runs []run

func (r *runs) add(high bool, symbols float64) {
	switch last := len(*r) - 1; {
	case symbols == 0:
	case last < 0:
		*r = append(*r, run{0, symbols, high})
	case (*r)[last].high == high:
		(*r)[last].to += symbols
	default:
		*r = append(*r, run{(*r)[last].to, (*r)[last].to + symbols, high})
	}
}

// levels codes a frame and its repeats as two levels.
func (p Protocol) levels(frame []byte) runs {
	if p.Coding == HDLC {
		frame = hdlc(frame, len(p.Preamble))
	}
	lengths := [2]float64{p.ZeroSymbols, p.OneSymbols}
	coded := make(runs, 0, len(frame))
	for repeat := range p.Repeats + 1 {
		if repeat > 0 {
			coded.add(false, p.PauseSymbols)
		}
		for _, bit := range frame {
			switch p.Coding {
			case Manchester:
				coded.add(bit == 1, 1)
				coded.add(bit == 0, 1)
			case PWM:
				coded.add(false, 1)
				coded.add(true, lengths[bit])
			case PPM:
				coded.add(true, 1)
				coded.add(false, lengths[bit])
			default:
				coded.add(bit == 1, 1)
			}
		}
		if p.Coding == PPM {
			coded.add(true, 1) // ends the last gap
		}
	}
	return coded
}

// hdlc stuffs a 0 after five 1s past the preamble, closes the frame, and
// changes level on each 0.
func hdlc(frame []byte, preambleBits int) []byte {
	bits, ones := slices.Clone(frame[:preambleBits]), 0
	for _, bit := range frame[preambleBits:] {
		bits = append(bits, bit)
		if ones = (ones + 1) * int(bit); ones == 5 {
			bits, ones = append(bits, 0), 0
		}
	}
	bits = appendBits(bits, hdlcFlag)
	level := byte(0)
	for i, bit := range bits {
		level ^= 1 - bit
		bits[i] = level
	}
	return bits
}
