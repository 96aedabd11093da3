package compute

import (
	"math"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
)

// scorer scores some of the stored rows, around a centre of their own.
type scorer[T Element] struct {
	perDistance float64 // see screen
	// score sets w.scored from queries, which start at this place in their block.
	score func(t kernels.Tier, w *workspace, queries Matrix[T], place int)
}

// part is a group with its scorer, which is built at its first use.
type part[T Element] struct {
	group
	scorer func() scorer[T]
	inner  []part[T] // for each crowd
}

func newParts[T Element](groups []group, newScorer func(rows []int) scorer[T]) []part[T] {
	return lists.Map(groups, func(g group) part[T] {
		inner := newParts(lists.Map(g.crowds, func(c crowd) group { return c.group }), newScorer)
		return part[T]{g, sync.OnceValue(func() scorer[T] { return newScorer(g.rows) }), inner}
	})
}

// search finds the nearest stored rows under any distance that a screen can bound.
type search[T Element] struct {
	rows      int
	divide    func() division
	newScorer func(rows []int) scorer[T]
	// between is the float64 formula that defines the distance.
	between func(t kernels.Tier, w *workspace, query []T, row int) float64
	// prepare, if any, sets what the scorers need to know of a block, as nearest's caller has.
	prepare func(t kernels.Tier, w *workspace, queries Matrix[T])

	asked    atomic.Int64 // queries, until the parts are built
	built    sync.Once
	parts    []part[T]
	twin     []int
	gathered sync.Pool // of *Matrix[T]
}

// Dividing a library costs as much as measuring it against some dozens of queries,
// so a large one is divided only once it has been asked more than a few.
const (
	largeLibrary = 1024
	fewQueries   = 16
)

// nearest writes the k nearest rows of each query in a block to dst.
func (s *search[T]) nearest(t kernels.Tier, w *workspace, dst []int, k int, queries Matrix[T]) {
	if s.rows >= largeLibrary && s.asked.Load() <= fewQueries && s.asked.Add(int64(queries.Rows)) <= fewQueries {
		s.measureAll(t, w, dst, k, queries)
		return
	}
	s.built.Do(s.build)
	w.rankings.reset(queries.Rows, k)
	for i := range s.parts {
		s.rankBlock(t, w, &s.parts[i], queries, len(s.parts) == 1)
	}
	w.rankings.writeRows(dst)
}

func (s *search[T]) build() {
	d := s.divide()
	s.parts, s.twin = newParts(d.groups, s.newScorer), d.twin
}

// measureAll is the brute force.
func (s *search[T]) measureAll(t kernels.Tier, w *workspace, dst []int, k int, queries Matrix[T]) {
	w.rankings.reset(queries.Rows, k)
	for q := range queries.Rows {
		for row := range s.rows {
			w.rankings.offer(q, neighbour{s.between(t, w, queries.Row(q), row), row})
		}
	}
	w.rankings.writeRows(dst)
}

// rankBlock leaves distances out of w.rankings where it can, if no other part is searched.
func (s *search[T]) rankBlock(t kernels.Tier, w *workspace, p *part[T], queries Matrix[T], solePart bool) {
	w.visits = w.visits[:0]
	for from := 0; from < queries.Rows; from += kernels.TileRows {
		s.rank(t, w, p, queries.Slice(from, min(from+kernels.TileRows, queries.Rows)), from, solePart)
	}
	if len(w.visits) > 0 {
		s.visitCrowds(t, w, p, queries, solePart)
	}
}

// rank offers the rows of a part that could be among the nearest of some queries.
func (s *search[T]) rank(t kernels.Tier, w *workspace, p *part[T], queries Matrix[T], place int, solePart bool) {
	p.scorer().score(t, w, queries, place)
	width := len(w.scores) / queries.Rows
	fields, limits := dsp.Resize(&w.fields, queries.Rows), dsp.Resize(&w.limits, queries.Rows)
	copy(limits, w.slacks)
	t.Contenders(fields, limits, w.scores, width)
	for q, limit := range limits {
		winner, sole := kernels.SolePlace(fields[q])
		switch {
		case !(limit <= math.MaxFloat32): // the scores say nothing
			if !slices.ContainsFunc(queries.Row(q), func(v T) bool { return v != v }) {
				for _, row := range p.rows {
					s.offer(t, w, place+q, queries.Row(q), row)
				}
			}
		case !sole || w.rankings.k > 1:
			s.offerContenders(t, w, p, q, place+q, queries.Row(q), w.scores[q*width:][:width])
		case !solePart:
			s.offer(t, w, place+q, queries.Row(q), p.rows[winner])
		default: // there is nothing to compare its distance with
			w.rankings.all[place+q] = neighbour{0, p.rows[winner]}
		}
	}
}

// offerContenders takes query q of a tile, which has this place in its block.
// It leaves those of its contenders that are in a crowd to w.visits.
func (s *search[T]) offerContenders(t kernels.Tier, w *workspace, p *part[T], q, place int, query []T, padded []float32) {
	scores, limit, k := padded[:len(p.rows)], float32(math.Inf(1)), w.rankings.k
	if last := w.rankings.last(place); !math.IsInf(last, 1) {
		// One row's distance tells what score would beat the rows of earlier parts.
		anchor := t.FirstAtMost(scores, w.limits[q])
		lead := (last - s.between(t, w, query, p.rows[anchor])) * p.scorer().perDistance * float64(w.gains[q])
		limit = kernels.Limit(kernels.Limit(scores[anchor], w.slacks[q])+float32(lead), 0)
		if t.FirstAtMost(scores, limit) == len(scores) {
			return
		}
	}
	if k > 1 {
		limit = min(limit, kernels.Limit(kthLeastOrMore(t, w, k, padded), w.slacks[q]))
	} else {
		limit = min(limit, w.limits[q])
	}
	from := func(i int) int { return i + t.FirstAtMost(scores[i:], limit) }
	for i, first := from(0), true; i < len(scores); first = false {
		next := from(i + 1)
		c := sort.Search(len(p.crowds), func(c int) bool { return p.crowds[c].end() > i })
		if c < len(p.crowds) && p.crowds[c].from <= i && next < p.crowds[c].end() {
			next = from(p.crowds[c].end())
			w.visits = append(w.visits, visit{place, c, first && next == len(scores)})
		} else {
			s.offer(t, w, place, query, p.rows[i])
		}
		i = next
	}
}

// offer measures a row, and ranks it and its twins.
func (s *search[T]) offer(t kernels.Tier, w *workspace, place int, query []T, row int) {
	distance := s.between(t, w, query, row)
	for w.rankings.offer(place, neighbour{distance, row}) && s.twin[row] > 0 {
		row = s.twin[row]
	}
}

// kthLeastOrMore returns a score that at least k of a padded row are at most. It
// deals the scores out to lanes, since few of the k least will share one.
func kthLeastOrMore(t kernels.Tier, w *workspace, k int, scores []float32) float32 {
	switch {
	case k > len(scores):
		return float32(math.Inf(1))
	case k > kernels.ScoreLanes/2:
		minima := dsp.Resize(&w.minima, min(3*k, len(scores)))
		copy(minima, scores)
		for run := range slices.Chunk(scores, len(minima)) {
			for lane, score := range run {
				minima[lane] = min(minima[lane], score)
			}
		}
		slices.Sort(minima)
		return minima[k-1]
	}
	// An insertion by min and max has no branch to mispredict.
	var least [kernels.ScoreLanes / 2]int32
	for i := range least {
		least[i] = math.MaxInt32
	}
	for _, score := range t.LaneMinima(scores) {
		carried := ordered(int32(math.Float32bits(score)))
		for i, kept := range least[:k] {
			least[i], carried = min(kept, carried), max(kept, carried)
		}
	}
	return math.Float32frombits(uint32(ordered(least[k-1])))
}

// ordered turns the bits of a float32 into an integer in the same order, and back.
func ordered(bits int32) int32 { return bits ^ bits>>31&math.MaxInt32 }
