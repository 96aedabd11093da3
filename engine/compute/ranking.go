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

// rankings holds the k nearest rows found so far for each of some queries.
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
	list := r.all[query*r.k:][:r.k]
	at := len(list) - 1
	if !n.before(list[at]) || n.distance > math.MaxFloat64 {
		return false
	}
	for ; at > 0 && n.before(list[at-1]); at-- {
		list[at] = list[at-1]
	}
	list[at] = n
	return true
}

// last returns the distance that a row must match to be among the query's nearest.
func (r *rankings) last(query int) float64 { return r.all[(query+1)*r.k-1].distance }

func (r *rankings) writeRows(dst []int) {
	for i, n := range r.all {
		dst[i] = n.row
	}
}
