package compute

import (
	"hash/maphash"
	"math"
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/kernels"
)

// distinctRows lists the rows that equal no earlier row. For every row it also
// gives the next that equals it, or 0.
func distinctRows[T Element](x Matrix[T]) (distinct, twin []int) {
	twin = make([]int, x.Rows)
	seed, latest := maphash.MakeSeed(), make(map[uint64]int, x.Rows)
	for i := range x.Rows {
		row := x.Row(i)
		hash := maphash.Bytes(seed, unsafe.Slice((*byte)(unsafe.Pointer(&row[0])), len(row)*int(unsafe.Sizeof(row[0]))))
		if before, seen := latest[hash]; seen && slices.Equal(row, x.Row(before)) {
			twin[before] = i
		} else {
			distinct = append(distinct, i)
		}
		latest[hash] = i
	}
	return distinct, twin
}

// Under this many rows a part is not halved: a screen would cost more than it spares.
const leastHalved = 128

// partitioner divides rows into parts that are screened apart. A screen resolves
// a fixed share of its radius, so far clusters need a centre each.
type partitioner struct {
	points  Matrix[float64]
	weights []float64
	widest  float64 // the squared diameter within which a screen tells neighbours apart
}

func partition(points Matrix[float64], weights []float64, rows []int) [][]int {
	if len(rows) < leastHalved {
		return [][]int{rows}
	}
	p := partitioner{points: points, weights: weights}
	p.widest = 1000 * p.spacing(rows) / math.Sqrt(float64(points.Cols))
	return p.halve(rows)
}

func (p *partitioner) distancesFrom(row int, rows []int) []float64 {
	distances, t := make([]float64, len(rows)), defaultMachine().tier
	for i, other := range rows {
		distances[i] = Euclidean.Between(t, p.points.Row(row), p.points.Row(other), p.weights)
	}
	return distances
}

// crowd is how many rows may be too close for a screen: they are cheap to measure.
const crowd = 16

// spacing returns the usual squared distance within which a row has a crowd.
func (p *partitioner) spacing(rows []int) float64 {
	var gaps [9]float64
	for i := range gaps {
		var nearest rankings
		nearest.reset(1, crowd)
		for _, d := range p.distancesFrom(rows[i*len(rows)/len(gaps)], rows) {
			nearest.offer(0, neighbour{distance: d})
		}
		gaps[i] = nearest.last(0)
	}
	slices.Sort(gaps[:])
	return gaps[len(gaps)/3]
}

// halve cuts rows across the line between two far ones, until the parts are tight
// and short enough. It takes the widest gap that leaves a quarter on each side.
func (p *partitioner) halve(rows []int) [][]int {
	if len(rows) < leastHalved {
		return [][]int{rows}
	}
	along := p.distancesFrom(rows[floats.MaxIdx(p.distancesFrom(rows[0], rows))], rows)
	far := floats.MaxIdx(along)
	if along[far] <= p.widest && len(rows) <= kernels.MaxContenders {
		return [][]int{rows}
	}
	floats.Sub(along, p.distancesFrom(rows[far], rows))
	order := make([]int, len(rows))
	floats.Argsort(along, order)
	for i, place := range order {
		order[i] = rows[place]
	}
	cut := len(rows) / 2
	for i := len(rows) / 4; i <= len(rows)*3/4; i++ {
		if along[i]-along[i-1] > along[cut]-along[cut-1] {
			cut = i
		}
	}
	return append(p.halve(order[:cut]), p.halve(order[cut:])...)
}
