package main

import "github.com/rfprint/rfprint/asm/simd"

// The places of kernels.Refilling's fields.
const (
	queryTotal = iota
	queryOverTotal
	queryEmpties
	queryOverMass
	queryFromCentre
	queryMissedShare
	queryFilled
	queryGaps   = queryFilled + 2
	queryMissed = queryGaps + 2
)

var refill = simd.Func{
	Declaration: "refill(filled, gaps, missed, totals, empties, divergences, gapLogs, query []float32)",
	Body: func(k *simd.Kernel) {
		filled, gaps, missed, query := k.Slice("filled"), k.Slice("gaps"), k.Slice("missed"), k.Slice("query")
		totals, empties, divergences, gapLogs := k.Slice("totals"), k.Slice("empties"), k.Slice("divergences"), k.Slice("gapLogs")
		ln, one, zero := naturalLog(k), k.Float(1), k.Float(0)
		field := func(place int) simd.Vec { return query.At(4 * place).Splat() }
		k.EachWhole(k.Len("totals"), 1, func(s simd.Span) {
			value := func(scores simd.Ptr, gauge int, start simd.Vec) simd.Vec {
				return s.Load(scores).Sub(field(gauge)).MulAdd(field(gauge+1), start)
			}
			n, z := s.Load(totals), s.Load(empties)
			ratio := n.Mul(field(queryOverTotal))
			logRatio, fill := ln(ratio), ratio.Min(one)
			overMass := one.Div(z.MulAdd(fill, n))
			spare := one.Sub(fill).Mul(overMass)
			lost := z.Mul(spare)
			d := value(filled, queryFilled, s.Load(divergences))
			d = d.Add(field(queryFromCentre)).MulAdd(lost, d)
			d = value(missed, queryMissed, field(queryMissedShare)).MulAdd(logRatio.Max(zero), d)
			d = value(gaps, queryGaps, s.Load(gapLogs)).MulAdd(spare.Mul(n), d)
			d = fill.Mul(z).Mul(overMass).MulAdd(logRatio.Min(zero), d)
			mass := field(queryEmpties).Div(ratio.Max(one)).Add(field(queryTotal)).Mul(field(queryOverMass))
			s.Store(filled, d.Add(ln(mass.MulAdd(lost, mass))))
		})
	},
}
