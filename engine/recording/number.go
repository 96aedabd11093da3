package recording

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
)

// The kinds of number, by the letters of SigMF and NumPy.
const (
	signed   = 'i'
	unsigned = 'u'
	floating = 'f'
)

// number is how one I or Q value is stored. It stands for (stored-zero)/span.
type number struct {
	kind       byte
	bytes      int
	bigEndian  bool
	zero, span float64
}

var (
	uint8Number   = number{kind: unsigned, bytes: 1, zero: 127.5, span: 127.5}
	int8Number    = number{kind: signed, bytes: 1, span: 1 << 7}
	int16Number   = number{kind: signed, bytes: 2, span: 1 << 15}
	float32Number = number{kind: floating, bytes: 4, span: 1}
	float64Number = number{kind: floating, bytes: 8, span: 1}
)

func newNumber(kind byte, bytes int, bigEndian bool) number {
	n := number{kind: kind, bytes: bytes, bigEndian: bigEndian && bytes > 1, span: 1}
	// No converter has 64 bits: such integers are only Python's default type.
	if kind != floating && bytes < 8 {
		n.span = math.Ldexp(1, 8*bytes-1)
		if kind == unsigned {
			n.span -= 0.5
			n.zero = n.span
		}
	}
	return n
}

// evenlySpaced returns n with the nearest span that scales every level to float32
// without rounding. A real signal's own values are counted into bins, and rounding
// would carry some across an edge. Signed spans are powers of two already.
func (n number) evenlySpaced() number {
	if n.kind == unsigned && n.bytes <= 2 {
		const exact = 1 << 23
		n.span = exact / math.Floor(exact/n.span)
	}
	return n
}

func (n number) fullScale() float32 {
	switch {
	case n.span == 1:
		return 0
	case n.zero != 0:
		return float32(n.zero / n.span)
	}
	return float32(1 - 1/n.span)
}

// word returns the bits of the value that b starts with.
func (n *number) word(b []byte) (word uint64) {
	switch n.bytes {
	case 1:
		return uint64(b[0])
	case 2:
		word = uint64(binary.LittleEndian.Uint16(b))
	case 3:
		word = uint64(binary.LittleEndian.Uint16(b)) | uint64(b[2])<<16
	case 4:
		word = uint64(binary.LittleEndian.Uint32(b))
	default:
		word = binary.LittleEndian.Uint64(b)
	}
	if n.bigEndian {
		return bits.ReverseBytes64(word) >> (64 - 8*uint(n.bytes))
	}
	return word
}

func (n *number) signExtend(word uint64) int64 {
	unused := 64 - 8*uint(n.bytes)
	return int64(word<<unused) >> unused
}

// stored returns the value that b starts with, unscaled.
func (n *number) stored(b []byte) float64 {
	switch word := n.word(b); {
	case n.kind == signed:
		return float64(n.signExtend(word))
	case n.kind == unsigned:
		return float64(word)
	case n.bytes == 8:
		return math.Float64frombits(word)
	case n.bytes == 4:
		return float64(math.Float32frombits(uint32(word)))
	default:
		return halfFloat(uint16(word))
	}
}

func halfFloat(word uint16) float64 {
	const infinite = 0x7c00
	magnitude := float64(math.Float32frombits(uint32(word&0x7fff)<<13)) * 0x1p112
	if word&infinite == infinite {
		magnitude = math.Inf(1)
	}
	return math.Copysign(magnitude, float64(int16(word)))
}

// convert scales values that lie back to back.
func (n *number) convert(tier kernels.Tier, dst []float32, src []byte) {
	switch src = src[:len(dst)*n.bytes]; *n {
	case uint8Number:
		tier.ConvertU8(dst, src)
	case int8Number:
		tier.ConvertI8(dst, src)
	case int16Number:
		tier.ConvertI16(dst, src)
	case float32Number:
		copy(lists.Bytes(dst), src)
	default:
		n.gather(dst, 1, src, n.bytes)
	}
}

// gather scales values that lie srcStep bytes apart into every dstStep-th of dst.
func (n *number) gather(dst []float32, dstStep int, src []byte, srcStep int) {
	switch *n {
	case float64Number:
		for d, s := 0, 0; d < len(dst); d, s = d+dstStep, s+srcStep {
			dst[d] = float32(math.Float64frombits(binary.LittleEndian.Uint64(src[s : s+8])))
		}
	case float32Number:
		for d, s := 0, 0; d < len(dst); d, s = d+dstStep, s+srcStep {
			dst[d] = math.Float32frombits(binary.LittleEndian.Uint32(src[s : s+4]))
		}
	default:
		d, s := 0, 0
		if n.kind == signed && n.bytes <= 4 && n.zero == 0 {
			// Shifted to the top of four bytes, every width has the same scale.
			unused := uint(32-8*n.bytes) & 31
			scale, bigEndian := float32(1/n.span)/float32(uint32(1)<<unused), n.bigEndian
			for ; d < len(dst) && s+4 <= len(src); d, s = d+dstStep, s+srcStep {
				word := binary.LittleEndian.Uint32(src[s : s+4])
				if bigEndian {
					word = bits.ReverseBytes32(word) >> unused
				}
				dst[d] = float32(int32(word<<unused)) * scale
			}
		}
		for ; d < len(dst); d, s = d+dstStep, s+srcStep {
			dst[d] = float32((n.stored(src[s:]) - n.zero) / n.span)
		}
	}
}

// append stores a scaled value, rounding and clipping an integer as a converter would.
func (n *number) append(dst []byte, value float32) []byte {
	var word uint64
	switch {
	case n.kind != floating:
		level := math.Round(float64(float64(value)*n.span) + n.zero)
		lowest := n.zero - n.span
		word = uint64(int64(min(max(level, lowest), lowest+float64(uint64(1)<<(8*n.bytes)-1))))
	case n.bytes == 4:
		word = uint64(math.Float32bits(value))
	default:
		word = math.Float64bits(float64(value))
	}
	if n.bigEndian {
		word = bits.ReverseBytes64(word) >> (64 - 8*n.bytes)
	}
	return binary.LittleEndian.AppendUint64(dst, word)[:len(dst)+n.bytes]
}
