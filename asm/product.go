package main

import "github.com/rfprint/rfprint/asm/simd"

// panelBytes is the width of a panel. Package kernels describes the layout.
const panelBytes = 64

// product is a matrix product in one type of number.
type product struct {
	bytes   int // of a number
	fetched int // bytes of the upcoming queries that are prefetched for each number of a row
	add     func(v, w simd.Vec) simd.Vec
	mulAdd  func(v, w, sum simd.Vec) simd.Vec
	// uncross takes a row's cross term off a paired sum.
	uncross func(sum, cross simd.Vec) simd.Vec
	// finish gives bytes/4 times fewer float32 results than there are lanes.
	finish func(sum, rowTerm simd.Vec, columnTerms simd.Ptr) simd.Vec
}

var (
	productInt16 = product{
		bytes: 4, fetched: 6, add: simd.Vec.AddInt16, mulAdd: simd.Vec.DotInt16,
		uncross: func(sum, _ simd.Vec) simd.Vec { return sum },
		finish: func(sum, gain simd.Vec, biases simd.Ptr) simd.Vec {
			return gain.MulAdd(biases.Load(), sum.ToFloat())
		},
	}.kernel("productInt16", "int32")

	productFloat32 = product{
		bytes: 4, add: simd.Vec.Add, mulAdd: simd.Vec.MulAdd, uncross: simd.Vec.Sub,
		finish: func(sum, bias simd.Vec, biases simd.Ptr) simd.Vec {
			return sum.Add(bias.Add(biases.Load())).Max(sum.Kernel().Float(0))
		},
	}.kernel("productFloat32", "float32")

	productFloat64 = product{
		bytes: 8, add: simd.Vec.Add64, mulAdd: simd.Vec.MulAdd64, uncross: simd.Vec.Sub64,
		finish: func(sum, bias simd.Vec, biases simd.Ptr) simd.Vec {
			return sum.Add64(bias.Add64(biases.Load())).Narrow64()
		},
	}.kernel("productFloat64", "float64")
)

// tileShape returns the heights of the register tiles, and the panels that one spans.
func tileShape(k *simd.Kernel) (heights []int, panels int) {
	switch k.Target {
	case simd.AVX512:
		return []int{12, 4, 1}, 2
	case simd.AVX2:
		return []int{6, 2, 1}, 1
	case simd.NEON:
		return []int{4, 1}, 1
	}
	return []int{2, 1}, 1
}

func (p product) kernel(name, number string) simd.Func {
	return simd.Func{
		Declaration: name + "(dst []float32, dstStride int, rows []" + number + ", rowStride, count int, panels []" + number + ", depth, triples int, upcoming uintptr)",
		Body: func(k *simd.Kernel) {
			heights, _ := tileShape(k)
			left := k.Int("count")
			for _, height := range heights {
				k.While(left.AtLeast(height), func() {
					p.sweep(k, func() simd.Int { return k.Int("count").Sub(left) }, height)
					left.Advance(-height)
				})
			}
		},
	}
}

// sweep multiplies some rows by every panel. It reads parameters again where it
// needs them, which leaves the registers to the tile.
func (p product) sweep(k *simd.Kernel, top func() simd.Int, height int) {
	_, spanned := tileShape(k)
	resultBytes := k.Bytes * 4 / p.bytes
	panel, end := k.Slice("panels"), k.Slice("panels").Index(k.Len("panels"), p.bytes).Copy()
	dst := k.Slice("dst").Index(top().Mul(k.Int("dstStride")), 4).Copy()
	eachResultRow := func(do func(i int, at simd.Ptr)) {
		at, stride := dst.Copy(), k.Int("dstStride").Times(4)
		for i := range height {
			do(i, at)
			at.Skip(stride)
		}
	}
	k.While(panel.Before(end), func() {
		eachResultRow(func(_ int, at simd.Ptr) {
			for i := range spanned {
				at.At(64 * i).Prefetch()
			}
		})
		stride := k.Int("rowStride").Times(p.bytes)
		t := productTile{product: p, k: k, panel: panel, rows: newRowSet(k, k.Slice("rows").Index(top().Mul(stride), 1), stride, height)}
		t.nextPanel = k.Int("depth").Plus(2).Times(panelBytes)
		t.ahead = k.Pointer("upcoming").Index(top().Mul(k.Int("depth")).Times(p.fetched), 1).Copy()
		t.sum(height, spanned*panelBytes/k.Bytes)
		eachResultRow(func(i int, at simd.Ptr) {
			rowTerm := t.splat(i, 0)
			for j, sum := range t.sums[i] {
				if canPair(k) {
					sum = p.uncross(sum, t.splat(i, 1))
				}
				at.At(j*resultBytes).StoreLow(p.finish(sum, rowTerm, t.column(0, j)), resultBytes)
			}
		})
		panel.Advance(panelBytes)
		for range spanned - 1 {
			panel.Skip(t.nextPanel)
		}
		dst.Advance(len(t.sums[0]) * resultBytes)
	})
}

// canPair reports whether there are registers enough for Winograd's inner product.
func canPair(k *simd.Kernel) bool { return k.Target == simd.AVX512 }

// productTile is a block of sums in registers.
type productTile struct {
	product
	k            *simd.Kernel
	rows         rowSet
	panel, ahead simd.Ptr
	nextPanel    simd.Int
	sums         [][]simd.Vec
}

func (t *productTile) splat(row, step int) simd.Vec {
	at := t.rows.row(row).At(step * t.bytes)
	if t.bytes == 8 {
		return at.Splat64()
	}
	return at.Splat()
}

func (t *productTile) column(step, vector int) simd.Ptr {
	if offset := vector * t.k.Bytes; offset < panelBytes {
		return t.panel.At(step*panelBytes + offset)
	}
	return t.panel.Index(t.nextPanel, 1).At(step * panelBytes)
}

func (t *productTile) columns(step int) []simd.Vec {
	all := make([]simd.Vec, len(t.sums[0]))
	for j := range all {
		all[j] = t.column(step, j).Load()
	}
	return all
}

func (t *productTile) advance(steps int) {
	if t.fetched > 0 && t.k.Target.IsX86() {
		fetch(t.ahead, steps*len(t.sums)*t.fetched)
	}
	t.rows.advance(steps * t.bytes)
	t.panel.Advance(steps * panelBytes)
}

// sum leaves the rows and the panel at the terms that follow their values.
func (t *productTile) sum(height, vectors int) {
	k := t.k
	for i := range height {
		t.sums = append(t.sums, k.Zeros(vectors))
		if canPair(k) {
			for j, sum := range t.sums[i] {
				sum.Set(t.column(0, j).Load())
			}
		}
	}
	t.panel.Advance(panelBytes)
	plain := func() simd.Int { return k.Int("depth") }
	if canPair(k) {
		k.Repeat(k.Int("triples"), func() {
			t.pairedSteps()
			t.plainStep(2)
			t.advance(3)
		})
		plain = func() simd.Int { return k.Int("triples").Times(-3).Add(k.Int("depth")) }
	}
	k.Repeat(plain(), func() {
		t.plainStep(0)
		t.advance(1)
	})
}

func (t *productTile) plainStep(step int) {
	columns := t.columns(step)
	for i, sums := range t.sums {
		value := t.splat(i, step)
		for j, sum := range sums {
			sum.Set(t.mulAdd(value, columns[j], sum))
		}
	}
}

// pairedSteps takes two steps in one multiplication, as (a₀ + b₁)(a₁ + b₀).
func (t *productTile) pairedSteps() {
	b0, b1 := t.columns(0), t.columns(1)
	for i, sums := range t.sums {
		a0, a1 := t.splat(i, 0), t.splat(i, 1)
		for j, sum := range sums {
			sum.Set(t.mulAdd(t.add(a0, b1[j]), t.add(a1, b0[j]), sum))
		}
	}
}
