package simd

import (
	"fmt"
	"math"
	"slices"
)

// poolRow is the number of words in a row of the pool. The linker aligns data
// to 32 bytes at most.
const poolRow = 8

// pool holds the constants of one file.
type pool struct{ words []uint32 }

// place returns the offset of words in the pool, and adds them if they are new.
func (p *pool) place(words []uint32) int {
	for i := 0; i+len(words) <= len(p.words); i += poolRow {
		if slices.Equal(p.words[i:i+len(words)], words) {
			return 4 * i
		}
	}
	start := len(p.words)
	for len(p.words) == start || len(p.words)%poolRow != 0 {
		p.words = append(p.words, words...)
	}
	return 4 * start
}

func pair(words []uint32) uint64 { return uint64(words[1])<<32 | uint64(words[0]) }

// Table returns a constant with the given bits in each lane. A constant takes
// no register, and is read again at each use; Copy holds one in a register.
func (k *Kernel) Table(lane func(i int) uint32) Vec {
	words := make([]uint32, k.Lanes)
	for i := range words {
		words[i] = lane(i)
	}
	return Vec{k: k, constant: words}
}

// ByteTable is Table, byte by byte.
func (k *Kernel) ByteTable(at func(i int) byte) Vec {
	return k.Table(func(i int) uint32 {
		return uint32(at(4*i)) | uint32(at(4*i+1))<<8 | uint32(at(4*i+2))<<16 | uint32(at(4*i+3))<<24
	})
}

// Bits returns a constant with the same bits in every lane.
func (k *Kernel) Bits(bits uint32) Vec { return k.Table(func(int) uint32 { return bits }) }

// Float returns a constant with x in every lane.
func (k *Kernel) Float(x float32) Vec { return k.Bits(math.Float32bits(x)) }

// Float64 returns a constant with x in every pair of lanes.
func (k *Kernel) Float64(x float64) Vec {
	return k.Table(func(i int) uint32 { return uint32(math.Float64bits(x) >> (i % 2 * 32)) })
}

// Iota returns the constant integers 0, 1, 2...
func (k *Kernel) Iota() Vec { return k.Table(func(i int) uint32 { return uint32(i) }) }

// Zero returns a new register of zeros.
func (k *Kernel) Zero() Vec {
	return k.Do(Op{X86: "VXORPS d.x, d.x, d.x", NEON: "VEOR d.B16, d.B16, d.B16", WASM: "V128Const $0, $0"})
}

// Zeros returns n new registers of zeros.
func (k *Kernel) Zeros(n int) []Vec {
	all := make([]Vec, n)
	for i := range all {
		all[i] = k.Zero()
	}
	return all
}

// heldConstants are those that a kernel loads once, at its start.
type heldConstants struct {
	room  int
	words [][]uint32
	loads []*step
}

// HoldConstants keeps the next n different constants in registers for the whole kernel.
func (k *Kernel) HoldConstants(n int) { k.held.room = n }

func (k *Kernel) loadConstant(words []uint32) Vec {
	held := &k.held
	if i := slices.IndexFunc(held.words, func(w []uint32) bool { return slices.Equal(w, words) }); i >= 0 {
		return Vec{k: k, reg: held.loads[i].result}
	}
	v := k.readConstant(words)
	if held.room > 0 {
		held.room, held.words, held.loads = held.room-1, append(held.words, words), append(held.loads, k.last())
		k.steps = k.steps[:len(k.steps)-1]
	}
	return v
}

func (k *Kernel) readConstant(words []uint32) Vec {
	switch {
	case k.Target == WASM:
		return k.Do(Op{WASM: fmt.Sprintf("V128Const $%d, $%d", int64(pair(words)), int64(pair(words[2:])))})
	case k.Target == AVX512 && slices.Min(words) == slices.Max(words):
		return k.poolBase.At(k.pool.place(words[:poolRow])).Splat()
	}
	return k.poolBase.At(k.pool.place(words)).Load()
}
