package kernels

import "encoding/binary"

// ConvertU8 sets dst[i] to (src[i]-127.5)/127.5, correctly rounded. It is exact.
func (t Tier) ConvertU8(dst []float32, src []byte) {
	dst = first(dst, len(src))
	for i := 0; i < len(dst); i += maxRun {
		t.convertU8(run(dst, i, maxRun), src[i:])
	}
}

// ConvertI8 sets dst[i] to int8(src[i])/128. It is exact.
func (t Tier) ConvertI8(dst []float32, src []byte) {
	dst = first(dst, len(src))
	for i := 0; i < len(dst); i += maxRun {
		t.convertI8(run(dst, i, maxRun), src[i:])
	}
}

// ConvertI16 sets dst[i] to v/32768, where v is the i-th little-endian int16 of
// src. It is exact.
func (t Tier) ConvertI16(dst []float32, src []byte) {
	dst = first(dst, len(src)/2)
	for i := 0; i < len(dst); i += maxRun {
		t.convertI16(run(dst, i, maxRun), src[2*i:])
	}
}

func convertU8Go(dst []float32, src []byte) {
	for i, v := range src[:len(dst)] {
		dst[i] = (float32(v) - 127.5) / 127.5
	}
}

func convertI8Go(dst []float32, src []byte) {
	for i, v := range src[:len(dst)] {
		dst[i] = float32(int8(v)) / 128
	}
}

func convertI16Go(dst []float32, src []byte) {
	for i := range dst {
		dst[i] = float32(int16(binary.LittleEndian.Uint16(src[2*i:]))) / 32768
	}
}
