package main

import (
	"math/bits"
	"slices"

	"github.com/rfprint/rfprint/asm/simd"
)

// shortPiece is the length under which pieces share a vector, four lanes each. That takes
// more loads, but spares most of the work at the end of a piece.
const shortPiece = 256

// A rank is the pieces of x that share a vector.
type rank struct {
	k      *simd.Kernel
	width  int      // the lanes of each piece
	first  simd.Int // the number of the first piece
	starts []simd.Ptr
	// whole is where the last vector starts, and live its lanes that are in the piece.
	whole simd.Int
	live  simd.Mask
}

// eachRank calls body for all the pieces. The last rank repeats a piece to fill its vector.
func eachRank(k *simd.Kernel, body func(r rank)) {
	walk := func(width int) {
		length := k.Int("length")
		r := rank{k: k, width: width, first: k.NewInt(0), whole: length.Plus(-1).And(-width)}
		r.live = length.Sub(r.whole).Splat().GreaterInt(k.Table(func(lane int) uint32 { return uint32(lane % width) }))
		k.While(r.first.Less(k.Len("dst")), func() {
			length := k.Int("length")
			start := r.first.Mul(length)
			r.starts = []simd.Ptr{k.Slice("x").Index(start, 4).Copy()}
			for last := k.Len("x").Sub(length); len(r.starts) < k.Lanes/width; {
				start = start.Add(length).Min(last)
				r.starts = append(r.starts, k.Slice("x").Index(start, 4).Copy())
			}
			body(r)
			r.first.Advance(len(r.starts))
		})
	}
	if k.Lanes == 4 {
		walk(4)
		return
	}
	k.IfElse(k.Int("length").AtLeast(shortPiece), func() { walk(k.Lanes) }, func() { walk(4) })
}

// load returns the values of each piece from i + vectors·width on.
func (r rank) load(i simd.Int, vectors int) simd.Vec {
	var places []simd.Ptr
	for _, start := range r.starts {
		places = append(places, start.Index(i, 4).At(4*vectors*r.width))
	}
	return simd.LoadParts(places)
}

// spread gives each piece the value of its given lane.
func (r rank) spread(v simd.Vec, lane int) simd.Vec {
	return v.Permute(func(i int) int { return i&-r.width + lane })
}

// reduce combines the lanes of each piece.
func (r rank) reduce(v simd.Vec, combine func(simd.Vec, simd.Vec) simd.Vec) simd.Vec {
	for distance := r.width / 2; distance >= 1; distance /= 2 {
		v = combine(v, v.Swap(distance))
	}
	return v
}

// store writes the first lane of each piece to its place in a slice.
func (r rank) store(slice string, v simd.Vec) {
	if len(r.starts) > 1 {
		v = v.Permute(func(i int) int { return i * r.width % r.k.Lanes })
	}
	r.k.Slice(slice).Index(r.first, 4).StoreLow(v, 4*len(r.starts))
}

// sumPowers writes the PowerSums of each piece's distances to dst. It takes their
// last vector, and asks for the others in order.
func (r rank) sumPowers(last simd.Vec, distances func(i simd.Int, vectors int) simd.Vec) {
	k, i := r.k, r.k.NewInt(0)
	tail := r.live.Keep(last)
	square := tail.Mul(tail)
	// There are two sets of sums, since each step waits for the last.
	sums, others := []simd.Vec{tail, square, square.Mul(tail), square.Mul(square)}, k.Zeros(4)
	add := func(sums []simd.Vec, d simd.Vec) {
		square := d.Mul(d)
		addTo(sums[0], d)
		addTo(sums[1], square)
		sums[2].Set(square.MulAdd(d, sums[2]))
		sums[3].Set(square.MulAdd(square, sums[3]))
	}
	k.While(i.Less(r.whole.Plus(-r.width)), func() {
		add(sums, distances(i, 0))
		add(others, distances(i, 1))
		i.Advance(2 * r.width)
	})
	k.If(i.Less(r.whole), func() { add(others, distances(i, 0)) })
	for power, other := range others {
		addTo(sums[power], other)
	}
	all := simd.ReduceQuads(sums[0], sums[1], sums[2], sums[3], simd.Vec.Add)
	if len(r.starts) == 1 {
		all = all.ReduceTo(4, simd.Vec.Add)
	}
	k.Slice("dst").Index(r.first.Times(16), 1).StoreLow(all, 16*len(r.starts))
}

var powerSums = simd.Func{
	Declaration: "powerSums(dst []PowerSums, origins, x []float32, length int)",
	Body: func(k *simd.Kernel) {
		eachRank(k, func(r rank) {
			origin := r.spread(r.load(k.Int("length").ShiftRight(1), 0), 0)
			distances := func(i simd.Int, vectors int) simd.Vec { return r.load(i, vectors).Sub(origin) }
			r.store("origins", origin)
			r.sumPowers(distances(r.whole, 0), distances)
		})
	},
}

var phaseSums = simd.Func{
	Declaration: "phaseSums(dst []PowerSums, middles, ends, lows, highs, room, x []float32, length int, coarse, fine float32, upcoming uintptr)",
	Body: func(k *simd.Kernel) {
		upcoming, coarse, fine := k.Pointer("upcoming"), k.Splat("coarse"), k.Splat("fine")
		eachRank(k, func(r rank) {
			room, i, phase := k.Slice("room"), k.NewInt(0), k.Zero()
			phaseAt := func(i simd.Int, vectors int) simd.Ptr {
				return room.Index(i.Times(len(r.starts)), 4).At(vectors * k.Bytes)
			}
			// Each round doubles the steps in a lane's sum, up to those since the vector before.
			earlier := k.Zeros(bits.TrailingZeros(uint(r.width)))
			accumulate := func(i simd.Int, vectors int, steps func(v int) simd.Vec) {
				at, before := phaseAt(i, 0), slices.Clone(earlier)
				k.Weave(vectors, func(v int) {
					sums := steps(v)
					for round := range before {
						sums, before[round] = sums.Add(simd.Slide(before[round], sums, 1<<round, r.width)), sums
					}
					addTo(phase, sums)
					at.At(v * k.Bytes).Store(phase)
				})
				for round, sums := range before {
					earlier[round].Set(sums)
				}
			}
			for _, vectors := range []int{k.Registers / 8, 1} {
				k.While(i.Less(r.whole.Plus(-(vectors-1)*r.width)), func() {
					accumulate(i, vectors, func(v int) simd.Vec {
						upcoming.At(v * k.Bytes).PrefetchFar()
						return r.load(i, v).Sub(coarse)
					})
					upcoming.Advance(vectors * k.Bytes)
					i.Advance(vectors * r.width)
				})
			}
			accumulate(i, 1, func(int) simd.Vec { return r.live.Keep(r.load(i, 0).Sub(coarse)) })
			r.store("ends", r.spread(phase, r.width-1))

			middle := k.Int("length").ShiftRight(1)
			var atMiddle simd.Vec
			if len(r.starts) == 1 {
				atMiddle = phaseAt(middle, 0).Splat()
			} else {
				atMiddle = k.Do(simd.Op{X86: "VPERMILPS b, a, d"}, phaseAt(middle.And(-r.width), 0).Load(), middle.Splat())
			}
			r.store("middles", atMiddle)

			// The fine part of the slope stays apart from the origin, where it would be rounded away.
			places := k.Table(func(lane int) uint32 { return uint32(lane % r.width) }).SubInt(middle.Splat())
			firstRamp, stride := places.ToFloat().Mul(fine), fine.Mul(k.Float(float32(r.width)))
			last := phase.Sub(atMiddle).Sub(r.whole.Splat().ToFloat().MulAdd(fine, firstRamp))
			inOrder := func() func(i simd.Int, vectors int) simd.Vec {
				ramp := firstRamp.Copy()
				return func(i simd.Int, vectors int) simd.Vec {
					d := phaseAt(i, vectors).Load().Sub(atMiddle).Sub(ramp)
					addTo(ramp, stride)
					return d
				}
			}
			k.If(k.Len("lows").AtLeast(1), func() {
				i, distances, low, high := k.NewInt(0), inOrder(), r.live.Keep(last), r.live.Keep(last)
				k.While(i.Less(r.whole), func() {
					d := distances(i, 0)
					low.Set(low.Min(d))
					high.Set(high.Max(d))
					i.Advance(r.width)
				})
				r.store("lows", r.reduce(low, simd.Vec.Min))
				r.store("highs", r.reduce(high, simd.Vec.Max))
			})
			r.sumPowers(last, inOrder())
		})
	},
}
