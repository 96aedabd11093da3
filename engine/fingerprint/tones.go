package fingerprint

import (
	"math"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// The terms that a run's frequency is fitted with. Settling comes last, so that the others can be fitted without it.
const (
	termCarrier = iota
	termDrift
	termDeviation
	termShaping
	termSettle
	termCount
)

// tone is the frequency of one run, and what it is fitted with.
type tone struct {
	frequency, weight float64
	time              float64 // once solved, from -0.5 to 0.5
	side, shortness   float64 // the terms of the deviation and of shaping
}

// settling is a decay from 1 at the burst's start to under a tenth at a quarter of its length.
func (t *tone) settling() float64 {
	left := (0.5 - t.time) * (0.5 - t.time)
	return (left * left) * (left * left) * left
}

// toneFitter measures the frequency of each run, and fits the traits to them.
type toneFitter struct {
	tier   kernels.Tier
	tones  []tone
	chirps []float32
	rises  float64 // the sum of the chirps, whatever their level

	sorter  dsp.Sorter
	sample  [64]float32
	middles []complex64
	turns   []float32
}

// median returns the middle of some values, or of an even sample of many.
func (f *toneFitter) median(n int, value func(i int) float32) float64 {
	if n == 0 {
		return math.NaN()
	}
	sample, stride := f.sample[:min(n, len(f.sample))], max(float64(n)/float64(len(f.sample)), 1)
	for i := range sample {
		sample[i] = value(int(float64(i) * stride))
	}
	sorted := f.sorter.Sorted(f.tier, sample)
	return float64(sorted[len(sorted)/2]+sorted[(len(sorted)-1)/2]) / 2
}

// measure takes the slope of each fitting run's phase, a fifth of a symbol in from its edges.
func (f *toneFitter) measure(z []complex64, s *slicer, c *clock) {
	f.tones, f.chirps, f.rises = f.tones[:0], f.chirps[:0], 0
	shortest, trim := math.Inf(1), min(c.symbol/5, (c.symbol-2.5)/2)
	for i, r := range c.runs {
		from, to := int(s.edges[i]+trim)+1, int(s.edges[i+1]-trim)
		if r.symbols == 0 || to <= from || s.kind == OOK && r.sign < 0 {
			continue
		}
		slope, chirp := phaseSlope(s.steps[from:to])
		n := float64(to - from + 1)
		power := dsp.Norm(z[from]) + dsp.Norm(z[(from+to)/2]) + dsp.Norm(z[to])
		next := tone{frequency: slope, weight: n * (n*n - 1) * float64(power), time: float64(from + to)}
		if s.kind == FSK {
			next.side, next.shortness = r.sign, r.sign/(r.symbols*r.symbols)
		}
		f.tones, f.rises = append(f.tones, next), f.rises+chirp
		if r.symbols < shortest {
			shortest, f.chirps = r.symbols, f.chirps[:0]
		}
		if r.symbols == shortest && to-from > 1 {
			f.chirps = append(f.chirps, float32(r.sign*chirp))
		}
	}
}

// sweep returns half of how far the frequency rises within a run, on average.
func (f *toneFitter) sweep() float64 { return f.rises / float64(len(f.tones)) }

// phaseSlope returns the least-squares slope of a phase from its steps, and half the slope's change from end to end.
func phaseSlope(steps []float32) (slope, chirp float64) {
	n := float64(len(steps) + 1)
	at := 0.0
	for _, step := range steps {
		at++
		weighted := at * (n - at) * float64(step)
		slope, chirp = slope+weighted, chirp+weighted*(2*at-n)
	}
	curved := float64(max((len(steps)+1)*(len(steps)+1)-4, 1))
	scale := 1 / (n * (n*n - 1) * curved)
	return 6 * slope * curved * scale, 30 * chirp * n * scale
}

// fit writes the traits of frequency, in radians per sample of the tones. One that the runs cannot show is NaN.
func (f *toneFitter) fit(traits *[traitCount]float64) bool {
	terms, settle, ok := f.solve()
	traits[traitCarrier], traits[traitDrift], traits[traitDeviation] = terms[termCarrier], terms[termDrift], terms[termDeviation]
	traits[traitShaping] = terms[termShaping] / terms[termDeviation]
	traits[traitSettle], traits[traitChirp] = settle, f.median(len(f.chirps), func(i int) float32 { return f.chirps[i] })
	return ok
}

// solve fits the tones without settling, and then finds the settling that they leave.
func (f *toneFitter) solve() (terms [termCount]float64, settle float64, ok bool) {
	if len(f.tones) < minEdges/2 {
		return terms, 0, false
	}
	first, perSample := f.tones[0].time, 1/(f.tones[len(f.tones)-1].time-f.tones[0].time)
	for i := range f.tones {
		f.tones[i].time = (f.tones[i].time-first)*perSample - 0.5
	}
	var sums normalEquations
	sums.add(f.tones, 1)

	// Runs that interference or a slipped cycle spoiled are taken out again.
	terms = sums.solve(termSettle)
	limit := 36 * f.median(len(f.tones), func(i int) float32 { return float32(f.tones[i].squaredError(&terms)) })
	for i := range f.tones {
		if f.tones[i].squaredError(&terms) > limit {
			sums.add(f.tones[i:i+1], -1)
		}
	}
	return sums.solve(termSettle), sums.solve(termCount)[termSettle], sums.gram[termCarrier][termCarrier] > 0
}

func (t *tone) squaredError(terms *[termCount]float64) float64 {
	miss := t.frequency - terms[termCarrier] - terms[termDrift]*t.time - terms[termDeviation]*t.side - terms[termShaping]*t.shortness
	return miss * miss * t.weight
}

// normalEquations is a weighted least-squares problem small enough to solve without allocating.
type normalEquations struct {
	gram  [termCount][termCount]float64 // the lower triangle
	right [termCount]float64
}

// add counts tones in, or with a sign of -1 out. It is written out, since loops over five terms cost three times as much.
func (n *normalEquations) add(tones []tone, sign float64) {
	g, r := &n.gram, &n.right
	for i := range tones {
		t := &tones[i]
		y, b, c, d, e := t.frequency, t.time, t.side, t.shortness, t.settling()
		w := sign * t.weight
		r[0], g[0][0] = r[0]+w*y, g[0][0]+w
		v := w * b
		r[1], g[1][0], g[1][1] = r[1]+v*y, g[1][0]+v, g[1][1]+v*b
		v = w * c
		r[2], g[2][0], g[2][1], g[2][2] = r[2]+v*y, g[2][0]+v, g[2][1]+v*b, g[2][2]+v*c
		v = w * d
		r[3], g[3][0], g[3][1], g[3][2], g[3][3] = r[3]+v*y, g[3][0]+v, g[3][1]+v*b, g[3][2]+v*c, g[3][3]+v*d
		v = w * e
		r[4], g[4][0], g[4][1], g[4][2], g[4][3], g[4][4] = r[4]+v*y, g[4][0]+v, g[4][1]+v*b, g[4][2]+v*c, g[4][3]+v*d, g[4][4]+v*e
	}
}

// solve fits the first count terms by elimination. A term that the earlier ones explain gets 0.
func (n *normalEquations) solve(count int) (x [termCount]float64) {
	gram, right := n.gram, n.right
	for i := range count {
		if !(gram[i][i] > 1e-7*n.gram[i][i]) {
			gram[i][i] = math.Inf(1)
		}
		for j := i + 1; j < count; j++ {
			factor := gram[j][i] / gram[i][i]
			right[j] -= factor * right[i]
			for k := i + 1; k <= j; k++ {
				gram[j][k] -= factor * gram[k][i]
			}
		}
	}
	for i := count - 1; i >= 0; i-- {
		for j := i + 1; j < count; j++ {
			right[i] -= gram[j][i] * x[j]
		}
		x[i] = right[i] / gram[i][i]
	}
	return x
}
