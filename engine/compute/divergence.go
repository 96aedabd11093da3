package compute

import (
	"math"
	"math/bits"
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
	// Each table is indexed by whether a bin is occupied, which a branch would mispredict.
	fills, logFillsP, logFillsQ := [2]float64{fillP}, [2]float64{math.Log(fillP)}, [2]float64{math.Log(fillQ)}
	logs := smallLogs()
	var sum float64
	for i, count := range p {
		inP, inQ := occupied(count), occupied(q[i])
		logP, logQ := logs.of(count)+logFillsP[inP], logs.of(q[i])+logFillsQ[inQ]
		sum += float64((float64(count) + fills[inP]) * (logP - logQ))
	}
	massP, massQ := totalP+float64(emptyP*fillP), totalQ+float64(emptyQ*fillQ)
	return max(0, sum/massP+math.Log(massQ/massP))
}

// occupied is 0 for an empty bin, and otherwise 1.
func occupied(count uint32) uint64 { return -uint64(count) >> 63 }

// tally returns a histogram's total and its number of empty bins.
func tally(counts []uint32) (total, empty float64) {
	var sum, zeros uint64
	for _, count := range counts {
		sum += uint64(count)
		zeros += 1 - occupied(count)
	}
	return float64(sum), float64(zeros)
}

// logTable has 0 for an empty bin.
type logTable [4096]float64

var smallLogs = sync.OnceValue(func() *logTable {
	var logs logTable
	for count := range logs {
		logs[count] = math.Log(float64(max(count, 1)))
	}
	return &logs
})

func (logs *logTable) of(count uint32) float64 {
	if count < uint32(len(logs)) {
		return logs[count]
	}
	return logs.ofLarge(count)
}

// ofLarge looks up the leading bits, and takes the rest by a series, in a third of math.Log's time.
func (logs *logTable) ofLarge(count uint32) float64 {
	shift := bits.Len32(count / uint32(len(logs)))
	lead := count >> shift
	x := float64(count-lead<<shift) / float64(lead<<shift)
	series := x - float64(float64(x*x)*(0.5-float64(x*(1./3-float64(x/4)))))
	return float64(float64(shift)*math.Ln2) + series + logs[lead]
}
