package compute

import (
	"math"

	"github.com/rfprint/rfprint/engine/internal/dsp"
)

type neighbour struct {
	distance float64
	row      int
}

func (n neighbour) before(other neighbour) bool {
	return n.distance < other.distance || n.distance == other.distance && uint(n.row) < uint(other.row)
}

// rankings holds the k nearest rows found so far for each of some queries, as heaps
// with the furthest first.
type rankings struct {
	k   int
	all []neighbour
}

func (r *rankings) reset(queries, k int) {
	r.k = k
	for i := range dsp.Resize(&r.all, queries*k) {
		r.all[i] = neighbour{math.Inf(1), -1}
	}
}

// offer reports whether n is among the query's nearest so far. One whose distance is not finite never is.
func (r *rankings) offer(query int, n neighbour) bool {
	heap := r.all[query*r.k:][:r.k]
	if !n.before(heap[0]) || n.distance > math.MaxFloat64 {
		return false
	}
	replaceFurthest(heap, n)
	return true
}

func replaceFurthest(heap []neighbour, n neighbour) {
	at := 0
	for child := 1; child < len(heap); at, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child].before(heap[child+1]) {
			child++
		}
		if !n.before(heap[child]) {
			break
		}
		heap[at] = heap[child]
	}
	heap[at] = n
}

// last returns the distance that a row must match to be among the query's nearest.
func (r *rankings) last(query int) float64 { return r.all[query*r.k].distance }

// writeRows empties the heaps into dst, nearest first.
func (r *rankings) writeRows(dst []int) {
	for from := 0; from < len(r.all); from += r.k {
		for end := from + r.k - 1; end > from; end-- {
			dst[end] = r.all[from].row
			replaceFurthest(r.all[from:end], r.all[end])
		}
		dst[from] = r.all[from].row
	}
}
