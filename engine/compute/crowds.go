package compute

import (
	"cmp"
	"slices"

	"github.com/rfprint/rfprint/kernels"
)

// visit is a crowd that may hold a query's nearest rows. If sole, no other row of the part can be one.
type visit struct {
	query, crowd int
	sole         bool
}

// errand is the same for visits that can be made together.
func (v visit) errand() int {
	if v.sole {
		return 2*v.crowd + 1
	}
	return 2 * v.crowd
}

// visitCrowds searches each crowd for the queries of w.visits that it concerns.
func (s *search[T]) visitCrowds(t kernels.Tier, w *workspace, p *part[T], queries Matrix[T], solePart bool) {
	inner := workspaces.Get().(*workspace)
	defer workspaces.Put(inner)
	gathered, pooled := s.gathered.Get().(*Matrix[T])
	if !pooled {
		gathered = &Matrix[T]{Cols: queries.Cols}
	}
	defer s.gathered.Put(gathered)

	slices.SortFunc(w.visits, func(a, b visit) int { return cmp.Compare(a.errand(), b.errand()) })
	for left := w.visits; len(left) > 0; left = left[gathered.Rows:] {
		*gathered = gathered.Slice(0, 0)
		for _, v := range left {
			if v.errand() != left[0].errand() {
				break
			}
			gathered.Append(queries.Row(v.query))
		}
		if s.prepare != nil {
			s.prepare(t, inner, *gathered)
		}
		k := w.rankings.k
		inner.rankings.reset(gathered.Rows, k)
		s.rankBlock(t, inner, &p.inner[left[0].crowd], *gathered, solePart && left[0].sole)
		for i, found := range inner.rankings.all {
			w.rankings.offer(left[i/k].query, found)
		}
	}
}
