package kernels

import (
	"math"
	"unsafe"
)

// A product multiplies Rows by Panels, a tile of sums at a time.
//
// On AVX-512 it can take the first two of every three steps by Winograd's inner
// product, a₀b₀ + a₁b₁ = (a₀ + b₁)(a₁ + b₀) - a₀a₁ - b₀b₁, which trades a
// multiplication for additions. The cross terms a₀a₁ and b₀b₁ are summed when the
// operands are set. That pays only where additions have units of their own.

// Int16Pair is two int16 values of a vector: those at i and at i + PairDepth.
type Int16Pair = int32

// Number is a type that a product runs in.
type Number interface{ Int16Pair | float32 | float64 }

// PairDepth returns how many pairs hold n values.
func PairDepth(n int) int { return (n + 1) / 2 }

// Pairs appends the pairs that hold values to dst.
func Pairs(dst []Int16Pair, values []int16) []Int16Pair {
	depth := PairDepth(len(values))
	for i, high := range values[depth:] {
		dst = append(dst, pairOf(values[i], high))
	}
	if len(values)%2 == 1 {
		dst = append(dst, pairOf(values[depth-1], 0))
	}
	return dst
}

func pairOf(low, high int16) Int16Pair { return int32(high)<<16 | int32(uint16(low)) }

// FloatTerm returns the term of a product of pairs, which is a float32.
func FloatTerm(x float32) Int16Pair { return int32(math.Float32bits(x)) }

// Rows is the left side of a product. A row holds its values, its term, and its
// cross term.
type Rows[T Number] struct {
	count, depth, stride int
	data                 []T
	upcoming             uintptr // see Vectors
}

// Reset makes room for count rows of depth values, each of which must then be set.
func (r *Rows[T]) Reset(count, depth int) {
	r.count, r.depth, r.stride = count, depth, Padded(depth+2)
	r.upcoming = addressOf(regrow(&r.data, count*r.stride))
}

// Set writes row i.
func (r *Rows[T]) Set(i int, values []T, term T) {
	row := r.data[i*r.stride:]
	copy(row, first(values, r.depth))
	row[r.depth], row[r.depth+1] = term, crossTerm(row[:r.depth])
}

// Slice returns the rows from up to to, sharing their memory.
func (r Rows[T]) Slice(from, to int) Rows[T] {
	r.count, r.data = to-from, r.data[from*r.stride:to*r.stride]
	return r
}

// A panel is as wide as the widest vector, and a tile spans up to two.
const (
	panelBytes = 64
	tilePanels = 2
)

// Panels is the right side of a product. A panel has one line for its columns'
// negated cross terms, one for each step, and one for their terms.
type Panels[T Number] struct {
	count, depth int
	data         []T
}

func panelWidth[T Number]() int { return panelBytes / int(unsafe.Sizeof(T(0))) }

// ProductWidth returns the number of results in a row of a product with so many
// columns: they are padded to whole tiles.
func ProductWidth(columns int) int {
	const run = tilePanels * panelBytes / 4
	return (columns + run - 1) &^ (run - 1)
}

// Reset makes room for count columns of depth values. Those that pad them are
// zero, with the given term.
func (p *Panels[T]) Reset(count, depth int, paddingTerm T) {
	p.count, p.depth = ProductWidth(count), depth
	regrow(&p.data, p.count*(depth+2))
	for j := count; j < p.count; j++ {
		column, width := p.column(j), panelWidth[T]()
		for line := range depth + 1 {
			column[line*width] = 0
		}
		column[(depth+1)*width] = paddingTerm
	}
}

func (p *Panels[T]) column(j int) []T {
	width := panelWidth[T]()
	return p.data[j/width*width*(p.depth+2)+j%width:]
}

// Set writes column j.
func (p *Panels[T]) Set(j int, values []T, term T) {
	column, width := p.column(j), panelWidth[T]()
	values = first(values, p.depth)
	for i, v := range values {
		column[(i+1)*width] = v
	}
	column[0], column[(p.depth+1)*width] = -crossTerm(values), term
}

// Slice returns the columns from up to to, which are multiples of ProductWidth(1).
func (p Panels[T]) Slice(from, to int) Panels[T] {
	p.count, p.data = to-from, p.data[from*(p.depth+2):to*(p.depth+2)]
	return p
}

func tripleCount(depth int) int {
	if !spareAdders() {
		return 0
	}
	return depth / 3
}

func crossTerm[T Number](values []T) T {
	var pairs int32
	var floats float64
	isPair := T(1)/2 == 0
	for i := range tripleCount(len(values)) {
		if a, b := values[3*i], values[3*i+1]; isPair {
			pairs += dotOfPairs(int32(a), int32(b))
		} else {
			floats += float64(a) * float64(b)
		}
	}
	return T(pairs) + T(floats)
}

func dotOfPairs(a, b Int16Pair) int32 { return int32(int16(a))*int32(int16(b)) + (a>>16)*(b>>16) }

// ProductInt16 writes rowTerm·columnTerm + Σ row·column to dst, whose rows start
// stride apart, plus a constant for each row of at most half its squared norm.
// A value of a row plus a value of a column must fit in int16.
func (t Tier) ProductInt16(dst []float32, stride int, rows Rows[Int16Pair], columns Panels[Int16Pair]) {
	multiply(t, Tier.productInt16, dst, stride, rows, columns)
}

// ProductFloat32 writes max(0, rowTerm + columnTerm + Σ row·column) to dst. Its
// rounding is that of a sum as large as both squared norms.
func (t Tier) ProductFloat32(dst []float32, stride int, rows Rows[float32], columns Panels[float32]) {
	multiply(t, Tier.productFloat32, dst, stride, rows, columns)
}

// ProductFloat64 writes rowTerm + columnTerm + Σ row·column to dst.
func (t Tier) ProductFloat64(dst []float32, stride int, rows Rows[float64], columns Panels[float64]) {
	multiply(t, Tier.productFloat64, dst, stride, rows, columns)
}

// TileRows is a number of rows that every tier's tallest tile divides.
const TileRows = 12

func multiply[T Number](t Tier, kernel func(Tier, []float32, int, []T, int, int, []T, int, int, uintptr), dst []float32, stride int, rows Rows[T], columns Panels[T]) {
	if rows.depth != columns.depth {
		panic("kernels: the sides of a product differ in depth")
	}
	for i := 0; i < rows.count; i += TileRows {
		count := min(TileRows, rows.count-i)
		results := first(dst[i*stride:], (count-1)*stride+columns.count)
		kernel(t, results, stride, rows.data[i*rows.stride:], rows.stride, count, columns.data, rows.depth, tripleCount(rows.depth), rows.upcoming)
	}
}

// eachPanel calls do with the results, values and term of each row, and with the
// lines of each panel that follow the cross terms.
func eachPanel[T Number](dst []float32, dstStride int, rows []T, rowStride, count int, panels []T, depth int, do func(dst []float32, row []T, term T, lines []T)) {
	width := panelWidth[T]()
	for i := range count {
		row := rows[i*rowStride:]
		for j := 0; j*(depth+2) < len(panels); j += width {
			do(dst[i*dstStride+j:][:width], row[:depth], row[depth], panels[j*(depth+2)+width:])
		}
	}
}

func productInt16Go(dst []float32, dstStride int, rows []int32, rowStride, count int, panels []int32, depth, _ int, _ uintptr) {
	eachPanel(dst, dstStride, rows, rowStride, count, panels, depth, func(dst []float32, row []int32, gain int32, lines []int32) {
		for j := range dst {
			var sum int32
			for i, v := range row {
				sum += dotOfPairs(v, lines[i*len(dst)+j])
			}
			dst[j] = math.Float32frombits(uint32(gain))*math.Float32frombits(uint32(lines[depth*len(dst)+j])) + float32(sum)
		}
	})
}

func productFloat32Go(dst []float32, dstStride int, rows []float32, rowStride, count int, panels []float32, depth, _ int, _ uintptr) {
	eachPanel(dst, dstStride, rows, rowStride, count, panels, depth, func(dst, row []float32, term float32, lines []float32) {
		for j := range dst {
			dst[j] = max(0, term+columnSum(row, lines[j:], len(dst)))
		}
	})
}

func productFloat64Go(dst []float32, dstStride int, rows []float64, rowStride, count int, panels []float64, depth, _ int, _ uintptr) {
	eachPanel(dst, dstStride, rows, rowStride, count, panels, depth, func(dst []float32, row []float64, term float64, lines []float64) {
		for j := range dst {
			dst[j] = float32(term + columnSum(row, lines[j:], len(dst)))
		}
	})
}

// columnSum returns Σ row·column plus the column's term.
func columnSum[T float32 | float64](row, column []T, width int) T {
	var sum T
	for i, v := range row {
		sum += v * column[i*width]
	}
	return sum + column[len(row)*width]
}
