package compute

import (
	"hash/maphash"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
)

// distinctRows lists the rows that equal no earlier row. For every row it also
// gives the next that equals it, or 0.
func distinctRows[T Element](x Matrix[T]) (distinct, twin []int) {
	twin = make([]int, x.Rows)
	seed, latest := maphash.MakeSeed(), make(map[uint64]int, x.Rows)
	for i := range x.Rows {
		row := x.Row(i)
		hash := maphash.Bytes(seed, lists.Bytes(row))
		if before, seen := latest[hash]; seen && slices.Equal(row, x.Row(before)) {
			twin[before] = i
		} else {
			distinct = append(distinct, i)
		}
		latest[hash] = i
	}
	return distinct, twin
}

// division is the stored rows in groups that are screened apart.
type division struct {
	groups []group
	twin   []int // see distinctRows; only the first of equal rows is in a group
}

// divide returns what divides some rows by their points, at its first call.
func divide[T Element](rows Matrix[T], weights []float64, points func() Matrix[float64]) func() division {
	return sync.OnceValue(func() division {
		distinct, twin := distinctRows(rows)
		return division{partition(points(), weights, distinct), twin}
	})
}

// group is rows that share a screen. A screen resolves only a fixed share of its
// radius, so rows that lie much closer form crowds, which are screened again.
type group struct {
	rows   []int
	crowds []crowd // in order
}

// crowd is a run of a group's rows.
type crowd struct {
	group
	from int
}

func (c crowd) end() int { return c.from + len(c.rows) }

// leastCrowd is as few rows as are worth a screen.
const leastCrowd = 3

// Among many columns or many outliers, the widest gap lies beside the farthest row, and
// cuts there would take quadratic time. So deeper cuts than freeCuts take at least an
// eighth of the rows, and go by distance from a middle row, which keeps the outliers together.
const freeCuts = 12

type partitioner struct {
	points  Matrix[float64]
	weights []float64
}

// partition reorders rows, and divides them into groups that are short enough for a screen.
func partition(points Matrix[float64], weights []float64, rows []int) []group {
	p := partitioner{points, weights}
	if len(rows) < kernels.MaxContenders {
		return []group{p.group(rows)}
	}
	along, _ := p.project(rows)
	cut := widestGap(along, rows, len(rows)/3)
	return append(partition(points, weights, rows[:cut]), partition(points, weights, rows[cut:])...)
}

func (p partitioner) group(rows []int) group {
	g := group{rows: rows}
	resolved := min(math.Sqrt(float64(p.points.Cols))/1000, 0.25) // as a share of the squared diameter
	var widest float64
	var split func(from, to, depth int)
	split = func(from, to, depth int) {
		if to-from < leastCrowd {
			return
		}
		along, diameter := p.project(rows[from:to])
		if to-from == len(rows) {
			widest = resolved * diameter
		}
		switch {
		case !(diameter > 0 && diameter <= math.MaxFloat64): // no screen would tell them apart
		case diameter <= widest:
			g.crowds = append(g.crowds, crowd{p.group(rows[from:to]), from})
		default:
			least := 1
			if depth >= freeCuts {
				along, least = p.distancesFrom(rows[(from+to)/2], rows[from:to]), (to-from+7)/8
			}
			cut := from + widestGap(along, rows[from:to], least)
			split(from, cut, depth+1)
			split(cut, to, depth+1)
		}
	}
	split(0, len(rows), 0)
	return g
}

// project returns where rows lie along the line between two far ones, and the squared length of that line.
func (p partitioner) project(rows []int) (along []float64, diameter float64) {
	along = p.distancesFrom(rows[floats.MaxIdx(p.distancesFrom(rows[0], rows))], rows)
	far := floats.MaxIdx(along)
	diameter = along[far]
	floats.Sub(along, p.distancesFrom(rows[far], rows))
	return along, diameter
}

func (p partitioner) distancesFrom(row int, rows []int) []float64 {
	distances, t := make([]float64, len(rows)), defaultMachine().tier
	for i, other := range rows {
		distances[i] = Euclidean.Between(t, p.points.Row(row), p.points.Row(other), p.weights)
	}
	return distances
}

// widestGap sorts rows by along, and returns a cut that leaves at least so many on each
// side. A gap counts by the rows on its shorter side, so that an even cloud is halved.
func widestGap(along []float64, rows []int, least int) int {
	order := make([]int, len(rows))
	floats.Argsort(along, order)
	copy(rows, lists.Map(order, func(place int) int { return rows[place] }))
	cut, widest := len(rows)/2, 0.0
	for i := least; i <= len(rows)-least; i++ {
		if gap := (along[i] - along[i-1]) * float64(min(i, len(rows)-i)); gap > widest {
			cut, widest = i, gap
		}
	}
	return cut
}
