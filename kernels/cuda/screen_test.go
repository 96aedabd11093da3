//go:build gpu

package cuda

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/rfprint/rfprint/internal/lists"
)

// checkScreen compares the screen's bounds with every row's distance. A bound may never
// exceed one, and for ordinary rows it must be close enough to spare their measuring.
func checkScreen(t *testing.T, card *Card, lib *library, all []Neighbour, place func(*lane) points) {
	t.Helper()
	type lead struct {
		least, others float32
		row           int32
	}
	rows := lib.len()
	count, width := len(all)/rows, groups(rows, groupRows)
	leads, marks := make([]lead, count*width), make([]struct{ bias, slack float32 }, count)
	err := card.run(t.Context(), func(l *lane) {
		r := l.newRanking(1, place(l), rows)
		r.screen(lib.kept[0])
		l.download(lists.Bytes(leads), r.leads)
		l.download(lists.Bytes(marks), r.queries.marks)
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, lead := range leads {
		query, group := i/width, i%width
		members := slices.DeleteFunc(slices.Clone(all[query*rows:][:rows]), func(n Neighbour) bool { return n.Row/groupRows != group })
		at := slices.IndexFunc(members, func(n Neighbour) bool { return n.Row == int(lead.row) })
		leader, next := members[at], members[1-min(at, 1)]
		low := float64(marks[query].bias) - float64(marks[query].slack)
		for distance, bound := range map[float64]float64{leader.Distance: float64(lead.least) + low, next.Distance: float64(lead.others) + low} {
			if !(bound <= distance && bound > 0.9999*distance) {
				t.Fatalf("query %d has the bound %v in group %d, for the distance %v", query, bound, group, distance)
			}
		}
	}
}

func TestGPUScreenIsSoundAndTight(t *testing.T) {
	const rows, queries, columns = 2*groupRows + 5, 9, 37
	card, err := Open(0)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	random, all := rand.New(rand.NewPCG(1, 0)), make([]Neighbour, queries*rows)

	x := lists.Map(lists.Sequence((rows+queries)*columns), func(int) float64 { return random.NormFloat64() })
	weights := lists.Map(lists.Sequence(columns), func(int) float64 { return random.Float64() })
	for _, cosine := range []bool{false, true} {
		v := &Vectors{Centre: make([]float64, columns), Gain: slices.Repeat([]float64{1}, columns), Limit: 100, Rows: x[:rows*columns], Weights: weights, Cosine: cosine}
		must(card.Nearest(t.Context(), all, rows, v, x[rows*columns:]))
		s := v.resident.byCard[card]
		checkScreen(t, card, &s.library, all, func(l *lane) points { return s.place(l, l.scratch, l.put(lists.Bytes(x[rows*columns:])), queries) })
		runtime.KeepAlive(v)
	}

	counts := lists.Map(lists.Sequence((rows+queries)*columns), func(int) uint32 { return 1000 + random.Uint32N(100) })
	h := &Histograms{Bins: columns, Counts: counts[:rows*columns]}
	must(card.LeastDivergent(t.Context(), all, rows, h, counts[rows*columns:]))
	s := h.resident.byCard[card]
	checkScreen(t, card, &s.library, all, func(l *lane) points { return s.placeQueries(l, l.put(lists.Bytes(counts[rows*columns:])), queries) })
	runtime.KeepAlive(h)
}
