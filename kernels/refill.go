package kernels

import (
	"math"
	"unsafe"
)

// A stored histogram has the total n, and z empty bins with the mask Z. A query has
// m, y and Y. With a count of 1 in every empty bin, their frequencies are P and Q,
// and r is any centre. The divergence fills the stored side with f = min(1, n/m)
// instead, and the query with min(1, m/n). With M = n + z·f and s = (1 - f)/M, it is
//
//	(1 + z·s)·D(P‖Q) + ⟨P, Y⟩·ln max(1, n/m) + s·⟨Z, ln((n + z)·Q)⟩
//	+ z·f·ln(f)/M + ln((1 + z·s)·(m + y·min(1, m/n))/(m + y))

// RefilledRows describes stored histograms. Each slice has the same Padded length.
type RefilledRows struct {
	Totals, Empties []float32
	Divergences     []float32 // D(P‖r)
	GapLogs         []float32 // ⟨Z, ln((n + z)·r)⟩/n
}

// Gauge turns a score into the value (score - Zero)·Unit.
type Gauge struct{ Zero, Unit float32 }

func (g Gauge) value(score float32) float64 { return float64(score-g.Zero) * float64(g.Unit) }

// Refilling describes a query. The assembly knows the order of its fields.
type Refilling struct {
	Total, OverTotal, Empties float32
	OverMass                  float32 // 1/(m + y)
	FromCentre                float32 // D(r‖Q)
	MissedShare               float32 // ⟨r, Y⟩

	Filled Gauge // gives -⟨P - r, ln(Q/r)⟩
	Gaps   Gauge // gives ⟨Z, ln(Q/r)⟩/n
	Missed Gauge // gives ⟨P - r, Y⟩
}

// Refill takes a query's three scores for each row, and replaces the first with
// the divergence less D(r‖Q).
func (t Tier) Refill(filled, gaps, missed []float32, rows *RefilledRows, query *Refilling) {
	n := len(rows.Totals)
	mustBePadded(n)
	t.refill(first(filled, n), first(gaps, n), first(missed, n), rows.Totals, first(rows.Empties, n), first(rows.Divergences, n),
		first(rows.GapLogs, n), unsafe.Slice(&query.Total, unsafe.Sizeof(*query)/4))
}

func refillGo(filled, gaps, missed, totals, empties, divergences, gapLogs, query []float32) {
	q := (*Refilling)(unsafe.Pointer(&query[0]))
	for i := range totals {
		n, z := float64(totals[i]), float64(empties[i])
		ratio := n * float64(q.OverTotal)
		logRatio, fill := math.Log(ratio), min(1, ratio)
		spare := (1 - fill) / (n + z*fill)
		d := float64(divergences[i]) + q.Filled.value(filled[i])
		d += z * spare * (d + float64(q.FromCentre))
		d += max(0, logRatio) * (float64(q.MissedShare) + q.Missed.value(missed[i]))
		d += n * spare * (float64(gapLogs[i]) + q.Gaps.value(gaps[i]))
		d += z * fill * min(0, logRatio) / (n + z*fill)
		filled[i] = float32(d + math.Log((1+z*spare)*(float64(q.Total)+float64(q.Empties)/max(1, ratio))*float64(q.OverMass)))
	}
}
