package compute

import (
	"math"
	"sync"
)

// Divergence returns D(p‖q) in nats, from the counts of two histograms. With N
// the larger of the two totals, an empty bin on either side gets the frequency
// 1/N, and both sides are then renormalised. It is NaN if either has no counts.
func Divergence(p, q []uint32) float64 {
	q = q[:len(p)]
	totalP, emptyP := tally(p)
	totalQ, emptyQ := tally(q)
	if totalP == 0 || totalQ == 0 {
		return math.NaN()
	}
	// In units of its own counts, a side's empty bin holds total/N.
	fillP, fillQ := min(1, totalP/totalQ), min(1, totalQ/totalP)
	logFillP, logFillQ, logs := math.Log(fillP), math.Log(fillQ), smallLogs()
	var sum float64
	for i, count := range p {
		mass, logP, logQ := fillP, logFillP, logFillQ
		if count > 0 {
			mass, logP = float64(count), logs.of(count)
		}
		if q[i] > 0 {
			logQ = logs.of(q[i])
		}
		sum += float64(mass * (logP - logQ))
	}
	massP, massQ := totalP+float64(emptyP*fillP), totalQ+float64(emptyQ*fillQ)
	return max(0, sum/massP+math.Log(massQ/massP))
}

// tally returns a histogram's total and its number of empty bins.
func tally(counts []uint32) (total, empty float64) {
	var sum, zeros uint64
	for _, count := range counts {
		sum += uint64(count)
		zeros += (uint64(count) - 1) >> 63
	}
	return float64(sum), float64(zeros)
}

type logTable [4096]float64

var smallLogs = sync.OnceValue(func() *logTable {
	var logs logTable
	for count := range logs {
		logs[count] = math.Log(float64(count))
	}
	return &logs
})

func (logs *logTable) of(count uint32) float64 {
	if count < uint32(len(logs)) {
		return logs[count]
	}
	return math.Log(float64(count))
}
