package kernels

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/rfprint/rfprint/kernels/cuda"
)

// fill is a kind of test signal.
type fill int

const (
	noise     fill = iota // from -1 to 1
	zeros                 // of both signs
	fullScale             // -1 and 1
	coarse                // a few levels, so that values tie
	notFinite             // noise with NaN and infinities
	fills
)

var fillNames = [...]string{"noise", "zeros", "full scale", "coarse steps", "NaN and infinities"}

// inputs makes the seeded slices of one trial, each beside a guard page.
type inputs struct {
	*rand.Rand
	fill    fill
	memory  *arena
	outputs [][]byte
	onCard  func(context.Context, *cuda.Card) error // what the trial runs, if a GPU has it too
}

func newInputs(memory *arena, f fill, s side, seed int) *inputs {
	memory.side, memory.margins = s, nil
	return &inputs{Rand: rand.New(rand.NewPCG(uint64(seed), uint64(s))), fill: f, memory: memory}
}

func (in *inputs) value() float32 {
	v := 2*in.Float64() - 1
	switch {
	case in.fill == zeros:
		v *= 0
	case in.fill == fullScale:
		v = math.Copysign(1, v)
	case in.fill == coarse:
		v = math.Round(4*v) / 4
	case in.fill == notFinite && in.IntN(24) == 0:
		v = [...]float64{math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1)}[in.IntN(4)]
	}
	return float32(v)
}

func (in *inputs) floats(n int) []float32 {
	x := guarded[float32](in, n)
	for i := range x {
		x[i] = in.value()
	}
	return x
}

func (in *inputs) samples(n int) []complex64 {
	return unsafe.Slice((*complex64)(unsafe.Pointer(unsafe.SliceData(in.floats(2*n)))), n)
}

func (in *inputs) bytes(n int) []byte {
	x := guarded[byte](in, n)
	for i := range x {
		x[i] = byte(min(255, int(128+128*max(-1, min(1, in.value())))))
	}
	return x
}

// guarded returns n values that touch a guard page.
func guarded[T any](in *inputs, n int) []T {
	memory := in.memory.take(n * int(unsafe.Sizeof(*new(T))))
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), n)
}

// output is guarded for results. They hold litter before each run.
func output[T any](in *inputs, n int) []T {
	x := guarded[T](in, n)
	in.outputs = append(in.outputs, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), n*int(unsafe.Sizeof(*new(T)))))
	return x
}

func (in *inputs) resetOutputs() {
	for _, memory := range in.outputs {
		spoil(memory)
	}
}

// litter makes a huge float32 or integer.
const litter = 0x7b

func spoil(memory []byte) {
	for i := range memory {
		memory[i] = litter
	}
}

// side says which end of a slice touches its guard page.
type side int

const (
	guardAfter side = iota
	guardBefore
	staggered // neither: slices start in different cache sets, as a benchmark needs
)

const (
	slotBytes   = 1 << 23
	marginBytes = 128
)

// arena hands out memory that has a guard page on one side and a margin of
// litter on the other.
type arena struct {
	t       testing.TB
	slots   [][]byte
	side    side
	margins [][]byte
}

func newArena(t testing.TB) *arena { return &arena{t: t} }

func (a *arena) take(size int) []byte {
	used := len(a.margins)
	if used == len(a.slots) {
		a.slots = append(a.slots, betweenGuardPages(a.t, slotBytes))
	}
	start := [...]int{guardAfter: slotBytes - size, guardBefore: 0, staggered: 576 * used}[a.side]
	if size == 0 {
		start = marginBytes
	}
	slot := a.slots[used]
	margin := slot[start+size:]
	if a.side == guardAfter {
		margin = slot[start-marginBytes:]
	}
	spoil(margin[:marginBytes])
	a.margins = append(a.margins, margin[:marginBytes])
	return slot[start : start+size]
}

func (a *arena) intact() bool {
	for _, margin := range a.margins {
		if bytes.Count(margin, []byte{litter}) != len(margin) {
			return false
		}
	}
	return true
}

// wide returns x as float64.
func wide[T float32 | int | uint32 | int32 | int16 | byte](x []T) []float64 {
	return each(len(x), func(i int) float64 { return float64(x[i]) })
}

// each returns f(0) to f(n-1).
func each(n int, f func(i int) float64) []float64 {
	all := make([]float64, n)
	for i := range all {
		all[i] = f(i)
	}
	return all
}
